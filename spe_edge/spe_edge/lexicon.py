"""The words of English forums: how common each is, and which carry weight for the default classifier."""

import functools
import math
import operator
from itertools import pairwise
from string import ascii_lowercase

import numpy as np

from spe_edge import tables
from spe_edge.spelling import Neighbours

HEAVY = 0.5  # a word of this weight is harmful on its own, so it matters in any post
FILTERED = 0.45  # a word of this weight is on most filters, so a deliberate disguise of it matters
FUNCTION_WORD = -6.5  # the frequency from which a word is one
UNSEEN = -17.0
_PLAIN = -14.0
_ANY = ord("?")


def _spread(groups: dict[str, str]) -> dict[str, float]:
    values: dict[str, float] = {}
    for value, words in groups.items():
        values.update(dict.fromkeys(words.split(), float(value)))
    return values


class Lexicon:
    """Frequencies are natural logarithms of a word's share of running text."""

    def __init__(self) -> None:
        table = tables.load("words")
        self.standard = _spread(table["standard"])  # properly spelt: only these can be readings
        self.seen = _spread(table["seen"])  # also slang, names, jargon and common typos
        self.seen.update(self.standard)
        self.weights = _spread(table["weights"])
        self.foreign = _spread(table["foreign"])  # log-odds that the word is not English
        self.plain = {
            word for word, frequency in self.standard.items() if frequency >= _PLAIN
        }  # never suspects
        self.plain.difference_update(self.foreign)
        self.plain.add("")

    def is_common(self, word: str) -> bool:
        return self.standard.get(word, -math.inf) >= _PLAIN

    def warm(self) -> None:
        """Build now the indexes that are otherwise built on first use."""
        self.matching("")
        for length in range(2, 27):
            self.weighty.of(ascii_lowercase[:length])

    @functools.cached_property
    def weighty(self) -> Neighbours:
        return Neighbours(self.weights)

    @functools.cached_property
    def _by_length(self) -> dict[int, tuple[list[str], np.ndarray]]:
        groups: dict[int, list[str]] = {}
        for word in sorted(
            self.standard, key=lambda word: -self.standard[word] - 6 * self.weights.get(word, 0)
        ):
            if word.isascii() and word.isalpha():
                groups.setdefault(len(word), []).append(word)
        return {
            length: (words, np.frombuffer("".join(words).encode(), np.uint8).reshape(-1, length).T.copy())
            for length, words in groups.items()
        }

    def matching(self, pattern: str, limit: int = 8) -> list[str]:
        """The likeliest words that fit a pattern in which `?` is any letter."""
        if len(pattern) not in self._by_length or not pattern.isascii():
            return []
        words, columns = self._by_length[len(pattern)]
        shown = [columns[place] == letter for place, letter in enumerate(pattern.encode()) if letter != _ANY]
        fits = functools.reduce(operator.iand, shown).nonzero()[0] if shown else ()
        return [words[index] for index in fits[:limit]]

    def as_typed(self, token: str) -> float:
        """How likely the token is as a thing in its own right: a name, a code, a word that we lack."""
        if (frequency := self.seen.get(token)) is not None:
            return frequency
        switches = 0 if token.isalpha() else sum(a.isalpha() != b.isalpha() for a, b in pairwise(token))
        return UNSEEN + 2 - 0.7 * min(len(token), 14) - 1.5 * min(switches, 3)

    def segment(self, letters: str) -> tuple[list[str], float]:
        """The likeliest way to cut unspaced letters into words, and its log-probability."""
        best = [(0.0, 0)]
        for end in range(1, len(letters) + 1):
            starts = range(max(0, end - 15), end)
            best.append(
                max((best[s][0] + self.standard.get(letters[s:end], -math.inf) - 2, s) for s in starts)
            )
        words, end = [], len(letters)
        while end:
            words.append(letters[best[end][1] : end])
            end = best[end][1]
        return words[::-1], best[-1][0]


@functools.cache
def lexicon() -> Lexicon:
    return Lexicon()
