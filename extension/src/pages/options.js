import { button, byId, callout, fill, h } from "../shared/dom.js";
import { describeFailure, failureOf } from "../shared/faults.js";
import { ask, patternOf } from "../shared/messages.js";

const LOCAL = /^(localhost|.*\.localhost|127(\.\d+){3}|\[::1\])$/;
const RETRY_MS = 2000;
let retry = 0;

/**
 * The server's address, and the code if this is a pairing link.
 * @param {string} typed
 */
function parse(typed) {
  const text = typed.trim().replace(/^[<"'`]+|[>"'`.,]+$/g, "");
  const bare = !text.includes("://");
  if (/\s/.test(text) || !URL.canParse(bare ? `http://${text}` : text)) return null;
  const url = new URL(bare ? `http://${text}` : text);
  // Without a scheme, a token goes in the clear only to this computer or to a plain IP address.
  if (bare && !LOCAL.test(url.hostname) && !/^[\d.]+$/.test(url.hostname)) url.protocol = "https:";
  if (!/^https?:$/.test(url.protocol) || /[*%]/.test(url.hostname)) return null;
  const path = url.pathname.replace(/\/(pair|admin|docs)?\/?$/, "");
  return { address: url.origin + path, code: new URLSearchParams(url.hash.slice(1)).get("code") };
}

/** @param {import("../shared/dom.js").Message} message */
function say(message) {
  clearTimeout(retry);
  fill(byId("status"), callout(message));
}

/** @param {string} address */
const sayTrying = (address) => say({ tone: "neutral", icon: "clock", title: "Connecting", detail: address });

async function test(quietly = false) {
  const { address } = await ask("state");
  byId("connected").hidden = !address;
  byId("saved").textContent = address ?? "";
  if (!address) return fill(byId("status"));
  if (!quietly) sayTrying(address);
  try {
    /** @type {Account} */
    const { name, role } = await ask("account");
    const { protocol, hostname } = new URL(address);
    const open = protocol === "http:" && !LOCAL.test(hostname);
    const detail = `Signed in as ${name} (${role}).${open ? " It is plain HTTP, so others on the network can read your token and the posts." : ""}`;
    say({ tone: open ? "warning" : "good", icon: "check", title: "Connected", detail });
  } catch (error) {
    const failure = failureOf(error);
    say(describeFailure(failure));
    if (failure.kind === "loading") retry = setTimeout(() => test(true), RETRY_MS);
    if (failure.kind === "permission") byId("test").dataset.address = address;
  }
}

async function connect() {
  const target = parse(byId("address").value);
  if (!target) return say(describeFailure({ kind: "address" }));
  const token = byId("token").value.trim();
  if (!target.code && !token) return byId("token").reportValidity();
  byId("connect").disabled = true;
  try {
    // This must come first: a browser asks for a permission only in direct answer to a click.
    await chrome.permissions.request({ origins: [patternOf(target.address)] });
    sayTrying(target.address);
    await ask("connect", { ...target, token });
    byId("address").value = byId("token").value = "";
    adaptForm();
    await test();
  } catch (error) {
    const message = describeFailure(failureOf(error));
    say({ ...message, detail: `${message.detail} Tried ${target.address}.` });
  }
  byId("connect").disabled = false;
}

function adaptForm() {
  const isLink = Boolean(parse(byId("address").value)?.code);
  byId("token-field").hidden = isLink;
  byId("token").required = !isLink;
}

async function listSites() {
  const rows = Object.entries((await ask("state")).sites).map(([origin, { taught }]) =>
    h(
      "li",
      { class: "row" },
      h("span", { class: "grow" }, origin),
      taught.length > 0 && h("span", { class: "tag" }, "Taught"),
      button(
        { class: "small", "aria-label": `Turn off ${origin}` },
        () => ask("disable", { origin }),
        "Turn off",
      ),
    ),
  );
  fill(byId("sites"), ...rows);
}

async function listKeys() {
  const commands = (await chrome.commands.getAll()).filter(({ description }) => description);
  const rows = commands.map(({ description, shortcut }) =>
    h("li", { class: "row" }, h("span", { class: "grow" }, description), h("kbd", {}, shortcut || "not set")),
  );
  fill(byId("keys"), ...rows);
}

byId("form").addEventListener("submit", (event) => {
  event.preventDefault();
  void connect();
});
byId("address").addEventListener("input", adaptForm);
byId("test").addEventListener("click", async () => {
  // Asking again for a permission that was withdrawn saves the moderator a new pairing link.
  const { address } = byId("test").dataset;
  if (address) await chrome.permissions.request({ origins: [patternOf(address)] });
  await test();
});
byId("disconnect").addEventListener("click", () => ask("disconnect").then(() => test()));
for (const change of [
  chrome.storage.local.onChanged,
  chrome.permissions.onAdded,
  chrome.permissions.onRemoved,
]) {
  change.addListener(listSites);
}
await Promise.all([test(), listSites(), listKeys()]);
