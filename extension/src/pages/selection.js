// The window that a right click on selected text opens.

import { byId, callout, fill } from "../shared/dom.js";
import { describeFailure, failureOf } from "../shared/faults.js";
import { allowlist, ask } from "../shared/messages.js";
import { ResultView } from "../shared/result.js";

// Firefox cuts a selection to this length without saying so.
const SELECTION_LIMIT = 16_384;

/** @type {{ text: string | null, link: string } | null} */
const selection = await ask("selection", { key: location.hash.slice(1) });
const view = new ResultView(allowlist, check);

/**
 * @param {string} title
 * @param {string} detail
 */
const warn = (title, detail) =>
  fill(byId("status"), callout({ tone: "warning", icon: "alert", title, detail }));

async function check() {
  if (!selection) return warn("Nothing to check", "Select the text and right-click it again.");
  const { text, link } = selection;
  if (!text) return warn("Not checked", "Clearpost never reads an editor or a form.");
  if (text.length === SELECTION_LIMIT)
    warn("Only the start was checked", "Select the rest and check it too.");
  byId("remedies").hidden = true;
  view.say({ tone: "neutral", icon: "clock", title: "Checking", detail: "Waiting for the server." });
  try {
    const { role, revision } = await ask("account");
    const { results } = await ask("check", { texts: [text], revision, once: true });
    view.show(text, results[0], role, { link });
  } catch (error) {
    view.say(describeFailure(failureOf(error)));
    byId("remedies").hidden = false;
  }
}

byId("result").append(view.element);
byId("retry").addEventListener("click", check);
byId("settings").addEventListener("click", () => ask("settings"));
document.addEventListener("keydown", (event) => event.key === "Escape" && window.close());
await check();
