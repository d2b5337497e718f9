// The state of a whole page in words, for the toolbar, the popup and the notice on the page.

import { describeFailure } from "./faults.js";
import { count } from "./text.js";

/**
 * @typedef {object} Summary
 * @property {number} total Posts and titles found.
 * @property {number} waiting
 * @property {number} disguised
 * @property {number} suspicious
 * @property {number} skipped Too long, in another language, or refused by the server.
 * @property {import("./faults.js").Failure | null} failure
 */

/**
 * @param {Summary} summary
 * @returns {import("./dom.js").Message & { badge: string }}
 */
export function describeSummary({ total, waiting, disguised, suspicious, skipped, failure }) {
  const flagged = disguised + suspicious;
  if (failure) {
    const message = describeFailure(failure);
    const effect = waiting ? `${count(waiting, "post")} not checked.` : "New posts will not be checked.";
    return { ...message, detail: `${effect} ${message.detail}`, badge: `${flagged || ""}!` };
  }
  if (!total) {
    const detail = "Nothing on this page was checked.";
    return { tone: "neutral", icon: "question", title: "No posts found", detail, badge: "?" };
  }
  const checked = total - waiting - skipped;
  const detail =
    checked === total
      ? `${count(total, "post")} checked.`
      : `${checked} of ${count(total, "post")} checked${skipped ? `; ${skipped} could not be` : " so far"}.`;
  if (flagged) {
    const title = [disguised && `${disguised} disguised`, suspicious && `${suspicious} suspicious`];
    const words = { title: title.filter(Boolean).join(", "), detail, badge: String(flagged) };
    return disguised
      ? { tone: "danger", icon: "mask", ...words }
      : { tone: "warning", icon: "question", ...words };
  }
  if (waiting) return { tone: "neutral", icon: "clock", title: "Checking", detail, badge: "…" };
  if (skipped) return { tone: "neutral", icon: "skipped", title: "Not all checked", detail, badge: "–" };
  return { tone: "good", icon: "check", title: "No disguises", detail, badge: "0" };
}
