import { byId, callout, fill } from "../shared/dom.js";
import { describeFailure, needsSettings } from "../shared/faults.js";
import { ask, patternOf, tell } from "../shared/messages.js";
import { describeSummary } from "../shared/summary.js";

const REFRESH_MS = 300;

const [tab] = await chrome.tabs.query({ active: true, currentWindow: true });
const origin = /^https?:/.test(tab?.url ?? "") ? new URL(tab.url ?? "").origin : "";
let shown = "";

/**
 * What to say, and which controls to offer.
 * @returns {Promise<[import("../shared/dom.js").Message, Record<string, unknown>]>}
 */
async function state() {
  /** @type {(title: string, detail: string) => import("../shared/dom.js").Message} */
  const idle = (title, detail) => ({ tone: "neutral", icon: "skipped", title, detail });
  const { address, sites } = await ask("state");
  const site = sites[origin];
  if (!address && !site) return [describeFailure({ kind: "unconfigured" }), { setup: true }];
  if (!origin) return [idle("Not a web page", "Open your forum, then click here again."), {}];
  if (!site)
    return [idle("Off for this site", "Turn it on to send this site's posts to your server."), { on: true }];

  /** @type {import("../shared/summary.js").Summary | undefined} */
  const summary = (await tell(tab.id, "summary"))?.summary;
  if (!summary) return [idle("Not running yet", "If this lasts, reload the page."), { tools: true }];
  const setup = summary.failure && needsSettings(summary.failure);
  const next = summary.disguised + summary.suspicious;
  return [describeSummary(summary), { tools: true, setup, next, forget: site.taught.length }];
}

async function draw() {
  const [message, offered] = await state();
  for (const id of ["setup", "on", "next", "tools", "forget"]) byId(id).hidden = !offered[id];
  // Screen readers would repeat a message that is written again.
  if (shown !== JSON.stringify(message)) fill(byId("status"), callout(message));
  shown = JSON.stringify(message);
}

/** @type {Record<string, () => unknown>} */
const ACTIONS = {
  settings: () => chrome.runtime.openOptionsPage().then(close),
  setup: () => ACTIONS.settings(),
  async on() {
    // The permission prompt can close this popup, so the choice is saved first. It has no effect until granted.
    const saved = ask("enable", { origin });
    const granted = await chrome.permissions.request({ origins: [patternOf(origin)] });
    await saved;
    if (!granted) await ask("disable", { origin });
  },
  off: () => ask("disable", { origin }),
  forget: () => ask("forget", { origin }),
  next: () => tell(tab.id, "next").then(close),
  teach: () => tell(tab.id, "teach").then(close),
};

function close() {
  window.close();
}

for (const [id, action] of Object.entries(ACTIONS)) byId(id).addEventListener("click", action);
byId("host").hidden = !origin;
byId("host").textContent = origin && new URL(origin).host;
byId("key").textContent =
  (await chrome.commands.getAll()).find(({ name }) => name === "next")?.shortcut ?? "";
await draw();
setInterval(draw, REFRESH_MS);
