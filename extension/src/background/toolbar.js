// The count on the toolbar icon.

import { describeSummary } from "../shared/summary.js";

const COLOURS = { danger: "#b3261e", warning: "#855200", good: "#1b6e3c", neutral: "#55666f" };

/**
 * @param {number | undefined} tabId
 * @param {import("../shared/summary.js").Summary | null} summary Null when the site is turned off.
 */
export async function showSummary(tabId, summary) {
  const state = summary && describeSummary(summary);
  await Promise.allSettled([
    chrome.action.setBadgeText({ tabId, text: state?.badge ?? "" }),
    chrome.action.setBadgeTextColor({ tabId, color: "#ffffff" }),
    chrome.action.setBadgeBackgroundColor({ tabId, color: COLOURS[state?.tone ?? "neutral"] }),
    chrome.action.setTitle({
      tabId,
      title: state ? `Clearpost: ${state.title}. ${state.detail}` : "Clearpost",
    }),
  ]);
}
