// One page under watch: ties its posts, their checks and what is shown together.

import { ask } from "../shared/messages.js";
import { isFlagged } from "../shared/wording.js";
import { Checker } from "./checker.js";
import { Marks } from "./marks.js";
import { Notice } from "./notice.js";
import { Panel } from "./panel.js";
import { Posts } from "./posts.js";
import { pickPost } from "./teach.js";

/** @typedef {import("./posts.js").Post} Post */

export class Page {
  #marks = new Marks((post) => this.#panel.open((this.#current = post)));
  #posts = new Posts({
    changed: (post) => this.#draw(post),
    removed: (post) => this.#erase(post),
    updated: () => this.#update(),
  });
  #checker = new Checker(this.#posts, { changed: (post) => this.#draw(post), updated: () => this.#report() });
  /** @type {Panel} */
  #panel = new Panel(this.#checker, {
    jump: (step) => this.jump(step),
    closed: (post) => this.#marks.focus(post),
  });
  #notice = new Notice({ retry: () => this.#checker.refresh(), teach: () => this.teach() });
  #life = new AbortController();
  /** @type {Post | undefined} The post last opened or jumped to. */
  #current;
  #reported = "";
  #teaching = false;

  constructor() {
    const shown = () => {
      this.#reported = "";
      if (!document.hidden) this.#checker.refresh();
    };
    document.addEventListener("visibilitychange", shown, { signal: this.#life.signal });
  }

  /** @param {string[]} taught */
  start(taught) {
    this.#checker.refresh();
    this.#posts.start(taught);
  }

  stop() {
    this.#life.abort();
    this.#checker.stop();
    this.#posts.stop();
    this.#notice.hide();
  }

  /** @returns {import("../shared/summary.js").Summary} */
  get summary() {
    const posts = this.#posts.all;
    const waiting = new Set(this.#checker.waiting);
    const withVerdict = (/** @type {string} */ verdict) =>
      posts.filter((post) => post.answer?.result?.verdict === verdict).length;
    return {
      total: posts.length,
      waiting: waiting.size,
      disguised: withVerdict("disguised"),
      suspicious: withVerdict("suspicious"),
      skipped: posts.filter((post) => !waiting.has(post) && post.answer?.result?.status !== "checked").length,
      failure: this.#checker.failure,
    };
  }

  /**
   * Goes to the next or the previous flagged post: from the last one visited while that is in view, and
   * otherwise from where the moderator has scrolled to.
   * @param {1 | -1} step
   */
  jump(step) {
    const top = (/** @type {Post} */ post) => post.element.getBoundingClientRect().top;
    const flagged = this.#posts.all.filter(
      (post) => isFlagged(post.answer?.result) && post.element.checkVisibility(),
    );
    flagged.sort((a, b) => step * (top(a) - top(b)));
    const inView =
      this.#current && this.#posts.has(this.#current) && Math.abs(top(this.#current)) < innerHeight;
    const from = this.#current && inView ? top(this.#current) : 0;
    const next = flagged.find((post) => step * (top(post) - from) > 0) ?? flagged[0];
    if (!next) return;
    this.#current = next;
    this.#marks.scrollTo(next);
    if (this.#panel.post) this.#panel.open(next);
    else this.#marks.focus(next);
  }

  async teach() {
    if (this.#teaching) return;
    this.#teaching = true;
    this.#notice.hide();
    const selector = await pickPost(this.#life.signal);
    this.#teaching = false;
    if (selector) await ask("teach", { selector });
  }

  /** @param {Post} post */
  #draw(post) {
    this.#marks.draw(post);
    if (post === this.#panel.post) this.#panel.draw();
  }

  /** @param {Post} post */
  #erase(post) {
    this.#marks.erase(post);
    if (post === this.#panel.post) this.#panel.close();
  }

  #update() {
    // The extension was updated or removed, and left this script behind.
    if (!chrome.runtime?.id) return this.stop();
    this.#marks.restore();
    this.#checker.wake();
    this.#report();
  }

  #report() {
    if (!chrome.runtime?.id) return this.stop();
    const { summary } = this;
    this.#notice.update(summary);
    // The address is part of it because a browser may clear the toolbar's count on navigation.
    const state = JSON.stringify([summary, location.href]);
    if (state !== this.#reported) void ask("summary", { summary });
    this.#reported = state;
  }
}
