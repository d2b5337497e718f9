// The background: the only part that holds the token or talks to the proxy.

import { account, request } from "../shared/api.js";
import { Fault, failureOf } from "../shared/faults.js";
import { tell } from "../shared/messages.js";
import * as server from "./server.js";
import * as sites from "./sites.js";
import { showSummary } from "./toolbar.js";

/** @typedef {Record<string, (message: any, sender: chrome.runtime.MessageSender) => unknown>} Handlers */

const STYLES = ["shared/theme.css", "shared/result.css", "content/widgets.css"];

/** @param {chrome.runtime.MessageSender} sender */
const originOf = (sender) => new URL(sender.url ?? "").origin;

/**
 * What any content script may ask.
 * @type {Handlers}
 */
const FOR_ANY_TAB = {
  site: async (_, sender) => (await sites.active())[originOf(sender)] ?? null,
  summary: ({ summary }, sender) => showSummary(sender.tab?.id, summary),
};

/**
 * What a content script may ask on a site that is turned on. None of it returns the token or picks a URL.
 * @type {Handlers}
 */
const FOR_SITES = {
  ...FOR_ANY_TAB,
  account: async () => account(await server.connection()),
  check: ({ texts, revision, once }, sender) =>
    server.check(texts, revision, !once && !sender.tab?.incognito),
  allow: async ({ text }) => request(await server.connection(), "POST", "/v1/allowed", { text }),
  disallow: async ({ id }) => request(await server.connection(), "DELETE", `/v1/allowed/${Number(id)}`),
  teach: ({ selector }, sender) =>
    sites.update(originOf(sender), ({ taught }) => ({ taught: [...new Set([...taught, selector])] })),
  settings: () => chrome.runtime.openOptionsPage(),
  async styles() {
    const sheets = STYLES.map(async (path) => (await fetch(chrome.runtime.getURL(path))).text());
    return (await Promise.all(sheets)).join("");
  },
};

/**
 * What only the extension's own pages may ask.
 * @type {Handlers}
 */
const FOR_OWN_PAGES = {
  ...FOR_SITES,
  state: async () => ({ address: (await server.stored())?.address, sites: await sites.active() }),
  connect: (details) =>
    changeServer(() => server.connect(details)).finally(() => sites.release(details.address)),
  disconnect: () => changeServer(server.disconnect),
  enable: ({ origin }) => sites.update(origin, (site) => site),
  forget: ({ origin }) => sites.update(origin, () => ({ taught: [] })),
  async disable({ origin }) {
    await sites.update(origin, () => undefined);
    await sites.release(origin);
  },
  async selection({ key }) {
    const saved = await chrome.storage.session.get(key);
    await chrome.storage.session.remove(key);
    return saved[key] ?? null;
  },
};

/** @param {() => Promise<void>} change */
async function changeServer(change) {
  const before = await server.stored();
  await change();
  if (before) await sites.release(before.address);
  await sites.sync();
}

/**
 * @param {{ type: string }} message
 * @param {chrome.runtime.MessageSender} sender
 */
async function answer(message, sender) {
  let handlers = FOR_OWN_PAGES;
  if (!sender.url?.startsWith(chrome.runtime.getURL("pages/"))) {
    handlers = originOf(sender) in (await sites.active()) ? FOR_SITES : FOR_ANY_TAB;
  }
  if (!Object.hasOwn(handlers, message.type)) throw new Fault({ kind: "extension" });
  return handlers[message.type](message, sender);
}

// Where the browser can, it keeps the token from content scripts too.
chrome.storage.local.setAccessLevel?.({ accessLevel: "TRUSTED_CONTEXTS" }).catch(() => {});

chrome.runtime.onMessage.addListener((message, sender, reply) => {
  answer(message, sender).then(
    (value) => reply({ value }),
    (error) => reply({ failure: failureOf(error) }),
  );
  return true;
});

chrome.runtime.onInstalled.addListener(async () => {
  await chrome.contextMenus.removeAll();
  chrome.contextMenus.create({ id: "check", title: "Check with Clearpost", contexts: ["selection"] });
  await sites.sync();
  if (!(await server.stored())) await chrome.runtime.openOptionsPage();
});
chrome.runtime.onStartup.addListener(sites.sync);
chrome.permissions.onAdded.addListener(sites.sync);
chrome.permissions.onRemoved.addListener(sites.sync);
chrome.commands.onCommand.addListener((command, tab) => tell(tab?.id, command));

// The result opens in a window of our own, so this needs no access to the site and works in a PDF too.
chrome.contextMenus.onClicked.addListener(async ({ selectionText, editable, pageUrl }) => {
  const key = crypto.randomUUID();
  const text = editable ? null : selectionText;
  await chrome.storage.session.set({ [key]: { text, link: pageUrl } });
  await chrome.windows.create({
    url: `/pages/selection.html#${key}`,
    type: "popup",
    width: 560,
    height: 760,
  });
});
