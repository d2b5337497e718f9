// The admin page. Whatever a user wrote reaches the page only as text nodes.

import * as session from "/static/session.js";
import { copy, h } from "/static/shared/dom.js";
import { spelledOut } from "/static/shared/text.js";

const SHOWN = 200; // rows of a list; the rest are found by searching

/** Calls the API with JSON or a file, and throws an Error with the server's own message. */
async function call(method, path, body) {
  const reply = await fetch(path, {
    method,
    headers: { Authorization: `Bearer ${session.connection().token}` },
    body: body instanceof Blob ? body : JSON.stringify(body),
  }).catch(() => Promise.reject(new Error("The server cannot be reached.")));
  if (reply.ok) return reply;
  const fault = await reply.json().catch(() => ({}));
  const error = new Error(fault.error?.message ?? `The server answered ${reply.status}.`);
  if (reply.status === 401) signOut(error.message);
  throw error;
}

const json = async (...request) => (await call(...request)).json();
const find = (selector, within = document) => within.querySelector(selector);

const visible = (text) => spelledOut(text, true);

function say(section, tone, message) {
  const notes = message ? [h("p", { class: `callout ${tone}` }, message)] : [];
  find("[role=status]", section).replaceChildren(...notes);
}

/** An event handler that shows its outcome in the section. */
function action(section, work) {
  return async (event) => {
    event?.preventDefault();
    try {
      say(section, "good", await work(event));
    } catch (error) {
      say(section, "danger", error.message);
    }
  };
}

function row(text, cells, verb, onclick) {
  const button = h("button", { class: "small danger", "aria-label": `${verb} ${visible(text)}` }, verb);
  button.onclick = onclick;
  const others = [...cells, button].map((cell) => h("td", {}, cell));
  return h("tr", {}, h("td", { class: "entry" }, visible(text)), ...others);
}

const day = (moment) => new Date(moment).toLocaleDateString(undefined, { dateStyle: "medium" });
const time = (moment) =>
  new Date(moment).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

function showTeam() {
  const section = find("#team");
  const [form, secret] = [find("form", section), find("#secret")];

  async function refresh() {
    const { tokens } = await json("GET", "/v1/tokens");
    const rows = tokens.reverse().map((token) => {
      const kind = token.unused_link ? "Unused link" : token.sign_in ? "Sign-in" : "Token";
      const until = token.expires ? `, until ${time(token.expires)}` : "";
      const revoke = action(section, async () => {
        if (!confirm(`Revoke this access of ${visible(token.name)}? That cannot be undone.`)) return;
        await call("DELETE", `/v1/tokens/${token.id}`);
        secret.hidden = true;
        await refresh();
        return "Revoked.";
      });
      return row(token.name, [token.role, kind + until, day(token.created)], "Revoke", revoke);
    });
    find("tbody", section).replaceChildren(...rows);
  }

  form.onsubmit = action(section, async ({ submitter }) => {
    const { holder, role } = form.elements;
    const made = await json("POST", `/v1/${submitter.value}`, { name: holder.value, role: role.value });
    find("input", secret).value = made.link ?? made.token;
    secret.hidden = false;
    holder.value = "";
    await refresh();
    return made.link
      ? `Send this link to be pasted into the extension. It works once, until ${time(made.expires)}.`
      : "Copy this token now. It cannot be shown again.";
  });
  find("button", secret).onclick = ({ target }) => copy(find("input", secret).value, target);
  return action(section, refresh)();
}

function showList(kind) {
  const section = find(`#${kind}`);
  const [form, search, file] = ["form", "[type=search]", "[type=file]"].map((part) => find(part, section));
  let entries = [];

  function draw() {
    const found = entries.filter((entry) => entry.text.toLowerCase().includes(search.value.toLowerCase()));
    const rows = found.slice(0, SHOWN).map((entry) => {
      const remove = action(section, async () => {
        await call("DELETE", `/v1/${kind}/${entry.id}`);
        await refresh();
        return `Removed ${visible(entry.text)}.`;
      });
      return row(entry.text, [visible(entry.by), day(entry.created)], "Remove", remove);
    });
    find("tbody", section).replaceChildren(...rows);
    find(".listing", section).hidden = !rows.length;
    const part = rows.length < entries.length ? `${rows.length} of ` : "";
    const noun = entries.length === 1 ? "entry" : "entries";
    find(".count", section).textContent = `${part}${entries.length.toLocaleString()} ${noun}`;
  }

  async function refresh() {
    entries = (await json("GET", `/v1/${kind}`)).entries.reverse();
    draw();
  }

  search.oninput = draw;
  form.onsubmit = action(section, async () => {
    await call("POST", `/v1/${kind}`, { text: form.elements.text.value });
    form.reset();
    await refresh();
  });
  find(".import", section).onclick = () => file.click();
  file.onchange = action(section, async () => {
    const [chosen] = file.files;
    file.value = ""; // so that the same file, once mended, can be chosen again
    const { added, kept, notes } = await json("POST", `/v1/${kind}/import`, chosen);
    await refresh();
    return [`${added} added, ${kept} already there.`, ...notes].join(" ");
  });
  for (const button of section.querySelectorAll("[data-format]")) {
    button.onclick = action(section, async () => {
      const { format } = button.dataset;
      const href = URL.createObjectURL(
        await (await call("GET", `/v1/${kind}/export?format=${format}`)).blob(),
      );
      h("a", { href, download: `${kind}.${format}` }).click();
      URL.revokeObjectURL(href);
    });
  }
  return action(section, refresh)();
}

function showSignedIn(me) {
  find("#who").textContent = me ? `${visible(me.name)}, ${me.role}` : "";
  find("#sign-in").hidden = Boolean(me);
  find("#signed-in").hidden = find("#sign-out").hidden = !me;
  for (const part of document.querySelectorAll("[data-admin]")) part.hidden = me?.role !== "admin";
}

function signOut(reason) {
  session.signOut();
  find("#secret input").value = "";
  find("#secret").hidden = true;
  showSignedIn(null);
  say(find("#sign-in"), "danger", reason);
}

const enter = action(find("#sign-in"), async () => {
  const code = new URLSearchParams(location.hash.slice(1)).get("code");
  showSignedIn(null);
  if (code) {
    history.replaceState(null, "", location.pathname);
    session.signIn((await json("POST", "/v1/pair", { code })).token);
  }
  if (!session.connection().token) return;
  const me = await json("GET", "/v1/me");
  if (me.role === "checker") throw new Error("A checker's token cannot open this page.");
  await Promise.all([showList("watched"), showList("allowed"), me.role === "admin" && showTeam()]);
  showSignedIn(me);
});

find("#sign-in form").onsubmit = (event) => {
  session.signIn(event.target.elements.token.value.trim());
  event.target.reset();
  enter(event);
};
find("#sign-out").onclick = () => signOut();
addEventListener("hashchange", enter);
enter();
