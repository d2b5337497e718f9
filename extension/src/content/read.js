// Turns a post's DOM into the text that the server reads, and finds the way back from offsets to the page.
// Quotes become lines that start with ">" and code goes in backticks: the server blames neither on the author.

import { EDITORS } from "./find.js";

const BLOCKS = new Set(
  `address article aside blockquote br dd details div dl dt figcaption figure footer h1 h2 h3 h4 h5 h6 header hr
  li ol p pre section summary table td th tr ul`.split(/\s+/),
);
const UNREAD = `${EDITORS}, form, input, select, button, script, style, noscript, svg, [data-clearpost]`;
const EMOJI = '[class*="emoji" i], [class*="smil" i], [class*="inlineimg" i], [data-emoticon]';

/** @typedef {{ quote: boolean, code: boolean, pre: boolean }} Context */
/**
 * A stretch of the text that is copied unchanged from one node. Offsets count UTF-16 units.
 * @typedef {{ start: number, end: number, node: Node, offset: number, borrowed: boolean }} Piece
 */

export class Reading {
  text = "";
  /** @type {Piece[]} */
  #pieces = [];
  /** White space owed before the next word. */
  #gap = "";
  /** Markup owed before the next word. */
  #opening = "";
  #unread;
  #quote;
  #isPost;

  /**
   * @param {Element} root
   * @param {import("./platforms.js").Platform} platform
   * @param {(element: Element) => boolean} isPost Posts inside this one are left to be read on their own.
   */
  constructor(root, platform, isPost) {
    this.#unread = [UNREAD, platform.skip ?? []].flat().join();
    this.#quote = ["blockquote, q", platform.quote ?? []].flat().join();
    this.#isPost = isPost;
    const pre = /^(pre|break)/.test(getComputedStyle(root).whiteSpace);
    this.#children(root, { quote: false, code: false, pre });
  }

  /**
   * Where on the page each of these stretches lies, and whether it is all quote or code.
   * @param {{ start: number, end: number }[]} stretches In code points, as the server counts.
   */
  locate(stretches) {
    if (!stretches.length) return [];
    const units = [0];
    for (const point of this.text) units.push(units[units.length - 1] + point.length);
    return stretches.map((stretch) => {
      const [start, end] = [units[stretch.start], units[stretch.end]];
      const pieces = this.#pieces.filter((piece) => piece.start < end && piece.end > start);
      const [first, last] = [pieces[0], pieces[pieces.length - 1]];
      const range = new Range();
      if (!first) return { range, borrowed: false };
      if (first.node instanceof Text)
        range.setStart(first.node, first.offset + Math.max(0, start - first.start));
      else range.setStartBefore(first.node);
      if (last.node instanceof Text)
        range.setEnd(last.node, last.offset + Math.min(end, last.end) - last.start);
      else range.setEndAfter(last.node);
      return { range, borrowed: pieces.every((piece) => piece.borrowed) };
    });
  }

  /**
   * @param {Element} parent
   * @param {Context} context
   */
  #children(parent, context) {
    for (let node = parent.firstChild; node; node = node.nextSibling) {
      if (node instanceof Text) this.#words(node, context);
      else if (node instanceof Element && !node.matches(this.#unread)) this.#element(node, context);
    }
  }

  /**
   * @param {Element} element
   * @param {Context} context
   */
  #element(element, context) {
    if (element.localName === "img") return this.#image(element, context);
    if (this.#isPost(element)) return this.#break();
    const quote = element.matches(this.#quote);
    const code = !context.quote && !context.code && element.matches("pre, code");
    const block = quote || BLOCKS.has(element.localName);
    const inner = {
      quote: context.quote || (quote && !context.code),
      code: context.code || code,
      pre: context.pre || element.localName === "pre",
    };
    if (block) this.#break();
    if (code) this.#codeRegion(element, inner, block);
    else this.#children(element, inner);
    if (block) this.#break();
  }

  /**
   * @param {Element} element
   * @param {Context} context
   * @param {boolean} block
   */
  #codeRegion(element, context, block) {
    // Backticks cannot hold a backtick, nor a single one a line break.
    const awkward = element.textContent?.includes("`") || (!block && element.querySelector("br, div"));
    const [open, close] = awkward ? ["[code]", "[/code]"] : block ? ["```\n", "\n```"] : ["`", "`"];
    this.#opening = open;
    this.#children(element, context);
    if (!this.#opening) this.text += close;
    this.#opening = "";
  }

  /**
   * @param {Element} image
   * @param {Context} context
   */
  #image(image, context) {
    const alt = (image.matches(EMOJI) && image.getAttribute("alt")) || "";
    // A short code such as ":smile:" must not fuse with the word beside it.
    const apart = /^[ -~]*$/.test(alt);
    if (apart) this.#gap ||= " ";
    if (alt) this.#write(alt, image, 0, context);
    if (apart) this.#gap ||= " ";
  }

  /**
   * @param {Text} node
   * @param {Context} context
   */
  #words(node, context) {
    // White space collapses as it does on the screen. Words with single spaces between them make one piece.
    const runs = /([ \t\n\r\f]+)|[^ \t\n\r\f]+(?: [^ \t\n\r\f]+)*/g;
    for (const { 0: run, 1: space, index } of node.data.matchAll(runs)) {
      if (!space) this.#write(run, node, index, context);
      else if (context.pre && space.includes("\n")) this.#break();
      else this.#gap ||= " ";
    }
  }

  #break() {
    this.#gap = "\n";
  }

  /**
   * @param {string} words
   * @param {Node} node
   * @param {number} offset
   * @param {Context} context
   */
  #write(words, node, offset, context) {
    const startsLine = !this.text || this.#gap === "\n";
    this.text += (this.text && this.#gap) + (startsLine && context.quote ? "> " : "") + this.#opening;
    this.#gap = this.#opening = "";
    const start = this.text.length;
    this.text += words;
    this.#pieces.push({
      start,
      end: this.text.length,
      node,
      offset,
      borrowed: context.quote || context.code,
    });
  }
}
