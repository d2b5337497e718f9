// Messages to the background, which alone holds the token.

import { Fault } from "./faults.js";

/**
 * @param {string} type
 * @param {object} fields
 * @returns {Promise<any>}
 */
export async function ask(type, fields = {}) {
  const reply = await chrome.runtime.sendMessage({ type, ...fields }).catch(() => null);
  if (!reply || reply.failure) throw new Fault(reply?.failure ?? { kind: "extension" });
  return reply.value;
}

/**
 * Tells a tab's content script. Gives undefined when the tab has none.
 * @param {number | undefined} tab
 * @param {string} type
 * @returns {Promise<any>}
 */
export const tell = async (tab, type) => tab && chrome.tabs.sendMessage(tab, { type }).catch(() => undefined);

/**
 * The host permission that covers an address. Firefox's patterns take no port.
 * @param {string} address
 */
export function patternOf(address) {
  const { protocol, hostname } = new URL(address);
  return `${protocol}//${hostname}/*`;
}

/** @type {import("./result.js").Allowlist} */
export const allowlist = {
  add: (text) => ask("allow", { text }),
  remove: (id) => ask("disallow", { id }),
};
