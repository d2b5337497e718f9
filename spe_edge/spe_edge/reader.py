"""Proposes readings for one token: first what its characters stand for, then what that may misspell."""

import math
import re

from spe_edge import spelling
from spe_edge.forms import Form, forms
from spe_edge.lexicon import HEAVY, Lexicon
from spe_edge.suspect import Means, Reading
from spe_edge.wordlists import WordLists

LONGEST_WORD = 32
THOROUGH_FROM = 0.15  # in a post whose harm score reaches this, any misspelt word may matter
# Tricks that leave no doubt about the letters, so that any known token can be their reading.
TRANSPARENT = frozenset({"diacritics", "flag_letters", "invisible", "lookalike", "marks", "styled"})
_TARGET_BONUS = 4.0  # weighty words are disguised far more often than their frequency would say
_WATCHED_FREQUENCY = -11.0
_LEAST_COST = 2.0  # of any misspelling
_CONTENDING = 7.0  # context cannot make up for a wider gap between two readings
_MOST_ALIGNED = 20
_MOST_STACKED = 500  # searches in a post for any word that is both disguised by a trick and misspelt
_LONG_RUN = re.compile(r"(.)\1{3,}")


class Reader:
    """Reads one post. `weighted` favours the default classifier's words; `thorough` reads any misspelling."""

    def __init__(self, lexicon: Lexicon, words: WordLists, weighted: bool, thorough: bool) -> None:
        self.lexicon = lexicon
        self.words = words
        self.weights = lexicon.weights if weighted else {}
        self.thorough = thorough
        self._stacked = 0

    def weight(self, reading: str) -> float:
        """The weight of the reading's heaviest word. A watched word has the full weight of 1."""
        if " " in reading:
            return max(map(self.weight, reading.split()), default=0.0)
        return 1.0 if self.words.holds(reading) else self.weights.get(reading, 0.0)

    def knows(self, word: str) -> bool:
        return word in self.lexicon.standard or self.words.holds(word)

    def reading(self, words: str, cost: float, tricks: tuple[str, ...], means: Means) -> Reading:
        frequency = sum(
            max(self.lexicon.as_typed(word), _WATCHED_FREQUENCY if self.words.holds(word) else -99)
            for word in words.split()
        )
        return Reading(words, cost, frequency - cost + _TARGET_BONUS * self.weight(words), tricks, means)

    def read(self, token: str, exact: bool = False, to_beat: float = -math.inf) -> list[Reading]:
        """The token's likeliest readings, the best first. `exact` leaves misspellings out.

        The search for misspellings ends early when none can reach the score `to_beat`.
        """
        if token.isascii() and token.isalpha():
            form = Form(0.0, token.lower(), ())
            return self._spelt(form) if exact else self._misspelt(form, to_beat)
        options = forms(token)
        found = [reading for form in options if form.tricks for reading in self._spelt(form)]
        if not exact and not any(r.word in self.lexicon.plain and "mask" not in r.tricks for r in found):
            # One hyphen or full stop is punctuation, and no licence to respell what is around it.
            lone = sum(not character.isalnum() for character in token) < 2
            unmasked = [
                f for f in options if "?" not in f.letters and not (lone and "separators" in f.tricks)
            ]
            found += [reading for form in unmasked[:2] for reading in self._misspelt(form, to_beat)]
        return ranked(found)

    def _spelt(self, form: Form) -> list[Reading]:
        cost, letters, tricks = form
        if "?" in letters:
            shown = len(letters) - letters.count("?")
            words = [*self.lexicon.matching(letters), *self.words.matching(letters)] if shown else []
        elif self.knows(letters) or (
            tricks and letters in self.lexicon.seen and TRANSPARENT.issuperset(tricks)
        ):
            words = [letters]
        else:
            return []
        return [self.reading(word, cost, tricks, Means.DELIBERATE) for word in words]

    def _misspelt(self, form: Form, to_beat: float) -> list[Reading]:
        typed = form.letters
        short = spelling.squeeze(typed)
        if stretched := len(typed) - len(short) > 1:
            typed = _LONG_RUN.sub(r"\1\1\1", typed)
        if not 2 <= len(typed) <= LONGEST_WORD or "?" in typed:
            return []
        lexicon = self.lexicon
        targets = self.words.near(typed) | (lexicon.weighty.of(typed) if self.weights else set())
        near = {word for word in targets if spelling.within_reach(word, typed)}
        found = self._costed(near, form, typed, to_beat) if near else []
        others: set[str] = set()
        if form.tricks:
            self._stacked += 1
        # Junk can fill a post with tricks. Past a budget, only a word that matters is sought behind both.
        thorough = self.thorough and (not form.tricks or self._stacked <= _MOST_STACKED)
        if found or thorough:
            # Innocent words compete too: "thier" is "their" before it is "thief".
            others = lexicon.standard.keys() & spelling.one_edit_away(typed)
        if found or thorough or stretched or form.tricks:
            others |= lexicon.standard.keys() & spelling.doublings(short)
            others.difference_update(reading.word for reading in found)
            found += self._costed(others, form, typed, found[0].score - _CONTENDING if found else to_beat)
        named = [self._named(reading, typed) for reading in ranked(found)]
        if len(typed) > 3 and typed != (backwards := typed[::-1]) and self.weight(backwards) >= HEAVY:
            named.append(self.reading(backwards, form.cost + 8, (*form.tricks, "reversed"), Means.STYLE))
        return ranked(named)

    def _costed(self, words: set[str], form: Form, typed: str, to_beat: float) -> list[Reading]:
        """Align the words with the spelling, the likeliest first, while one can still come near the best."""
        found: list[Reading] = []
        words.discard(typed)
        hopes = sorted((self.reading(word, form.cost, form.tricks, Means.SLIP) for word in words), key=_rank)
        for hope in hopes[:_MOST_ALIGNED]:
            if hope.score - _LEAST_COST < to_beat:
                break
            cost = spelling.cost(hope.word, typed)
            if cost <= min(14, 2 * len(hope.word) + 1.5) and hope.score - cost > to_beat:
                found.append(hope._replace(cost=hope.cost + cost, score=hope.score - cost))
                to_beat = max(to_beat, hope.score - cost - _CONTENDING)
        return sorted(found, key=_rank)

    def _named(self, reading: Reading, typed: str) -> Reading:
        trick, excusable = spelling.describe(reading.word, typed)
        if reading.tricks or (trick == "stretched" and not excusable):
            means = Means.DELIBERATE
        elif trick == "stretched":
            means = Means.STYLE
        else:
            # People misspell "hypocrite" honestly, but nobody writes "shyt" by mistake.
            knowing = not excusable and len(reading.word) <= 5 and self.weight(reading.word) >= HEAVY
            means = (
                Means.SLIP if not knowing else Means.STYLE if trick == "dropped_letters" else Means.DELIBERATE
            )
        return reading._replace(tricks=(*reading.tricks, trick), means=means)


def _rank(reading: Reading) -> tuple[float, str]:
    return -reading.score, reading.word


def ranked(readings: list[Reading]) -> list[Reading]:
    """The best way to reach each word, for the few words that stand a chance."""
    if len(readings) < 2:
        return readings
    best: dict[str, Reading] = {}
    for reading in sorted(readings, key=_rank):
        best.setdefault(reading.word, reading)
    kept = list(best.values())[:6]
    return [reading for reading in kept if reading.score > kept[0].score - _CONTENDING]
