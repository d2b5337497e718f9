// The content script. It listens only to the extension, never to the page.

import { ask } from "../shared/messages.js";
import { Page } from "./page.js";
import { loadStyles } from "./widget.js";

/** @type {Page | undefined} */
let page;

/** Starts, updates or stops, as the settings for this site now say. */
async function sync() {
  /** @type {import("../background/sites.js").Site | null} */
  const site = await ask("site");
  if (site) {
    await loadStyles();
    page ??= new Page();
    page.start(site.taught);
  } else if (page) {
    page.stop();
    page = undefined;
    await ask("summary", { summary: null });
  }
}

/** @type {Record<string, () => unknown>} */
const COMMANDS = {
  sync,
  next: () => page?.jump(1),
  previous: () => page?.jump(-1),
  teach: () => page?.teach(),
};

chrome.runtime.onMessage.addListener(({ type }, _sender, reply) => {
  COMMANDS[type]?.();
  reply({ summary: page?.summary });
});
void sync();
