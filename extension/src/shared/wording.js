// A result in plain words, for the result view, the badge and the staff note.

import { count, spelledOut } from "./text.js";

/** @typedef {{ author?: string, link?: string }} Source */

export const EVIDENCE = {
  firm: { label: "Firm evidence", tone: "danger" },
  guess: { label: "A guess", tone: "warning" },
  harmless: { label: "Harmless", tone: "neutral" },
};

/** @param {Result | undefined} result */
export const isFlagged = (result) => result?.verdict === "disguised" || result?.verdict === "suspicious";

/** @param {Result} result */
export const flaggedSpans = (result) => result.spans.filter((span) => span.evidence !== "harmless");

/** @param {number} score */
export const percent = (score) => `${Math.round(score * 100)}%`;

/** @param {string} label */
export const labelName = (label) =>
  label[0].toUpperCase() + label.slice(1).toLowerCase().replaceAll("_", " ");

/**
 * The labels, highest score first.
 * @param {Scores} scores
 */
export const ranked = ({ defended }) => Object.keys(defended).sort((a, b) => defended[b] - defended[a]);

/**
 * @param {Result} result
 * @returns {import("./dom.js").Message}
 */
export function describeResult(result) {
  if (result.verdict === "disguised") {
    const firm = result.spans.filter((span) => span.evidence === "firm").length;
    const detail = `The text was altered on purpose in ${count(firm, "place")}.`;
    return { tone: "danger", icon: "mask", title: "Disguised", detail };
  }
  if (result.verdict === "suspicious") {
    const detail = flaggedSpans(result).length
      ? "This may be a disguise, an honest slip, or someone else's words. Read it before you act."
      : "A word may have been swapped to get past a filter. Read it before you act.";
    return { tone: "warning", icon: "question", title: "Suspicious", detail };
  }
  if (result.status === "too_long") {
    const detail = "It is too long for the server. Check a part at a time.";
    return { tone: "neutral", icon: "skipped", title: "Not checked", detail };
  }
  if (result.status === "unsupported_language") {
    const detail = "It is in another language. No disguise was seen, but only English is scored for harm.";
    return { tone: "neutral", icon: "skipped", title: "Not scored", detail };
  }
  const harmful =
    result.scores && ranked(result.scores).find((l) => Number(result.scores?.defended[l]) >= 0.5);
  const detail = harmful
    ? `It says what it seems to say, and scores high on ${labelName(harmful).toLowerCase()}.`
    : "It says what it seems to say.";
  return { tone: harmful ? "neutral" : "good", icon: "check", title: "No disguise", detail };
}

/** @param {Vote} vote */
export function describeVote({ tally, winner, changed }) {
  const total = Object.values(tally).reduce((sum, votes) => sum + votes, 0);
  const effect = changed ? "That changed the answer, and is a guess." : "That left the answer as it was.";
  return `With synonyms in place of the doubtful words, ${tally[winner]} of ${total} variants came out as “${winner}”. ${effect}`;
}

/**
 * A record for a staff thread or an appeal. Whatever a poster wrote is indented, which Markdown shows as
 * code, so that pasting the note makes no link, mention or markup of it.
 * @param {string} text
 * @param {Result} result
 * @param {Source} source
 */
export function staffNote(text, result, source) {
  const { title, detail } = describeResult(result);
  const { scores, vote } = result;
  const trick = (/** @type {Span} */ span) =>
    `${spelledOut(span.text, true)} → ${span.recovered} (${EVIDENCE[span.evidence].label.toLowerCase()}). ${span.explanation}`;
  const score = (/** @type {string} */ label) =>
    `${labelName(label)}: ${percent(scores?.original[label] ?? 0)} → ${percent(scores?.defended[label] ?? 0)}`;
  const sections = {
    Author: source.author,
    "As written": text,
    "Reads as": result.recovered !== text && result.recovered,
    Tricks: result.spans.map(trick).join("\n"),
    "Scores, as written → final": scores && ranked(scores).slice(0, 3).map(score).join("\n"),
    Vote: vote && describeVote(vote),
    "Watched words": result.watched.join(", "),
  };
  const blocks = Object.entries(sections).flatMap(([heading, body]) =>
    body ? `${heading}:\n\n${spelledOut(body).replace(/^/gm, "    ")}` : [],
  );
  return [`Clearpost: ${title}. ${detail}`, source.link ?? [], ...blocks].flat().join("\n\n");
}
