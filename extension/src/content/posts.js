// Keeps the list of a page's posts current through scrolling, edits and in-page navigation.

import { findPosts } from "./find.js";
import { Reading } from "./read.js";

/**
 * @typedef {object} Post
 * @property {Element} element
 * @property {import("./platforms.js").Platform} platform
 * @property {boolean} [visible] Unknown until the browser has laid the post out.
 * @property {Reading} [reading] Made when first needed.
 * @property {Answer} [answer]
 * @property {boolean} [alone] A batch with this post failed, so it is sent on its own.
 */

/**
 * What the server made of a post's present text.
 * @typedef {{ revision: string, result?: Result, failure?: import("../shared/faults.js").Failure }} Answer
 */

const SCAN_EVERY_MS = 100;
const SLICE_MS = 8;

/**
 * Placing a badge is no edit. Taken for one, it would be drawn again for ever.
 * @param {MutationRecord} record
 */
const isEdit = ({ type, addedNodes, removedNodes }) =>
  type === "characterData" ||
  [...addedNodes, ...removedNodes].some((node) => !(node instanceof HTMLElement && node.dataset.clearpost));

export class Posts {
  /** @type {Map<Element, Post>} */
  #posts = new Map();
  /** @type {Set<Post>} */
  #edited = new Set();
  /** @type {string[]} */
  #taught = [];
  #timer = 0;
  #mutations = new MutationObserver((records) => this.#noteMutations(records));
  #viewport = new IntersectionObserver((entries) => this.#noteVisibility(entries));
  #listener;

  /** @param {{ changed(post: Post): void, removed(post: Post): void, updated(): void }} listener */
  constructor(listener) {
    this.#listener = listener;
    this.#mutations.observe(document, { childList: true, characterData: true, subtree: true });
  }

  get all() {
    return [...this.#posts.values()];
  }

  /** @param {Post} post */
  has(post) {
    return this.#posts.get(post.element) === post;
  }

  /** @param {string[]} taught */
  start(taught) {
    this.#taught = taught;
    this.#scan();
  }

  stop() {
    clearTimeout(this.#timer);
    this.#mutations.disconnect();
    this.#viewport.disconnect();
    this.#posts.forEach((post) => this.#listener.removed(post));
    this.#posts.clear();
  }

  /** @param {Post} post */
  read(post) {
    if (this.#edited.delete(post) && post.reading) {
      const before = post.reading.text;
      post.reading = undefined;
      if (this.read(post).text !== before) post.answer = post.alone = undefined;
      this.#listener.changed(post);
    }
    post.reading ??= new Reading(post.element, post.platform, (element) => this.#posts.has(element));
    return /** @type {Reading} */ (post.reading);
  }

  /** @param {MutationRecord[]} records */
  #noteMutations(records) {
    for (const target of new Set(records.filter(isEdit).map((record) => record.target))) {
      let element = target instanceof Element ? target : target.parentElement;
      while (element && !this.#posts.has(element)) element = element.parentElement;
      const post = element && this.#posts.get(element);
      if (post?.reading) this.#edited.add(post);
    }
    this.#timer ||= setTimeout(() => this.#scan(), SCAN_EVERY_MS);
  }

  /** @param {IntersectionObserverEntry[]} entries */
  #noteVisibility(entries) {
    for (const { target, isIntersecting } of entries) {
      const post = this.#posts.get(target);
      if (post) post.visible = isIntersecting;
    }
    this.#listener.updated();
  }

  #scan() {
    clearTimeout(this.#timer);
    this.#timer = 0;
    const found = findPosts(this.#taught);
    for (const [element, post] of this.#posts) {
      if (found.has(element)) continue;
      this.#posts.delete(element);
      this.#edited.delete(post);
      this.#viewport.unobserve(element);
      this.#listener.removed(post);
    }
    for (const [element, platform] of found) {
      if (this.#posts.has(element)) continue;
      this.#posts.set(element, { element, platform });
      this.#viewport.observe(element);
    }
    // A page may touch every post at once, as when it draws emoji, so the rereading is done in slices.
    const deadline = performance.now() + SLICE_MS;
    for (const post of this.#edited) if (performance.now() < deadline) this.read(post);
    if (this.#edited.size) this.#timer = setTimeout(() => this.#scan());
    this.#listener.updated();
  }
}
