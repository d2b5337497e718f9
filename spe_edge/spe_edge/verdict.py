"""The last step of a check: which words matter, what each span is evidence of, and the verdict."""

import math
from collections.abc import Callable, Sequence

from spe_edge.explain import explain
from spe_edge.lexicon import FILTERED, FUNCTION_WORD, HEAVY, lexicon
from spe_edge.reader import THOROUGH_FROM, Reader
from spe_edge.result import Evidence, Span, Verdict
from spe_edge.scan import rewrite
from spe_edge.suspect import Means, Suspect

Scorer = Callable[[list[str]], Sequence[dict[str, float]]]

WEIGHED_WORDS = 8  # for each post, the words that the classifier is asked about
_CONTEXT = 120  # characters on each side
_HARMFUL = 0.5
_UNSURE, _LIKELY, _SURE_OF_SLIP, _SURE = 0.5, 0.6, 0.7, 0.85  # confidences
# Weights. A slip can only make a post suspicious, so it needs less than a trick, which makes it disguised.
_TARGETED, _TARGETED_BY_SLIP = 0.25, 0.15
_HIDING = frozenset({"leetspeak", "mask", "spaced"})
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
        if suspect.confidence < _UNSURE and not suspect.certain and reader.weights:
            budget -= 1
            if budget < 0 or not _in_abuse(suspect, text, scorer):
                continue
        if not matters and suspect.best.means < Means.DISHONEST and suspect.region in ("", "quote"):
            budget -= 1
            if budget >= 0:
                matters = _carries_weight(
                    suspect, _around(recovered, start, end), weight if reader.weights else None, scorer
                )
            else:
                # Decoys may use up the budget, but the word behind them is still recovered.
                matters = weight > 0 or not reader.weights
        if weight >= FILTERED and _is_usual(suspect):
            matters = any(watched[start:end])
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


def _in_abuse(suspect: Suspect, text: str, scorer: Scorer) -> bool:
    """A weak reading is believed only where the words around it lean to harm even without it."""
    return (
        max(scorer(["".join(_around(text, suspect.start, suspect.end))])[0].values(), default=0.0)
        >= THOROUGH_FROM
    )


def _is_usual(suspect: Suspect) -> bool:
    """The word table keeps a filtered word's leetspeak only if it has become a usual spelling: "n00b"."""
    return suspect.best.tricks == ("leetspeak",) and suspect.text.lower() in lexicon().seen


def _priority(reader: Reader, suspect: Suspect) -> tuple[float, float]:
    return -reader.weight(suspect.best.word), -suspect.confidence


def _carries_weight(
    suspect: Suspect, around: tuple[str, str, str], weight: float | None, scorer: Scorer
) -> bool:
    """Leave-one-out: does the classifier see the post differently without the word, or with it as typed?

    `weight` is the word's for the default classifier. It is None behind another, where any score counts.
    """
    if weight and suspect.hides_harm and suspect.confidence >= _UNSURE:
        return True
    left, word, right = around
    (scores,) = scorer([left + word + right])
    harm = max(scores.values(), default=0.0)
    if weight and (harm >= _HARMFUL or _is_targeted(suspect, weight)):
        return True
    if weight is None:
        floor, least, margin = 0.0, 0.25, 1e-6
    elif weight and suspect.confidence >= _LIKELY and suspect.best.means == Means.SLIP:
        floor, least, margin = 0.1, 1.0, 0.005
    else:
        floor, least, margin = _HARMFUL, 0.6, 0.005
    labels = [label for label, score in scores.items() if score >= floor]
    for stand_in in ("", suspect.text[:64]) if labels else ():
        (other,) = scorer([left + stand_in + right])
        shifts = [_logit(scores[label], margin) - _logit(other[label], margin) for label in labels]
        if max(map(abs, shifts) if weight is None else shifts) >= least:
            return True
    return False


def _is_targeted(suspect: Suspect, weight: float) -> bool:
    """A sure reading of a word that abuse often uses, altered in a way that is no mere decoration."""
    if lexicon().as_typed(suspect.best.word) > FUNCTION_WORD:  # "they" is common in abuse, but no target
        return False
    if suspect.best.means == Means.SLIP:
        return weight >= _TARGETED_BY_SLIP and suspect.confidence >= _SURE_OF_SLIP
    return weight >= _TARGETED and suspect.confidence >= _SURE and _uses(suspect, _HIDING)


def _uses(suspect: Suspect, tricks: frozenset[str]) -> bool:
    """A separator after every letter counts as spacing, unless the word may be an abbreviation."""
    spelt_out = len(suspect.text) >= 2 * len(suspect.best.word) - 1 >= 7 and not suspect.text.isupper()
    return not tricks.isdisjoint(suspect.best.tricks) or ("separators" in suspect.best.tricks and spelt_out)


def _around(text: str, start: int, end: int) -> tuple[str, str, str]:
    """A word with its context: all of a short post, whose scores are needed anyway."""
    reach = len(text) if len(text) < 2 * _CONTEXT else _CONTEXT
    return text[max(0, start - reach) : start], text[start:end], text[end : end + reach]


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
        return "firm" if own and (suspect.certain or suspect.confidence >= _LIKELY) else "guess"
    if matters or means == Means.EVASIVE:
        return "guess"
    if suspect.confidence < (0.85 if "leetspeak" in tricks else 0.5) and not suspect.certain:
        return None
    decorative = _uses(suspect, _DECORATIVE) or (tricks == ("diacritics",) and suspect.text.islower())
    return "harmless" if decorative and suspect.region in ("", "quote") else None


def _span(reader: Reader, suspect: Suspect, reading: str, evidence: Evidence) -> Span:
    explanation = explain(suspect)
    if reader.words.allows(suspect.text):
        # The reading stays, so that allowing a form takes the badge away but never lowers a score.
        evidence, explanation = "harmless", f"{explanation} This community allows it."
    confidence = round(suspect.confidence, 3)
    kind = suspect.best.tricks[0]
    return Span(suspect.start, suspect.end, suspect.text, reading, kind, evidence, confidence, explanation)
