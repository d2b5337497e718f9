// Finds the posts and titles of a page, and never a draft.

import { PLATFORMS } from "./platforms.js";

/** @typedef {import("./platforms.js").Platform} Platform */

export const EDITORS = 'textarea, [contenteditable]:not([contenteditable="false"]), [role="textbox"]';

/**
 * The elements that hold a post's text or a title, each with its platform.
 * @param {string[]} taught
 */
export function findPosts(taught) {
  /** @type {Map<Element, Platform>} */
  const found = new Map();
  for (const platform of Object.values(PLATFORMS)) {
    const bodies = `:is(${platform.post}) :is(${platform.body})`;
    const elements = published(
      [...document.querySelectorAll(`${bodies}, ${platform.title ?? bodies}`)],
      platform,
    );
    for (const element of elements) if (!found.has(element)) found.set(element, platform);
  }
  for (const selector of taught) {
    for (const element of findTaught(selector)) {
      if (!found.has(element)) found.set(element, taughtPlatform(selector));
    }
  }
  return found;
}

/**
 * @param {string} selector
 * @returns {Platform}
 */
const taughtPlatform = (selector) => ({
  post: selector,
  body: selector,
  quote: '[class*="quote" i]',
  skip: '[class*="signature" i]',
});

/** @param {string} selector */
export const findTaught = (selector) =>
  published([...document.querySelectorAll(selector)], taughtPlatform(selector));

/**
 * Drops editors and their previews. A form around a whole thread is only the forum's moderation tools.
 * @param {Element[]} elements
 * @param {Platform} platform
 */
function published(elements, platform) {
  const unwanted = platform.skip ? `${EDITORS}, ${platform.skip}` : EDITORS;
  const byForm = Map.groupBy(elements, (element) => element.closest("form"));
  return [...byForm].flatMap(([form, inside]) => {
    const hasEditor = !platform.inForm && form?.querySelector(EDITORS);
    const isDraft = (/** @type {Element} */ element) => {
      const post = element.closest(platform.post);
      // With no wrapper to go by, a lone match beside an editor is its preview.
      return post && post !== element ? post.contains(form) : inside.length === 1;
    };
    return inside.filter((element) => !element.closest(unwanted) && !(hasEditor && isDraft(element)));
  });
}

/**
 * Who wrote a post, and where it lives.
 * @param {Element} element
 * @param {Platform} platform
 * @returns {import("../shared/wording.js").Source}
 */
export function sourceOf(element, platform) {
  const post = element.closest(platform.post);
  /**
   * @param {Platform["link"]} where
   * @param {(found: Element) => string | null | undefined} value
   */
  const look = (where, value) => {
    if (!post || !where) return undefined;
    if (typeof where === "function") return where(post);
    if (where.startsWith("@")) return post.getAttribute(where.slice(1));
    // Replies nest, and a mention inside the text is not its author.
    const own = [...post.querySelectorAll(where)].filter(
      (e) => e.closest(platform.post) === post && !element.contains(e),
    );
    return own.map(value).find(Boolean);
  };
  const href =
    look(platform.link, (found) => found.getAttribute("href")) ?? element.getAttribute("href") ?? "";
  // A bare fragment belongs to this page even when the page sets a <base>.
  const base = href.startsWith("#") || !href ? location.href : document.baseURI;
  return {
    author: look(platform.author, (found) => found.textContent?.trim()) ?? undefined,
    link: URL.canParse(href, base) ? new URL(href, base).href : location.href,
  };
}
