"""The last step of a check: which words matter, what each span is evidence of, and the verdict."""

import math
from collections.abc import Callable, Sequence

from spe_edge.explain import explain
from spe_edge.lexicon import FILTERED, HEAVY
from spe_edge.reader import Reader
from spe_edge.result import Evidence, Span, Verdict
from spe_edge.scan import rewrite
from spe_edge.suspect import Means, Suspect

Scorer = Callable[[list[str]], Sequence[dict[str, float]]]

WEIGHED_WORDS = 8  # for each post, the words that the classifier is asked about
_CONTEXT = 120  # characters on each side
_HARMFUL = 0.5
_FIRM_CONFIDENCE = 0.6
# In a word that does not matter, these are worth a harmless span. Anything else there is left as it is.
_DECORATIVE = frozenset({"invisible", "leetspeak", "lookalike", "marks", "spaced", "stretched", "styled"})


def spans_of(reader: Reader, text: str, suspects: list[Suspect], scorer: Scorer) -> tuple[list[Span], str]:
    """The spans that the evidence supports, and the text with exactly those replaced."""
    recovered, places = rewrite(text, suspects)
    watched = bytearray(len(recovered))
    for _, start, end in reader.words.find(recovered):
        watched[start:end] = b"\1" * (end - start)
    budget, judged = WEIGHED_WORDS, {}
    for index in sorted(range(len(suspects)), key=lambda index: _priority(reader, suspects[index])):
        suspect, (start, end) = suspects[index], places[index]
        weight = max(reader.weights.get(word, 0.0) for word in suspect.best.word.lower().split() or [""])
        matters = weight >= (FILTERED if suspect.best.means >= Means.DELIBERATE else HEAVY) or any(
            watched[start:end]
        )
        if not matters and suspect.best.means < Means.DISHONEST and suspect.region in ("", "quote"):
            budget -= 1
            if budget >= 0:
                matters = _carries_weight(
                    suspect, recovered, start, end, weight, bool(reader.weights), scorer
                )
            else:
                # Decoys may use up the budget, but the word behind them is still recovered.
                matters = weight > 0 or not reader.weights
        if evidence := _evidence(suspect, matters):
            judged[index] = evidence
    kept = [suspects[index] for index in sorted(judged)]
    recovered, places = rewrite(text, kept)
    evidences = (judged[index] for index in sorted(judged))
    return [
        _span(reader, s, recovered[a:b], e) for s, (a, b), e in zip(kept, places, evidences, strict=True)
    ], recovered


def verdict_of(spans: Sequence[Span], vote_changed: bool = False) -> Verdict:
    found = {span.evidence for span in spans}
    return "disguised" if "firm" in found else "suspicious" if "guess" in found or vote_changed else "clean"


def watched_in(reader: Reader, text: str, recovered: str) -> tuple[str, ...]:
    texts = (text,) if text == recovered else (recovered, text)
    return tuple(dict.fromkeys(entry for version in texts for entry, _, _ in reader.words.find(version)))


def _priority(reader: Reader, suspect: Suspect) -> tuple[float, float]:
    return -reader.weight(suspect.best.word), -suspect.confidence


def _carries_weight(
    suspect: Suspect, recovered: str, start: int, end: int, weight: float, harm_only: bool, scorer: Scorer
) -> bool:
    """Leave-one-out: does the classifier see the post differently without the word, or with it as typed?"""
    whole = len(recovered) < 2 * _CONTEXT
    left, right = (
        recovered[0 if whole else max(0, start - _CONTEXT) : start],
        recovered[end : None if whole else end + _CONTEXT],
    )
    (scores,) = scorer([left + recovered[start:end] + right])
    if harm_only and weight > 0 and max(scores.values()) >= _HARMFUL:
        return True
    # A harm score counts only where it is high. Another classifier's labels count at any level.
    floor, least, sure = (0.3, 0.6, 0.005) if harm_only else (0.0, 0.25, 1e-6)
    labels = [label for label, score in scores.items() if score >= floor]
    for stand_in in ("", suspect.text[:64]) if labels else ():
        (other,) = scorer([left + stand_in + right])
        shifts = [_logit(scores[label], sure) - _logit(other[label], sure) for label in labels]
        if max(shifts if harm_only else map(abs, shifts)) >= least:
            return True
    return False


def _logit(score: float, margin: float) -> float:
    score = min(max(score, margin), 1 - margin)
    return math.log(score / (1 - score))


def _evidence(suspect: Suspect, matters: bool) -> Evidence | None:
    means, tricks = suspect.best.means, suspect.best.tricks
    if suspect.region == "foreign":
        # Real words of other languages mix scripts and carry accents; only a word that matters counts.
        return "firm" if matters and means >= Means.DELIBERATE and tricks != ("diacritics",) else None
    if means == Means.DISHONEST or (matters and means >= Means.DELIBERATE):
        own = suspect.region == "" or (suspect.region == "link" and means >= Means.EVASIVE)
        return "firm" if own and (suspect.certain or suspect.confidence >= _FIRM_CONFIDENCE) else "guess"
    if matters or means == Means.EVASIVE:
        return "guess"
    if suspect.confidence < (0.85 if "leetspeak" in tricks else 0.5) and not suspect.certain:
        return None
    decorative = _DECORATIVE.intersection(tricks) or (tricks == ("diacritics",) and suspect.text.islower())
    return "harmless" if decorative and suspect.region in ("", "quote") else None


def _span(reader: Reader, suspect: Suspect, reading: str, evidence: Evidence) -> Span:
    explanation = explain(suspect)
    if reader.words.allows(suspect.text):
        # The reading stays, so that allowing a form takes the badge away but never lowers a score.
        evidence, explanation = "harmless", f"{explanation} This community allows it."
    confidence = round(suspect.confidence, 3)
    kind = suspect.best.tricks[0]
    return Span(suspect.start, suspect.end, suspect.text, reading, kind, evidence, confidence, explanation)
