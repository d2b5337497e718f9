// The panel with one post's details. It is not modal, so the moderator can go on using the forum.

import { fill, h, iconButton } from "../shared/dom.js";
import { describeFailure } from "../shared/faults.js";
import { allowlist } from "../shared/messages.js";
import { ResultView } from "../shared/result.js";
import { revealed } from "../shared/text.js";
import { sourceOf } from "./find.js";
import { float, widget } from "./widget.js";

/** @typedef {import("./posts.js").Post} Post */

export class Panel {
  /** @type {Post | undefined} */
  post;
  #author = h("bdi", { class: "author grow muted" });
  #view;
  #dialog;
  #host;
  #checker;

  /**
   * @param {import("./checker.js").Checker} checker
   * @param {{ jump(step: 1 | -1): void, closed(post: Post): void }} listener
   */
  constructor(checker, listener) {
    this.#checker = checker;
    this.#view = new ResultView(allowlist, () => checker.refresh());
    const dismiss = () => {
      if (this.post) listener.closed(this.post);
      this.close();
    };
    const header = h(
      "header",
      {},
      h("h2", { class: "brand" }, "Clearpost"),
      this.#author,
      iconButton("up", "Previous flagged post", () => listener.jump(-1)),
      iconButton("down", "Next flagged post", () => listener.jump(1)),
      iconButton("close", "Close", dismiss),
    );
    const attributes = { class: "panel", role: "dialog", "aria-label": "Clearpost", tabindex: "-1" };
    this.#dialog = h("div", attributes, header, this.#view.element);
    this.#dialog.addEventListener("keydown", (event) => event.key === "Escape" && dismiss());
    this.#host = widget("panel", this.#dialog);
  }

  /** @param {Post} post */
  open(post) {
    if (post !== this.post) this.#view.reset();
    this.post = post;
    this.draw();
    float(this.#host, this.#dialog);
    this.#view.element.scrollTop = 0;
    this.#dialog.focus({ preventScroll: true });
  }

  close() {
    this.post = undefined;
    this.#host.remove();
  }

  draw() {
    if (!this.post) return;
    const { element, platform, reading, answer } = this.post;
    const focused = document.activeElement === this.#host;
    const source = sourceOf(element, platform);
    fill(this.#author, source.author && revealed(`Post by ${source.author}`));
    if (reading && answer?.result) {
      this.#view.show(reading.text, answer.result, this.#checker.account?.role ?? "checker", source);
    } else if (answer?.failure) this.#view.say(describeFailure(answer.failure));
    else
      this.#view.say({
        tone: "neutral",
        icon: "clock",
        title: "Not checked yet",
        detail: "The post has changed.",
      });
    // Redrawing can remove the button that had the focus.
    if (focused && document.activeElement !== this.#host) this.#dialog.focus({ preventScroll: true });
  }
}
