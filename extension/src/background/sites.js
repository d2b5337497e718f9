// The sites that the moderator turned on, and the content script that runs on them.

import { patternOf, tell } from "../shared/messages.js";
import { stored } from "./server.js";

/** @typedef {{ taught: string[] }} Site `taught` holds the selectors learnt from clicks. */

const SCRIPT = { js: ["content/load.js"], css: ["content/highlights.css"] };

/** @returns {Promise<Record<string, Site>>} */
const chosen = async () => /** @type {any} */ (await chrome.storage.local.get("sites")).sites ?? {};

/** The chosen sites, by origin, that the browser still lets us read. */
export async function active() {
  const sites = await chosen();
  for (const origin of Object.keys(sites)) {
    if (!(await chrome.permissions.contains({ origins: [patternOf(origin)] }))) delete sites[origin];
  }
  return sites;
}

/**
 * @param {string} origin
 * @param {(site: Site) => Site | undefined} change Gives undefined to turn the site off.
 */
export async function update(origin, change) {
  await navigator.locks.request("sites", async () => {
    const sites = await chosen();
    const site = change(sites[origin] ?? { taught: [] });
    if (site) sites[origin] = site;
    else delete sites[origin];
    await chrome.storage.local.set({ sites });
  });
  await sync();
}

/**
 * Gives a host's permission back, unless the server or another port of that host needs it.
 * @param {string} address
 */
export async function release(address) {
  const needed = [...Object.keys(await chosen()), (await stored())?.address ?? []].flat().map(patternOf);
  if (!needed.includes(patternOf(address)))
    await chrome.permissions.remove({ origins: [patternOf(address)] });
}

/** Makes open tabs, and those opened later, match the settings. */
export function sync() {
  return navigator.locks.request("sites", async () => {
    const sites = await active();
    const matches = [...new Set(Object.keys(sites).map(patternOf))];
    await chrome.scripting.unregisterContentScripts();
    if (matches.length) {
      await chrome.scripting.registerContentScripts([
        { id: "posts", matches, runAt: "document_end", ...SCRIPT },
      ]);
    }
    // Not awaited: a frozen tab would hold the lock for ever.
    for (const { id, url } of await chrome.tabs.query({})) {
      if (id) void refresh(id, Boolean(url && new URL(url).origin in sites));
    }
  });
}

/**
 * @param {number} tabId
 * @param {boolean} wanted
 */
async function refresh(tabId, wanted) {
  if ((await tell(tabId, "sync")) || !wanted) return;
  // This fails only on a tab that is closing or shows an error page.
  await Promise.allSettled([
    chrome.scripting.insertCSS({ target: { tabId }, files: SCRIPT.css }),
    chrome.scripting.executeScript({ target: { tabId }, files: SCRIPT.js }),
  ]);
}
