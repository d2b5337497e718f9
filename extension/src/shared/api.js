// Calls to the proxy.

import { Fault } from "./faults.js";

/** @typedef {{ address: string, token?: string }} Connection */

// Browsers stop an extension's worker after 30 s without an answer.
const TIMEOUT_MS = 25_000;

/** @type {Record<number, import("./faults.js").Kind>} */
const BY_STATUS = {
  401: "token",
  413: "large",
  429: "rate",
  502: "unreachable",
  503: "busy",
  504: "timeout",
};

/**
 * The JSON reply, or a Fault that names what went wrong.
 * @param {Connection} connection
 * @param {string} method
 * @param {string} path
 * @param {object} [body]
 * @returns {Promise<any>}
 */
export async function request({ address, token }, method, path, body) {
  // fetch would throw on such a header, and that would read as a dead server.
  if (token && /[^ -~]/.test(token)) throw new Fault({ kind: "token" });
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  const lost = () => Promise.reject(new Fault({ kind: signal.aborted ? "timeout" : "unreachable" }));
  const response = await fetch(address + path, {
    method,
    headers: { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) },
    body: body && JSON.stringify(body),
    credentials: "omit",
    // A redirect would carry posts to an address that nobody chose.
    redirect: "error",
    cache: "no-store",
    signal,
  }).catch(lost);
  if (response.status === 204) return null;
  const reply = await response.json().catch((error) => (error.name === "SyntaxError" ? null : lost()));
  if (response.ok && reply) return reply;

  const kind = reply?.error?.code === "loading" ? "loading" : BY_STATUS[response.status];
  if (kind) throw new Fault({ kind, retryAfter: Number(response.headers.get("Retry-After")) || undefined });
  const detail = reply?.error?.message;
  throw new Fault(detail || response.status >= 500 ? { kind: "rejected", detail } : { kind: "foreign" });
}

/**
 * @param {Connection} connection
 * @returns {Promise<Account>}
 */
export async function account(connection) {
  // The server may know a token before it can check a post.
  const [reply] = await Promise.all(["/v1/me", "/health"].map((path) => request(connection, "GET", path)));
  if (!reply?.role) throw new Fault({ kind: "foreign" });
  return reply;
}

/**
 * Spends a pairing link's code.
 * @param {string} address
 * @param {string} code
 * @returns {Promise<{ token: string, role: Account["role"] }>}
 */
export function pair(address, code) {
  return request({ address }, "POST", "/v1/pair", { code }).catch((error) => {
    throw ["token", "rejected"].includes(error.failure?.kind) ? new Fault({ kind: "link" }) : error;
  });
}
