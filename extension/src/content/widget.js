// The islands that the extension puts in a page. Each is a closed shadow root, which the page's scripts and
// styles cannot enter.

import { h } from "../shared/dom.js";
import { ask } from "../shared/messages.js";

let styles = "";

export async function loadStyles() {
  styles ||= await ask("styles");
}

/**
 * @param {"badge" | "panel" | "notice" | "teach"} kind
 * @param {HTMLElement} content
 */
export function widget(kind, content) {
  const host = h("div", { "data-clearpost": kind });
  // Firefox lets a style past the page's policy only when an extension sets it through textContent.
  const style = Object.assign(h("style"), { textContent: styles });
  host.attachShadow({ mode: "closed" }).append(style, h("div", { class: "theme" }, content));
  // Forums bind single keys, and clicks on a post, to actions of their own.
  for (const type of ["click", "keydown", "keypress", "keyup"]) {
    host.addEventListener(type, (event) => event.stopPropagation());
  }
  return host;
}

/**
 * Shows a widget in the browser's top layer, above anything of the page's.
 * @param {HTMLElement} host
 * @param {HTMLElement} content
 */
export function float(host, content) {
  if (host.isConnected) return;
  content.popover = "manual";
  // Outside the body, which some sites replace when they navigate.
  document.documentElement.append(host);
  content.showPopover();
}

/**
 * The set of ranges that a rule in highlights.css paints.
 * @param {"firm" | "guess" | "teach"} name
 */
export function highlight(name) {
  const ranges = new Highlight();
  CSS.highlights.set(`clearpost-${name}`, ranges);
  return ranges;
}
