// Builds elements. Strings only ever become text nodes, so a post cannot bring markup with it.

/** @typedef {Node | string | null | undefined | false} Child */
/** @typedef {"danger" | "warning" | "good" | "neutral"} Tone */
/** @typedef {{ tone: Tone, icon: keyof typeof ICONS, title: string, detail: string }} Message */

const RING = "M12 3a9 9 0 1 0 0 18a9 9 0 0 0 0-18z";
const ICONS = {
  mask: "M2.5 7c3-1.5 6-1.5 9.5 0c3.5-1.5 6.5-1.5 9.5 0v5c0 3-2 5.5-4.8 5.5c-2.2 0-3-2-4.7-2s-2.5 2-4.7 2C4.5 17.5 2.5 15 2.5 12zM6.5 11l2.5 1M17.5 11l-2.5 1",
  question: `${RING}M9.5 9.5a2.5 2.5 0 1 1 3.5 2.3c-.7.3-1 .8-1 1.4M12 16.5v.01`,
  check: `${RING}M8.5 12.3l2.4 2.4l4.6-5`,
  skipped: `${RING}M8 12h8`,
  clock: `${RING}M12 7.5V12l3 2`,
  alert: "M12 4L2.5 20h19zM12 10.5v3.5M12 17v.01",
  pointer: "M5 4l6 16l2.5-6.5L20 11z",
  close: "M6 6l12 12M18 6L6 18",
  up: "M6 15l6-6l6 6",
  down: "M6 9l6 6l6-6",
  arrow: "M5 12h14M14 7l5 5l-5 5",
};

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {Child[]} children
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  fill(element, ...children);
  return element;
}

/**
 * @param {ParentNode} parent
 * @param {Child[]} children
 */
export function fill(parent, ...children) {
  parent.replaceChildren(...children.flatMap((child) => child || []));
}

/** @param {string} id */
export const byId = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));

/**
 * A button that only a person can press: a page's scripted click does nothing.
 * @param {Record<string, string>} attributes
 * @param {(button: HTMLButtonElement) => unknown} action
 * @param {Child[]} children
 */
export function button(attributes, action, ...children) {
  const element = h("button", { type: "button", ...attributes }, ...children);
  element.addEventListener("click", (event) => event.isTrusted && action(element));
  return element;
}

/** @param {keyof typeof ICONS} name */
export function icon(name) {
  const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  const path = document.createElementNS("http://www.w3.org/2000/svg", "path");
  svg.setAttribute("class", "icon");
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("aria-hidden", "true");
  path.setAttribute("d", ICONS[name]);
  svg.append(path);
  return svg;
}

/**
 * @param {keyof typeof ICONS} name
 * @param {string} label
 * @param {() => unknown} action
 */
export const iconButton = (name, label, action) =>
  button({ class: "quiet", "aria-label": label, title: label }, action, icon(name));

/**
 * @param {Message} message
 * @param {Child[]} extras
 */
export function callout(message, ...extras) {
  const words = h("div", { class: "grow" }, h("strong", {}, message.title), h("p", {}, message.detail));
  return h("div", { class: `callout ${message.tone}` }, icon(message.icon), words, ...extras);
}

/**
 * Copies text, and says on the button whether that worked.
 * @param {string} text
 * @param {HTMLElement} pressed
 */
export async function copy(text, pressed) {
  const label = (pressed.dataset.label ??= pressed.textContent ?? "");
  const copied = await (navigator.clipboard?.writeText(text) ?? Promise.reject()).then(
    () => true,
    () => copyByCommand(text),
  );
  pressed.textContent = copied ? "Copied" : "The browser refused to copy";
  setTimeout(() => (pressed.textContent = label), 2000);
}

/**
 * Pages served over plain HTTP have no clipboard API.
 * @param {string} text
 */
function copyByCommand(text) {
  const provide = (/** @type {ClipboardEvent} */ event) => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  window.addEventListener("copy", provide, true);
  const copied = document.execCommand("copy");
  window.removeEventListener("copy", provide, true);
  return copied;
}
