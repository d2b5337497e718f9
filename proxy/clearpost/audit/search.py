"""The greedy search of Herel's Algorithm 2. Every attack is a configuration of it."""

import random
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

# Texts in; for each, how far the victim is on the right side of its decision. Below zero it is fooled.
Victim = Callable[[list[str]], Sequence[float]]
# A word in; what may stand in its place.
Transformation = Callable[[str, random.Random], Sequence[str]]
# May this candidate still count as the original?
Constraint = Callable[[str, str], bool]

WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)*")


@dataclass(frozen=True)
class Attack:
    transformations: Sequence[Transformation]
    constraint: Constraint = lambda original, candidate: True
    # Herel tests only a text that already fools the victim; TextFooler tests every candidate.
    constrain_every_step: bool = False
    top_words: int | None = None  # try only this many of the most important
    max_words: int | None = None  # change no more than this many
    may_change: Callable[[str], bool] = lambda word: True


@dataclass(frozen=True)
class Change:
    """`text[start:end]` of the original became `replacement`."""

    start: int
    end: int
    replacement: str


@dataclass(frozen=True)
class Outcome:
    """Where a search ended. `text` is the original unless the victim was fooled."""

    right_before: bool
    fooled: bool
    text: str
    changes: tuple[Change, ...]
    words: int
    queries: int


def search(text: str, victim: Victim, attack: Attack, budget: int, seed: int = 0) -> Outcome:
    """Change the most important words, one by one, until the victim is fooled or the budget is spent.

    The random choices depend on the seed, the text and the word alone, so two victims face the same edits.
    """
    words = list(WORD.finditer(text))
    queries = _Queries(victim, budget)
    (margin,) = queries.ask([text])
    if margin < 0:
        return Outcome(False, False, text, (), len(words), queries.spent)

    changes: tuple[Change, ...] = ()
    ranked = _by_importance(text, [word for word in words if attack.may_change(word[0])], queries)
    for word in ranked[: attack.top_words]:
        if not queries.left or len(changes) == attack.max_words:
            break
        dice = random.Random(f"{seed}/{word.start()}/{text}")
        readings = [new for transform in attack.transformations for new in transform(word[0], dice)]
        trials = [(*changes, Change(*word.span(), new)) for new in readings if new != word[0]]
        candidates = {changed(text, trial): trial for trial in trials}
        texts = [
            each for each in candidates if not attack.constrain_every_step or attack.constraint(text, each)
        ]
        answers = sorted(zip(queries.ask(texts), texts, strict=False))
        for answer, candidate in answers:
            if answer < 0 and attack.constraint(text, candidate):
                return Outcome(True, True, candidate, candidates[candidate], len(words), queries.spent)
        # Algorithm 2 also keeps a change that helps the victim or breaks the constraint, which wastes words.
        if step := next((each for each in answers if 0 <= each[0] < margin), None):
            margin, changes = step[0], candidates[step[1]]
    return Outcome(True, False, text, (), len(words), queries.spent)


def changed(text: str, changes: Sequence[Change]) -> str:
    for change in sorted(changes, key=lambda change: -change.start):
        text = text[: change.start] + change.replacement + text[change.end :]
    return text


class _Queries:
    """The victim, within a budget. A text asked twice is paid for once."""

    def __init__(self, victim: Victim, budget: int) -> None:
        if budget < 1:
            raise ValueError("The budget must be at least one query.")
        self._victim, self._budget = victim, budget
        self._answers: dict[str, float] = {}

    @property
    def spent(self) -> int:
        return len(self._answers)

    @property
    def left(self) -> int:
        return self._budget - self.spent

    def ask(self, texts: list[str]) -> list[float]:
        """Answers for as many of the first texts as the budget allows."""
        new = [text for text in dict.fromkeys(texts) if text not in self._answers][: self.left]
        if new:
            self._answers.update(zip(new, self._victim(new), strict=True))
        known = next((place for place, text in enumerate(texts) if text not in self._answers), len(texts))
        return [self._answers[text] for text in texts[:known]]


def _by_importance(text: str, words: list[re.Match[str]], queries: _Queries) -> list[re.Match[str]]:
    """Leave-one-out ranking (Herel 4.4.1).

    It gets half the budget at most, or a long post would look robust only because nothing was left to attack
    it with. Such a post is ranked by runs of words.
    """
    run = max(1, -(-len(words) // max(1, queries.left // 2)))
    runs = [words[start : start + run] for start in range(0, len(words), run)]
    without = [text[: each[0].start()] + text[each[-1].end() :].removeprefix(" ") for each in runs]
    ranked = sorted(zip(queries.ask(without), runs, strict=False), key=lambda pair: pair[0])
    return [word for _, each in ranked for word in each]
