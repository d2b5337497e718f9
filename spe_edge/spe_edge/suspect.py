"""What the scan hands on: places that may be disguised, each with its readings."""

import enum
import math
from dataclasses import dataclass, replace
from typing import NamedTuple


class Means(enum.IntEnum):
    """How much the way of writing says by itself, whatever the word."""

    SLIP = 0  # could be an accident: a typo, a missing space
    STYLE = 1  # on purpose, and commonly honest: stretching, abbreviating
    DELIBERATE = 2  # on purpose: leetspeak, masks, spacing, styled letters
    EVASIVE = 3  # made to pass filters, though not always by the guilty: example[.]com
    DISHONEST = 4  # has no honest use: another script's letters inside an English word


class Reading(NamedTuple):
    """`score` is the word's log-frequency, less its spelling `cost`, plus a bonus for a likely target."""

    word: str
    cost: float
    score: float
    tricks: tuple[str, ...]
    means: Means


@dataclass(slots=True)
class Suspect:
    """`as_typed` is the score of taking the text at face value; minus infinity when that is no option."""

    start: int
    end: int
    text: str
    readings: list[Reading]  # the best first
    as_typed: float = -math.inf
    verbatim: bool = False  # the reading is already in its final case
    region: str = ""  # quote, code, link, mention or foreign, where a stricter standard holds
    englishness: float = 5.0  # of its sentence
    confidence: float = 1.0
    hides_harm: bool = False  # in the view of the chain's encoder

    @property
    def best(self) -> Reading:
        return self.readings[0]

    @property
    def certain(self) -> bool:
        return self.as_typed == -math.inf

    @property
    def margin(self) -> float:
        """How much better the best reading explains the text than its face value does."""
        return min(20.0, self.best.score - self.as_typed)

    def moved(self, distance: int) -> "Suspect":
        return replace(self, start=self.start + distance, end=self.end + distance)

    @property
    def share(self) -> float:
        """The best reading's probability among the readings."""
        return 1 / sum(math.exp(reading.score - self.best.score) for reading in self.readings)


def decoded(start: int, text: str, reading: str, trick: str, means: Means) -> Suspect:
    """A suspect with one reading, which follows from the text without any guessing."""
    return Suspect(
        start, start + len(text), text, [Reading(reading, 0.0, 0.0, (trick,), means)], verbatim=True
    )
