// The result view, shared by the panel, the selection window and the proxy's check page.

import { button, callout, copy, fill, h, icon } from "./dom.js";
import { describeFailure, failureOf } from "./faults.js";
import { oddCharacters, revealed, segments } from "./text.js";
import { describeResult, describeVote, EVIDENCE, labelName, percent, ranked, staffNote } from "./wording.js";

/** @typedef {{ add(text: string): Promise<Allowed>, remove(id: number): Promise<unknown> }} Allowlist */

const MOST_CHARACTERS_NAMED = 6;

export class ResultView {
  #changes = h("div", { class: "stack", role: "status" });
  #body = h("div", { class: "result" });
  element = h("div", { class: "stack" }, this.#changes, this.#body);
  #allowlist;
  #recheck;

  /**
   * @param {Allowlist} allowlist
   * @param {() => unknown} recheck Called once the allowlist has changed.
   */
  constructor(allowlist, recheck) {
    this.#allowlist = allowlist;
    this.#recheck = recheck;
  }

  /**
   * @param {string} text
   * @param {Result} result
   * @param {Account["role"]} role
   * @param {import("./wording.js").Source} source
   */
  show(text, result, role, source = {}) {
    if (result.status === "too_long") return this.say(describeResult(result));
    const tricks = result.spans.map((span) =>
      trick(span, role !== "checker" && span.evidence !== "harmless" && this.#allowButton(span)),
    );
    const note = (/** @type {HTMLElement} */ pressed) => copy(staffNote(text, result, source), pressed);
    fill(
      this.#body,
      callout(describeResult(result)),
      comparison(text, result.spans),
      tricks.length > 0 && section("What was changed", h("ul", { class: "tricks" }, ...tricks)),
      result.watched.length > 0 && section("Watched words", h("p", {}, revealed(result.watched.join(", ")))),
      result.scores
        ? section("Scores", scoreTable(result.scores, result))
        : result.verdict !== "clean" && section("Scores", h("p", {}, "None: only English is scored.")),
      result.vote && voteSection(result.vote),
      h("footer", {}, button({ class: "note", "aria-live": "polite" }, note, "Copy as staff note")),
    );
  }

  /** @param {import("./dom.js").Message} message What to show in place of a result. */
  say(message) {
    fill(this.#body, callout(message));
  }

  /** Drops the undo notices, when the view turns to another post. */
  reset() {
    fill(this.#changes);
  }

  /** @param {Span} span */
  #allowButton(span) {
    const allow = (/** @type {HTMLButtonElement} */ pressed) =>
      this.#change(pressed, async () => this.#offerUndo(await this.#allowlist.add(span.text)));
    const title = "A false alarm? Stop flagging this exact form, for the whole team.";
    return button({ class: "small allow", title }, allow, "Allow for everyone");
  }

  /** @param {Allowed} entry */
  #offerUndo(entry) {
    const undo = button(
      { class: "small undo" },
      (pressed) => this.#change(pressed, () => this.#allowlist.remove(entry.id).then(() => notice.remove())),
      "Undo",
    );
    const words = h("p", { class: "grow" }, word(entry.text), " is now allowed for everyone.");
    const notice = h("div", { class: "callout good allowed" }, icon("check"), words, undo);
    this.#changes.append(notice);
    undo.focus();
  }

  /**
   * @param {HTMLButtonElement} pressed
   * @param {() => Promise<void>} change
   */
  async #change(pressed, change) {
    pressed.disabled = true;
    this.#changes.querySelector(".callout:not(.allowed)")?.remove();
    try {
      await change();
      this.#recheck();
    } catch (error) {
      pressed.disabled = false;
      this.#changes.append(callout(describeFailure(failureOf(error))));
      this.#changes.scrollIntoView({ block: "nearest" });
    }
  }
}

/**
 * @param {string} heading
 * @param {import("./dom.js").Child[]} children
 */
const section = (heading, ...children) => h("section", {}, h("h3", {}, heading), ...children);

/** @param {string} text */
const word = (text) => h("bdi", { class: "word" }, revealed(text, true));

/**
 * @param {string} text
 * @param {Span[]} spans
 */
function comparison(text, spans) {
  const parts = segments(text, spans);
  /**
   * @param {string} heading
   * @param {"text" | "recovered"} side
   */
  const column = (heading, side) => {
    const nodes = parts.map((part) =>
      typeof part === "string"
        ? revealed(part)
        : h("mark", { class: EVIDENCE[part.evidence].tone }, revealed(part[side], true)),
    );
    return section(heading, h("p", { class: `post ${side}`, dir: "auto" }, ...nodes));
  };
  const recovered = spans.length > 0 && column("Reads as", "recovered");
  return h("div", { class: "comparison" }, column("As written", "text"), recovered);
}

/**
 * @param {Span} span
 * @param {import("./dom.js").Child} action
 */
function trick(span, action) {
  const { label, tone } = EVIDENCE[span.evidence];
  const odd = oddCharacters(span);
  const named = odd.slice(0, MOST_CHARACTERS_NAMED).map((name) => h("code", {}, name));
  const reads = [icon("arrow"), h("span", { class: "unseen" }, "reads as"), word(span.recovered)];
  const tag = h("span", { class: `tag ${tone}` }, label);
  return h(
    "li",
    {},
    h("div", { class: "row" }, word(span.text), ...reads, tag),
    action,
    h("p", { class: "muted" }, revealed(span.explanation)),
    odd.length > 0 &&
      h(
        "div",
        { class: "row characters" },
        ...named,
        odd.length > named.length && `and ${odd.length - named.length} more`,
      ),
  );
}

/**
 * @param {Scores} scores
 * @param {Result} result
 */
function scoreTable(scores, { spans, vote }) {
  const columns = Object.entries({
    "As written": scores.original,
    ...(spans.length > 0 && { Unmasked: scores.recovered }),
    ...(vote && { "After the vote": scores.defended }),
  });
  const cell = (/** @type {number} */ score) => {
    const bar = h("span", { class: "bar" });
    bar.style.setProperty("--score", percent(score));
    return h(
      "td",
      { class: score >= 0.5 ? "danger" : "neutral" },
      h("div", {}, h("span", {}, percent(score)), bar),
    );
  };
  const headings = ["Label", ...columns.map(([name]) => name)].map((name) => h("th", { scope: "col" }, name));
  const rows = ranked(scores).map((label) =>
    h("tr", {}, h("th", { scope: "row" }, labelName(label)), ...columns.map(([, of]) => cell(of[label]))),
  );
  return h("table", { class: "scores" }, h("thead", {}, h("tr", {}, ...headings)), h("tbody", {}, ...rows));
}

/** @param {Vote} vote */
function voteSection(vote) {
  const swaps = vote.swaps.map(({ text, synonyms }) =>
    h("p", { class: "muted swap" }, word(text), " was tried as ", revealed(synonyms.join(", "))),
  );
  return section("Vote on swapped words", h("p", {}, describeVote(vote)), ...swaps);
}
