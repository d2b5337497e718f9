"""Cuts a post into sentences, and judges whether one is English."""

import re
import unicodedata

from spe_edge.glyphs import script
from spe_edge.lexicon import Lexicon

_BREAK = re.compile(r"(?<=[.!?…؟।])(?<!\b\w\.)[\"'”’)]*+\s++|(?<=[。！？])|\n\s*+")
_NOT_WORDS = re.compile(r"(?<!\S)(?:https?:|www\.|[@#/])\S*+")
_WORD = re.compile(r"[^\W\d_]++(?:['’][a-z]{1,2}\b)?")
_WALL = re.compile(r"[^\w\s]{30,}")  # normalizing takes quadratic time on a run of marks
_FOREIGN = -2.5


def sentences(text: str) -> list[tuple[int, int]]:
    """The start and end of each sentence. Each runs up to the next, so together they cover the text."""
    ends = [found.end() for found in _BREAK.finditer(text) if found.end() < len(text)]
    return list(zip([0, *ends], [*ends, len(text)], strict=True))


def englishness(lexicon: Lexicon, sentence: str) -> float:
    """Positive for English and negative for another language; near 0 when the words do not tell."""
    total, run, longest = 0.0, 0, 0
    composed = sentence if sentence.isascii() else unicodedata.normalize("NFC", _WALL.sub(" ", sentence))
    for word in _WORD.findall(_NOT_WORDS.sub(" ", composed).lower().replace("’", "'")):
        evidence = _evidence(lexicon, word)
        run = run + 1 if evidence > 0 and len(word) > 1 else run if word in ("a", "i") else 0
        total, longest = total + evidence, max(longest, run)
    # Foreign padding does not make an English clause unreadable.
    return max(total, 1.0) if longest > 3 else total


def is_foreign(evidence: float) -> bool:
    return evidence <= _FOREIGN


def _evidence(lexicon: Lexicon, word: str) -> float:
    if (odds := lexicon.foreign.get(word)) is not None:
        return -odds
    if word in lexicon.plain:
        return 0.0 if len(word) < 2 else 1.5 if len(word) > 2 and lexicon.standard[word] > -11 else 0.5
    if word in lexicon.seen:
        return 0.0
    if word.isascii():
        return -1.0
    if unicodedata.east_asian_width(word[-1]) == "W":  # unspaced: about two characters make a word
        return -2.5 * (len(word) // 2 + 1)
    if len(word) < 5 and {"GREEK", "LATIN"} <= set(map(script, word)):  # a unit: µm, kΩ
        return 0.0
    return 0.0 if len(word) == 1 else -2.0 if script(word[0]) == "LATIN" else -2.5
