// Shows a stranger's text safely, with its hidden characters in plain sight.

import { h } from "./dom.js";

const HIDDEN = /((?![\t\n\r])[\p{Default_Ignorable_Code_Point}\p{Cc}\p{Zl}\p{Zp}\u2800])/u;
// Emoji and several scripts need joiners and variation selectors, so outside a trick these stay unmarked.
const HONEST = /\p{Join_Control}|[\ufe0e-\ufe0f]|[\u{e0020}-\u{e007f}]/u;
const SCRIPTS = ["Cyrillic", "Greek", "Armenian", "Cherokee", "Coptic", "Lisu", "Arabic", "Hebrew", "Latin"];

/** @type {Record<string, string>} */
const NAMES = {
  "U+00AD": "soft hyphen",
  "U+034F": "grapheme joiner",
  "U+200B": "zero-width space",
  "U+200C": "zero-width non-joiner",
  "U+200D": "zero-width joiner",
  "U+202C": "end of override",
  "U+202D": "left-to-right override",
  "U+202E": "right-to-left override",
  "U+2060": "word joiner",
  "U+FEFF": "zero-width no-break space",
};

/** @param {string} character */
const codeOf = (character) => `U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}`;

/** @param {string} character */
function nameOf(character) {
  if (!HIDDEN.test(character)) {
    const script = SCRIPTS.find((name) => new RegExp(`\\p{Script=${name}}`, "u").test(character));
    return script ?? (/\p{M}/u.test(character) ? "accent" : "symbol");
  }
  return (
    NAMES[codeOf(character)] ?? (/\p{Bidi_Control}/u.test(character) ? "direction control" : "invisible")
  );
}

/**
 * @template T
 * @param {string} text
 * @param {boolean} everything Whether joiners count as hidden too.
 * @param {(character: string) => T} standIn
 */
const replaceHidden = (text, everything, standIn) =>
  text.split(HIDDEN).map((part, i) => (i % 2 && (everything || !HONEST.test(part)) ? standIn(part) : part));

/**
 * The text as nodes, with a label in place of each hidden character.
 * @param {string} text
 */
export function revealed(text, everything = false) {
  const label = (/** @type {string} */ character) =>
    h("span", { class: "hidden-character", title: nameOf(character) }, codeOf(character));
  const nodes = document.createDocumentFragment();
  nodes.append(...replaceHidden(text, everything, label));
  return nodes;
}

/**
 * The same for plain text.
 * @param {string} text
 */
export const spelledOut = (text, everything = false) =>
  replaceHidden(text, everything, (character) => `<${codeOf(character)}>`).join("");

/**
 * Names the characters of a span that are not what they seem, such as "о U+043E Cyrillic".
 * @param {Span} span
 */
export function oddCharacters(span) {
  const odd = [...new Set(span.text)].filter((c) => /[^\s -~]/.test(c) && !span.recovered.includes(c));
  return odd.map((c) => `${HIDDEN.test(c) || /\p{M}/u.test(c) ? "" : `${c} `}${codeOf(c)} ${nameOf(c)}`);
}

/**
 * Cuts a text into its spans and the stretches between them.
 * @param {string} text
 * @param {Span[]} spans
 * @returns {(string | Span)[]}
 */
export function segments(text, spans) {
  const points = [...text];
  const between = (/** @type {number} */ i) => points.slice(spans[i - 1]?.end, spans[i]?.start).join("");
  return [...spans.flatMap((span, i) => [between(i), span]), between(spans.length)];
}

/**
 * @param {number} number
 * @param {string} noun
 */
export const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
