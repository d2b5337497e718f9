// Learns an unknown forum from one click on a post.

import { button, callout, fill, h } from "../shared/dom.js";
import { count } from "../shared/text.js";
import { EDITORS, findTaught } from "./find.js";
import { float, highlight, widget } from "./widget.js";

/** The markup of a post's own text, which the click climbs out of. */
const PROSE = `a, b, i, u, s, em, strong, font, mark, small, sub, sup, img, code, pre, q, blockquote, blockquote *,
  :is(p, span, ul, ol, li, h1, h2, h3, h4):not([class]), p *, [class*="quote" i], [class*="quote" i] *`;
/** Classes that tell one post from another, and so would not find the rest. */
const STATE =
  /^(is|has)-|(^|[-_])(odd|even|alt|first|last|new|unread|read|active|selected|hover|own|mine|op|staff|admin)$|^\D+\d$/i;

/** @param {Element} element */
function step(element) {
  const shared = (/** @type {string} */ name) =>
    !STATE.test(name) && (!/\d/.test(name) || document.getElementsByClassName(name).length > 1);
  const classes = [...element.classList].filter(shared).map((name) => `.${CSS.escape(name)}`);
  const stem = element.id.match(/^(\D+)\d+$/)?.[1];
  const id = stem
    ? `[id^="${CSS.escape(stem)}"]`
    : element.id && !/\d/.test(element.id) && `#${CSS.escape(element.id)}`;
  return classes.join("") || id || "";
}

/**
 * A selector for the post around an element, and for the posts like it.
 * @param {Element} clicked
 */
function selectorFor(clicked) {
  let element = clicked;
  while (element.matches(PROSE) && element.parentElement) element = element.parentElement;
  if (element.matches("html, body") || clicked.closest(EDITORS) || !element.textContent?.trim()) return null;
  const path = [];
  for (let node = /** @type {Element | null} */ (element); node; node = node.parentElement) {
    const mark = step(node);
    // Only its column tells a bare table cell from the author's cell beside it.
    const column = !mark && node instanceof HTMLTableCellElement ? `:nth-child(${node.cellIndex + 1})` : "";
    path.unshift(CSS.escape(node.localName) + mark + column);
    if (mark) break;
  }
  return path.join(" > ");
}

/**
 * Lets the moderator pick a post, by pointer or keyboard, while showing what that would find.
 * @param {AbortSignal} cancelled
 * @returns {Promise<string | null>} The selector, or null if they gave up.
 */
export function pickPost(cancelled) {
  const { promise, resolve } = /** @type {PromiseWithResolvers<string | null>} */ (Promise.withResolvers());
  const done = new AbortController();
  const options = { capture: true, signal: done.signal };
  const painted = highlight("teach");
  const box = h("div", { class: "notice", role: "status" });
  const host = widget("teach", box);
  const cancel = button({ class: "small" }, () => resolve(null), "Cancel");
  /** @type {string | null} */
  let selector = null;
  let place = -1;

  /** @param {Element | undefined} element */
  function preview(element) {
    selector = element ? selectorFor(element) : null;
    const posts = selector ? findTaught(selector) : [];
    if (!posts.length) selector = null;
    painted.clear();
    for (const post of posts) {
      const range = new Range();
      range.selectNodeContents(post);
      painted.add(range);
    }
    const detail = selector
      ? `That finds ${count(posts.length, "post")}, shown in blue.`
      : "Or choose with the up and down arrows, then press Enter.";
    fill(
      box,
      callout({ tone: "neutral", icon: "pointer", title: "Click the text of any post", detail }, cancel),
    );
  }

  /** @param {MouseEvent} event */
  function point(event) {
    if (!event.isTrusted || event.target === host || !(event.target instanceof Element)) return;
    preview(event.target);
    if (event.type !== "click") return;
    event.preventDefault();
    event.stopImmediatePropagation();
    if (selector) resolve(selector);
  }

  /** @param {KeyboardEvent} event */
  function press(event) {
    if (!event.isTrusted) return;
    if (event.key === "Escape") resolve(null);
    else if (event.key === "Enter" && selector) resolve(selector);
    else if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      const blocks = [...document.body.querySelectorAll("*")].filter(holdsSentence);
      place = (place + (event.key === "ArrowDown" ? 1 : blocks.length - 1)) % (blocks.length || 1);
      blocks[place]?.scrollIntoView({ block: "center" });
      preview(blocks[place]);
    } else return;
    event.preventDefault();
    event.stopImmediatePropagation();
  }

  window.addEventListener("mouseover", point, options);
  window.addEventListener("click", point, options);
  window.addEventListener("keydown", press, options);
  cancelled.addEventListener("abort", () => resolve(null), options);
  float(host, box);
  preview(undefined);
  return promise.finally(() => {
    done.abort();
    painted.clear();
    host.remove();
  });
}

/** @param {Element} element */
const holdsSentence = (element) =>
  !element.closest(EDITORS) &&
  element.checkVisibility() &&
  [...element.childNodes].some((node) => node instanceof Text && node.data.trim().split(" ").length > 3);
