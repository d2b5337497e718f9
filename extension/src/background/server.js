// The connection to the proxy, and the results already paid for.

import { account, pair, request } from "../shared/api.js";
import { Fault, failureOf } from "../shared/faults.js";
import { patternOf } from "../shared/messages.js";

/** @typedef {import("../shared/api.js").Connection} Connection */

/** @returns {Promise<Connection | undefined>} */
export const stored = async () =>
  /** @type {any} */ (await chrome.storage.local.get("connection")).connection;

/** @param {string} address */
async function requirePermission(address) {
  const permitted = await chrome.permissions.contains({ origins: [patternOf(address)] });
  if (!permitted) throw new Fault({ kind: "permission" });
}

export async function connection() {
  const saved = await stored();
  if (!saved) throw new Fault({ kind: "unconfigured" });
  await requirePermission(saved.address);
  return saved;
}

/**
 * Saves a connection, unless it fails: a typing slip must not replace one that works.
 * @param {{ address: string, token?: string, code?: string }} details
 */
export async function connect({ address, token, code }) {
  await requirePermission(address);
  if (code) ({ token } = await pair(address, code));
  else {
    await account({ address, token }).catch((error) => {
      if (failureOf(error).kind !== "loading") throw error;
    });
  }
  await chrome.storage.local.set({ connection: { address, token } });
  await chrome.storage.session.clear();
}

export async function disconnect() {
  await chrome.storage.local.remove("connection");
  await chrome.storage.session.clear();
}

/**
 * Checks texts, sending only those with no result under this revision of the server's models and word lists.
 * Results wait in session storage, which is memory only and outlives this worker.
 * @param {string[]} texts
 * @param {string} revision
 * @param {boolean} remember
 * @returns {Promise<Checked>} When its revision is another, some results may be stale: ask again.
 */
export async function check(texts, revision, remember) {
  const hashes = await Promise.all(texts.map(hash));
  const keys = hashes.map((digest) => `${revision} ${digest}`);
  /** @type {Record<string, Result>} */
  const known = await chrome.storage.session.get(keys);
  const unknown = [...keys.keys()].filter((i) => !known[keys[i]] && keys.indexOf(keys[i]) === i);
  if (unknown.length) {
    /** @type {Checked} */
    const reply = await request(await connection(), "POST", "/v1/check", {
      texts: unknown.map((i) => texts[i]),
    });
    if (reply?.results?.length !== unknown.length) throw new Fault({ kind: "foreign" });
    revision = reply.revision;
    unknown.forEach((i, place) => (known[keys[i]] = reply.results[place]));
    const fresh = Object.fromEntries(unknown.map((i) => [`${revision} ${hashes[i]}`, known[keys[i]]]));
    // A write fails when the store is full, and then the cache starts again.
    if (remember) await chrome.storage.session.set(fresh).catch(() => chrome.storage.session.clear());
  }
  return { results: keys.map((key) => known[key]), revision };
}

/** @param {string} text */
async function hash(text) {
  const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(JSON.stringify(text)));
  return btoa(String.fromCharCode(...new Uint8Array(digest)));
}
