"""Step 5 (Lin 3.2): where a word may have been swapped for a synonym, let its other synonyms vote."""

import math
import re
from collections import Counter
from dataclasses import dataclass, replace

from clearpost.classifiers import Classifier
from clearpost.encoder import Pass
from clearpost.masked_lm import MaskedLM
from clearpost.prepare import MODELS
from clearpost.swaps import guess
from clearpost.synonyms import neighbours, origins
from spe_edge import Encoder, Span, Swap, Vote, tables
from spe_edge.confidence import weigh
from spe_edge.glyphs import in_case_of
from spe_edge.reader import Reader
from spe_edge.verdict import Scorer

Scores = dict[str, float]

_WORD = re.compile(r"(?<![\w'’@#/])[A-Za-z]{3,}(?![\w'’/])")
_CONTEXT = 100  # characters on each side of a word that stand for its post
_MOST_SWAPS = 10


@dataclass(frozen=True)
class Rules:
    """Chosen by `scripts.tune_vote`, and stored beside the detector."""

    swapped: float  # the detector's logit from which a word may be a swap
    hiding: float  # and, for the default classifier, its logit that the swap hides harm
    suspects: int  # words looked at in a short post
    variants: int
    believed: float  # the swap head's logit from which a word's synonyms vote
    similarity: float  # below this, SPE says that a variant's meaning has flipped


class Voter:
    def __init__(self, classifier: Classifier, model: MaskedLM, rules: Rules) -> None:
        self._classifier, self._model, self.rules = classifier, model, rules
        self._neighbours, self._spe = neighbours(), Encoder.load()
        self._head = tables.load("swap", MODELS / "encoder")

    def vote(
        self, reader: Reader, seen: Pass, spans: list[Span], classify: Scorer
    ) -> tuple[Vote | None, Scores]:
        """The vote on the recovered text, if a swap is plausible, and the mean scores of its majority."""
        text, (scores,) = seen.text, classify([seen.text])
        found = (
            self._swap(reader, seen, word) for word in self.suspects(reader, seen, spans, scores, classify)
        )
        swaps = sorted((swap for swap in found if swap), key=lambda swap: swap.start)
        if not swaps:
            return None, scores
        variants = _variants(text, swaps, self.rules.variants)
        ballots: list[Scores] = []
        tally: Counter[str] = Counter()
        # Stop once the majority is settled.
        while (
            needed := min(
                len(variants) // 2 + 1 - max(tally.values(), default=0), len(variants) - len(ballots)
            )
        ) > 0:
            cast = classify(variants[len(ballots) : len(ballots) + needed])
            ballots += cast
            tally.update(map(self._answer, cast))
        before = self._answer(scores)
        winner = max(tally, key=lambda answer: (tally[answer], answer == before))
        majority = [ballot for ballot in ballots if self._answer(ballot) == winner]
        mean = {label: sum(ballot[label] for ballot in majority) / len(majority) for label in scores}
        changed = self._answer(defended(self._classifier, mean, scores)) != before
        return Vote(dict(tally), winner, changed, tuple(_as_sent(swap, spans) for swap in swaps)), mean

    def _answer(self, scores: Scores) -> str:
        if self._classifier.exclusive:
            return max(scores, key=lambda label: scores[label])
        if len(self._classifier.harm_labels) == len(scores):
            return "harmful" if max(scores.values()) >= 0.5 else "harmless"
        return "+".join(label for label, score in scores.items() if score >= 0.5) or "none"

    def suspects(
        self, reader: Reader, seen: Pass, spans: list[Span], scores: Scores, classify: Scorer
    ) -> list[re.Match[str]]:
        if (
            self._answer(scores) == "harmful"
            or not len(seen.marks)
            or seen.marks[:, 1].max() < self.rules.swapped
        ):
            return []  # a vote may never lower a harm label, so there it could change nothing
        recovered = {word for span in spans for word in span.recovered.split()}
        words = (word for word in _WORD.finditer(seen.text) if word[0] not in recovered)
        logits = {word: seen.swapped(*word.span()) for word in words if word[0].lower() in self._neighbours}
        likely = [
            word
            for word in logits
            if logits[word] >= self.rules.swapped and self._could_hide(reader, seen, word)
        ]
        room = min(_MOST_SWAPS, self.rules.suspects + len(seen.text) // 150)
        likely = sorted(likely, key=lambda word: -logits[word])[: 2 * room]
        if len(likely) > room:
            likely.sort(key=lambda word: -_importance(seen.text, word, classify) - logits[word] / 2)
        return likely[:room]

    def _could_hide(self, reader: Reader, seen: Pass, word: re.Match[str]) -> bool:
        """With the default classifier, only a heavier word can change the answer."""
        typed = word[0].lower()
        if not reader.weights:
            return bool(origins(typed))
        return seen.hiding(*word.span()) >= self.rules.hiding and any(
            reader.weight(other) >= reader.weight(typed) + 0.3 for other in origins(typed)
        )

    def _swap(self, reader: Reader, seen: Pass, word: re.Match[str]) -> Swap | None:
        originals, evidence = guess(reader, seen, word, self._model)
        if weigh(self._head, evidence) < self.rules.believed:
            return None
        (start, end), text = word.span(), seen.text
        left, right = text[max(0, start - _CONTEXT) : start], text[end : end + _CONTEXT]
        kept = [
            in_case_of(word[0], option)
            for option in originals[: self.rules.variants]
            if self._spe.similarity(left + word[0] + right, left + option + right) >= self.rules.similarity
        ]
        return Swap(start, end, word[0], tuple(kept)) if kept else None


def defended(classifier: Classifier, majority: Scores, *floors: Scores) -> Scores:
    """The majority's scores, except that no harm label falls below what it scored before."""
    raised = {label: max(scores[label] for scores in (majority, *floors)) for label in classifier.harm_labels}
    rest = sum(score for label, score in majority.items() if label not in raised)
    scale = max(0.0, 1 - sum(raised.values())) / rest if classifier.exclusive and raised and rest else 1.0
    return {label: raised.get(label, score * scale) for label, score in majority.items()}


def _importance(text: str, word: re.Match[str], classify: Scorer) -> float:
    """Lin's leave-one-out importance, in log-probability so that a sure classifier still shows it."""
    left, right = (
        text[max(0, word.start() - _CONTEXT) : word.start()],
        text[word.end() : word.end() + _CONTEXT],
    )
    present, absent = classify([left + word[0] + right, left + right])
    return max(abs(math.log((present[label] + 1e-6) / (absent[label] + 1e-6))) for label in present)


def _as_sent(swap: Swap, spans: list[Span]) -> Swap:
    """Move a swap's offsets from the recovered text to the text as sent."""
    shift = 0
    for span in spans:
        if span.start + shift < swap.start:
            shift += len(span.recovered) - len(span.text)
    return replace(swap, start=swap.start - shift, end=swap.end - shift)


def _variants(text: str, swaps: list[Swap], count: int) -> list[str]:
    """The nth variant takes each swap's nth synonym, starting over where a swap has fewer."""
    variants = []
    for rank in range(min(count, max(len(swap.synonyms) for swap in swaps))):
        variant = text
        for swap in reversed(swaps):
            variant = variant[: swap.start] + swap.synonyms[rank % len(swap.synonyms)] + variant[swap.end :]
        variants.append(variant)
    return variants
