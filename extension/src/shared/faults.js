// Every way in which a check can fail, each with its name and remedy.

const FAULTS = {
  unconfigured: ["Not connected", "Open Clearpost's settings and paste your pairing link."],
  permission: [
    "Permission missing",
    "The browser has not given Clearpost access to the server. In its settings, try again and allow it.",
  ],
  address: ["That is not an address", "Paste a pairing link, or an address such as http://127.0.0.1:8642."],
  unreachable: ["Server unreachable", "Is the server running, and is its address right?"],
  foreign: ["Not a Clearpost server", "Something else answered at that address."],
  timeout: ["Server too slow", "The server did not answer in time."],
  loading: ["Models loading", "The server is starting, and will be ready shortly."],
  busy: ["Server busy", "The server asked for a pause."],
  token: ["Token refused", "The token is wrong or was revoked. Ask your admin for a new pairing link."],
  link: ["Link refused", "It has expired or was already used. Ask your admin for a new one."],
  rate: ["Rate limit reached", "This token has sent too many requests for now."],
  large: ["Too long", "The server does not accept this much text."],
  rejected: ["Server error", "The server refused the request."],
  extension: ["Clearpost was interrupted", "If this lasts, reload the page."],
};

/** @typedef {keyof typeof FAULTS} Kind */
/** @typedef {{ kind: Kind, detail?: string, retryAfter?: number }} Failure A fault as plain data. */

export class Fault extends Error {
  /** @param {Failure} failure */
  constructor(failure) {
    super(FAULTS[failure.kind][0]);
    this.failure = failure;
  }
}

/**
 * @param {unknown} error
 * @returns {Failure}
 */
export function failureOf(error) {
  if (error instanceof Fault) return error.failure;
  console.error(error);
  return { kind: "extension" };
}

/**
 * Whether waiting cannot mend it.
 * @param {Failure} failure
 */
export const needsSettings = ({ kind }) => ["unconfigured", "permission", "token", "foreign"].includes(kind);

/**
 * @param {Failure} failure
 * @returns {import("./dom.js").Message}
 */
export function describeFailure({ kind, detail }) {
  const [title, remedy] = FAULTS[kind];
  const passing = ["loading", "busy", "rate"].includes(kind);
  return {
    tone: passing || kind === "unconfigured" ? "warning" : "danger",
    icon: passing ? "clock" : "alert",
    title,
    detail: detail || remedy,
  };
}
