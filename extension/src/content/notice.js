// Says on the page itself when it is not being checked, since the toolbar icon may be out of sight.

import { button, callout, fill, h, iconButton } from "../shared/dom.js";
import { needsSettings } from "../shared/faults.js";
import { ask } from "../shared/messages.js";
import { describeSummary } from "../shared/summary.js";
import { float, widget } from "./widget.js";

// Many forums draw their posts a moment after the page.
const EMPTY_AFTER_MS = 2000;

export class Notice {
  #box = h("div", { class: "notice", role: "status" });
  #host = widget("notice", this.#box);
  #shown = "";
  #dismissed = "";
  #timer = 0;
  #actions;

  /** @param {{ retry(): void, teach(): void }} actions */
  constructor(actions) {
    this.#actions = actions;
  }

  /** @param {import("../shared/summary.js").Summary} summary */
  update(summary) {
    const { failure, total } = summary;
    const message = describeSummary(summary);
    const state = failure || !total ? message.title + message.detail : "";
    if (state === this.#shown) return;
    this.#shown = state;
    if (!state) this.#dismissed = "";
    if (!state || message.title === this.#dismissed) return this.hide();

    const small = { class: "small" };
    let action = button(small, this.#actions.teach, "Teach");
    if (failure) action = button(small, this.#actions.retry, "Retry now");
    if (failure && needsSettings(failure)) action = button(small, () => ask("settings"), "Settings");
    const dismiss = iconButton("close", "Dismiss", () => {
      this.#dismissed = message.title;
      this.hide();
    });
    const show = () => {
      float(this.#host, this.#box);
      fill(this.#box, callout({ ...message, title: `Clearpost: ${message.title}` }, action, dismiss));
    };
    clearTimeout(this.#timer);
    this.#timer = setTimeout(show, failure ? 0 : EMPTY_AFTER_MS);
  }

  hide() {
    clearTimeout(this.#timer);
    this.#host.remove();
  }
}
