import { connection, signIn, signOut } from "./session.js";
import { request } from "./shared/api.js";
import { byId, callout, fill } from "./shared/dom.js";
import { describeFailure, failureOf } from "./shared/faults.js";
import { ResultView } from "./shared/result.js";

/** @type {Account | undefined} */
let account;
let text = "";
let latest = 0;

const view = new ResultView(
  {
    add: (form) => request(connection(), "POST", "/v1/allowed", { text: form }),
    remove: (id) => request(connection(), "DELETE", `/v1/allowed/${id}`),
  },
  check,
);

/** @param {Account | undefined} current */
function showAccount(current) {
  account = current;
  byId("sign-in").hidden = Boolean(account);
  byId("account").hidden = !account;
  byId("name").textContent = account ? `Signed in as ${account.name}` : "";
}

async function greet() {
  fill(byId("sign-in-status"));
  try {
    showAccount(connection().token ? await request(connection(), "GET", "/v1/me") : undefined);
  } catch (error) {
    fail(error, "sign-in-status");
    showAccount(undefined);
  }
}

/**
 * @param {unknown} error
 * @param {string} place
 */
function fail(error, place) {
  const failure = failureOf(error);
  fill(byId(place), callout(describeFailure(failure)));
  if (failure.kind === "token") leave();
}

function leave() {
  signOut();
  showAccount(undefined);
  byId("result").hidden = true;
}

async function check() {
  const mine = ++latest;
  fill(byId("status"));
  if (!account) await greet();
  if (!account) return byId("token").focus();
  view.say({ tone: "neutral", icon: "clock", title: "Checking", detail: "Waiting for the server." });
  byId("result").hidden = false;
  try {
    /** @type {Checked} */
    const { results } = await request(connection(), "POST", "/v1/check", { texts: [text] });
    if (mine !== latest) return;
    view.show(text, results[0], account.role);
    if (!byId("result").contains(document.activeElement)) byId("result").focus({ preventScroll: true });
    byId("result").scrollIntoView({ block: "nearest" });
  } catch (error) {
    byId("result").hidden = true;
    fail(error, "status");
  }
}

function checkTyped() {
  text = byId("post").value;
  view.reset();
  if (text) void check();
}

byId("check").addEventListener("submit", (event) => {
  event.preventDefault();
  checkTyped();
});
byId("post").addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) checkTyped();
});
for (const example of document.querySelectorAll("[data-example]")) {
  example.addEventListener("click", () => {
    byId("post").value = example.getAttribute("data-example") ?? "";
    checkTyped();
  });
}
byId("sign-in").addEventListener("submit", async (event) => {
  event.preventDefault();
  signIn(byId("token").value.trim());
  byId("token").value = "";
  await greet();
  if (account) checkTyped();
});
byId("sign-out").addEventListener("click", leave);

byId("result").append(view.element);
byId("address").textContent = location.origin;
await greet();
