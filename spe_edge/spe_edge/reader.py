"""Proposes readings for one token: first what its characters stand for, then what that may misspell."""

import re
from collections.abc import Iterable

from spe_edge import spelling
from spe_edge.forms import Form, forms
from spe_edge.lexicon import HEAVY, Lexicon
from spe_edge.suspect import Means, Reading
from spe_edge.wordlists import WordLists

LONGEST_WORD = 32
THOROUGH_FROM = 0.2  # in a post whose harm score reaches this, any misspelt word may matter
# Tricks that leave no doubt about the letters, so that any known token can be their reading.
TRANSPARENT = frozenset({"diacritics", "flag_letters", "invisible", "lookalike", "marks", "styled"})
_TARGET_BONUS = 4.0  # weighty words are disguised far more often than their frequency would say
_WATCHED_FREQUENCY = -11.0
_LONG_RUN = re.compile(r"(.)\1{3,}")


class Reader:
    """`weighted` favours the default classifier's weighty words; `thorough` reads any misspelt word."""

    def __init__(self, lexicon: Lexicon, words: WordLists, weighted: bool, thorough: bool) -> None:
        self.lexicon = lexicon
        self.words = words
        self.weights = lexicon.weights if weighted else {}
        self.thorough = thorough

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

    def read(self, token: str, exact: bool = False) -> list[Reading]:
        """The token's likeliest readings, the best first. `exact` leaves misspellings out."""
        if token.isascii() and token.isalpha():
            form = Form(0.0, token.lower(), ())
            return self._spelt(form) if exact else self._misspelt(form)
        options = forms(token)
        found = [reading for form in options if form.tricks for reading in self._spelt(form)]
        if not exact and not any(r.word in self.lexicon.plain and "mask" not in r.tricks for r in found):
            found += [
                r for form in [f for f in options if "?" not in f.letters][:2] for r in self._misspelt(form)
            ]
        return ranked(found)

    def _spelt(self, form: Form) -> list[Reading]:
        cost, letters, tricks = form
        if "?" in letters:
            shown = len(letters) - letters.count("?")
            words = [*self.lexicon.matching(letters), *self.words.matching(letters)] if shown else []
        elif self.knows(letters) or (letters in self.lexicon.seen and TRANSPARENT.issuperset(tricks)):
            words = [letters]
        else:
            return []
        return [self.reading(word, cost, tricks, Means.DELIBERATE) for word in words]

    def _misspelt(self, form: Form) -> list[Reading]:
        typed = _LONG_RUN.sub(r"\1\1\1", form.letters)
        if not 2 <= len(typed) <= LONGEST_WORD or not (near := self._near(typed, bool(form.tricks))):
            return []
        costs = {word: spelling.cost(word, typed) for word in near}
        limit = {word: min(14, 2 * len(word) + 1.5) for word in near}
        found = [
            self.reading(w, form.cost + c, form.tricks, Means.SLIP) for w, c in costs.items() if c <= limit[w]
        ]
        named = [self._named(reading, typed) for reading in ranked(found)]
        if typed[::-1] in near and len(typed) > 3 and typed != typed[::-1]:
            named.append(
                self.reading(typed[::-1], form.cost + 8, (*form.tricks, "reversed"), Means.DELIBERATE)
            )
        return ranked(named)

    def _named(self, reading: Reading, typed: str) -> Reading:
        trick, excusable = spelling.describe(reading.word, typed)
        if reading.tricks or (trick == "stretched" and not excusable):
            means = Means.DELIBERATE
        elif trick == "stretched":
            means = Means.EMPHASIS
        else:
            # People misspell "hypocrite" honestly, but nobody writes "shyt" by mistake.
            knowing = not excusable and len(reading.word) <= 5 and self.weight(reading.word) >= HEAVY
            means = Means.DELIBERATE if knowing else Means.SLIP
        return reading._replace(tricks=(*reading.tricks, trick), means=means)

    def _near(self, typed: str, tricked: bool) -> set[str]:
        lexicon, short = self.lexicon, spelling.squeeze(typed)
        near = self.words.near(typed) | (lexicon.weighty.of(typed) if self.weights else set())
        near = {word for word in near if spelling.within_reach(word, typed)}
        if self.weight(typed[::-1]) >= HEAVY:
            near.add(typed[::-1])
        if near or self.thorough:
            # Innocent words compete too: "thier" is "their" before it is "thief".
            near |= lexicon.standard.keys() & spelling.one_edit_away(typed)
        if near or self.thorough or tricked or len(typed) - len(short) > 1:
            near.update(lexicon.by_squeeze.get(short, ()), lexicon.standard.keys() & {short})
        near.discard(typed)
        if len(near) <= 10:
            return near
        letters = set(typed)

        def promise(word: str) -> tuple[float, str]:
            return self.reading(
                word, 4 * len(letters - set(word)) + 2 * (word[0] != typed[0]), (), Means.SLIP
            ).score, word

        return set(sorted(near, key=promise)[-10:])


def ranked(readings: Iterable[Reading]) -> list[Reading]:
    """The best way to reach each word, for the few words that stand a chance."""
    best: dict[str, Reading] = {}
    for reading in sorted(readings, key=lambda reading: (-reading.score, reading.word)):
        best.setdefault(reading.word, reading)
    kept = list(best.values())[:6]
    return [reading for reading in kept if reading.score > kept[0].score - 8]
