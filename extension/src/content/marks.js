// The badge above a post, and the highlights on its altered words.

import { button, h, icon } from "../shared/dom.js";
import { describeFailure } from "../shared/faults.js";
import { revealed, segments } from "../shared/text.js";
import { describeResult, flaggedSpans, isFlagged } from "../shared/wording.js";
import { highlight, widget } from "./widget.js";

/** @typedef {import("./posts.js").Post} Post */

const WORDS_BEFORE = 4;
const EXCERPT_PARTS = 12;
const EXCERPT_CHARACTERS = 80;

export class Marks {
  /** @type {Map<Post, { host: HTMLElement, badge: HTMLElement, ranges: Range[] }>} */
  #marks = new Map();
  #highlights = { firm: highlight("firm"), guess: highlight("guess") };
  #open;

  /** @param {(post: Post) => void} open */
  constructor(open) {
    this.#open = open;
  }

  /** @param {Post} post */
  draw(post) {
    const focused = document.activeElement === this.#marks.get(post)?.host;
    this.erase(post);
    const { result, failure } = post.answer ?? {};
    if (result && isFlagged(result)) this.#flag(post, result);
    else if (failure) this.#skip(post, "Not checked", describeFailure(failure).title.toLowerCase());
    else if (result && result.status !== "checked") {
      this.#skip(
        post,
        describeResult(result).title,
        result.status === "too_long" ? "too long" : "not in English",
      );
    }
    if (focused) this.focus(post);
  }

  /** @param {Post} post */
  erase(post) {
    const mark = this.#marks.get(post);
    mark?.host.remove();
    for (const range of mark?.ranges ?? []) {
      for (const ranges of Object.values(this.#highlights)) ranges.delete(range);
    }
    this.#marks.delete(post);
  }

  /** Puts back the badges that a page dropped when it redrew. */
  restore() {
    for (const [{ element }, { host }] of this.#marks) if (!host.isConnected) place(host, element);
  }

  /** @param {Post} post */
  focus(post) {
    this.#marks.get(post)?.badge.focus({ preventScroll: true, focusVisible: true });
  }

  /** @param {Post} post */
  scrollTo(post) {
    this.#marks.get(post)?.host.scrollIntoView({ block: "center" });
  }

  /**
   * @param {Post} post
   * @param {Result} result
   */
  #flag(post, result) {
    const reading = /** @type {import("./read.js").Reading} */ (post.reading);
    const spans = flaggedSpans(result);
    const places = reading.locate([...spans, ...(result.vote?.changed ? result.vote.swaps : [])]);
    places.forEach(({ range }, i) =>
      this.#highlights[spans[i]?.evidence === "firm" ? "firm" : "guess"].add(range),
    );

    const borrowed = places.length > 0 && places.every((where) => where.borrowed);
    const words = spans.length
      ? [
          borrowed ? "a quote or code reads " : "reads ",
          h("q", { dir: "auto" }, ...excerpt(reading.text, result)),
        ]
      : ["a word may have been swapped"];
    const ranges = places.map(({ range }) => range);
    this.#badge(post, describeResult(result), words, ranges);
  }

  /**
   * @param {Post} post
   * @param {string} title
   * @param {string} reason
   */
  #skip(post, title, reason) {
    this.#badge(post, { tone: "neutral", icon: "skipped", title, detail: "" }, [reason], []);
  }

  /**
   * @param {Post} post
   * @param {import("../shared/dom.js").Message} message
   * @param {import("../shared/dom.js").Child[]} words
   * @param {Range[]} ranges
   */
  #badge(post, message, words, ranges) {
    const badge = button(
      { class: `badge ${message.tone}`, "aria-haspopup": "dialog", title: "Open Clearpost's details" },
      () => this.#open(post),
      h(
        "span",
        { class: "verdict" },
        icon(message.icon),
        h("span", { class: "unseen" }, "Clearpost: "),
        message.title,
      ),
      h("span", { class: "reads" }, ...words),
    );
    const host = widget("badge", badge);
    // A badge inside a link must not follow it.
    host.addEventListener("click", (event) => event.preventDefault());
    place(host, post.element);
    this.#marks.set(post, { host, badge, ranges });
  }
}

/**
 * @param {HTMLElement} host
 * @param {Element} element
 */
function place(host, element) {
  // A table row or a list has no room for a badge between its items.
  if (element.matches("td, th, li")) return element.prepend(host);
  if (element.slot) host.slot = element.slot;
  element.before(host);
}

/**
 * The recovered text from a few words before the first flagged span, to the end of that line.
 * @param {string} text
 * @param {Result} result
 */
function excerpt(text, result) {
  const spans = flaggedSpans(result);
  const parts = segments(text, result.spans);
  const first = parts.indexOf(spans.find((span) => span.evidence === "firm") ?? spans[0]);
  const plain = (/** @type {string | Span} */ part) => (typeof part === "string" ? part : part.recovered);
  const line = parts.slice(0, first).map(plain).join("").split("\n").pop() ?? "";
  const before = line.replace(/^> /, "").split(" ");
  /** @type {import("../shared/dom.js").Child[]} */
  const nodes = [
    before.length > WORDS_BEFORE + 1 && "…",
    revealed(before.slice(-WORDS_BEFORE - 1).join(" ")),
  ];
  for (const [i, part] of parts.slice(first).entries()) {
    const [words, ...more] = plain(part).split("\n");
    const cut = i >= EXCERPT_PARTS || words.length > EXCERPT_CHARACTERS;
    const shown = revealed([...words].slice(0, EXCERPT_CHARACTERS).join(""));
    nodes.push(
      typeof part === "string" || part.evidence === "harmless" ? shown : h("b", {}, shown),
      cut && "…",
    );
    if (cut || more.length) break;
  }
  return nodes;
}
