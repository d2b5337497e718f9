"""Tokens with characters beyond ASCII: look-alikes, accents, styled letters and hidden characters."""

import math
import unicodedata
from itertools import pairwise

from spe_edge.forms import forms
from spe_edge.glyphs import glyph, script
from spe_edge.lexicon import HEAVY
from spe_edge.reader import LONGEST_WORD, TRANSPARENT, Reader, ranked
from spe_edge.suspect import Means, Reading, Suspect

_GREEK_TWINS = "αιοσυΑΒΕΗΙΚΜΝΟΡΤΥΧ"


def suspect_in(reader: Reader, token: str, start: int, as_typed: float) -> Suspect | None:
    visible = "".join(c for c in token if glyph(c).trick not in ("invisible", "marks"))
    if len(visible) > 2 * LONGEST_WORD or not any(
        glyph(c).trick not in ("leetspeak", "symbol") for c in visible
    ):
        return None
    borrowed = [c for c in visible if glyph(c).trick == "lookalike" and script(c) != "LATIN"]
    latin = sum(script(c) == "LATIN" for c in visible)
    if len(visible) < 2 or (borrowed and not latin and not all(glyph(c).letters for c in borrowed)):
        return None
    if len(visible) == 2 and any(script(c) == "GREEK" and c not in _GREEK_TWINS for c in borrowed):
        return None  # a unit or a quantity: μs, Δt
    # Walls of marks are thinned first, so that the work stays linear.
    thinned = _thinned(token)
    flags = any(glyph(c).trick == "flag_letters" for c in visible)
    whole_script = bool(borrowed) and not latin
    readings = reader.read(thinned, exact=whole_script or flags)
    if whole_script:
        readings = [
            r
            for r in readings
            if r.cost < 3
            and reader.lexicon.standard.get(r.word, -99) > (-13 if len(r.word) > 2 else -8)
            and len(r.word) > 1
        ]
    cheapest = forms(thinned)[0]
    transparent = TRANSPARENT.issuperset(cheapest.tricks) and "?" not in cheapest.letters
    if transparent and not whole_script and not flags:
        if "invisible" in cheapest.tricks and not readings:
            readings = _invisible_spaces(reader, token)
        if _is_conspicuous(cheapest.tricks, borrowed, latin, visible):
            # Even a word that we lack is better read in plain letters than left hidden.
            plain = reader.reading(cheapest.letters, cheapest.cost, cheapest.tricks, Means.DELIBERATE)
            # Unmasking is not spelling correction, unless the word behind it weighs.
            readings = ranked(
                [
                    plain,
                    *(
                        r
                        for r in readings
                        if TRANSPARENT.issuperset(r.tricks) or reader.weight(r.word) >= HEAVY
                    ),
                ]
            )
    elif borrowed and latin and (counted := _number_and_word(reader, token)):
        readings = counted
    if not readings:
        return None
    suspect = Suspect(start, start + len(token), token, readings, as_typed)
    sure = TRANSPARENT.issuperset(readings[0].tricks)
    if (sure and readings[0].tricks != ("diacritics",)) or (borrowed and latin > 2):
        suspect.as_typed = -math.inf
    mixed = (
        bool(borrowed) and latin > 0 and len(visible) > 2 and _passes_for_latin(borrowed, readings[0], reader)
    )
    hidden = sum(
        glyph(c).trick == "invisible" and c not in "\u00ad\ufe0f" for c in token.strip("\u200b\ufeff")
    )
    if suspect.certain and not flags and (mixed or (hidden > 1 and latin and " " not in readings[0].word)):
        suspect.readings = [reading._replace(means=Means.DISHONEST) for reading in readings]
    return suspect


def _thinned(token: str) -> str:
    kept, last_trick = [], ""
    for character in token:
        trick = glyph(character).trick
        if trick != last_trick or trick not in ("invisible", "marks"):
            kept.append(character)
        last_trick = trick
    return unicodedata.normalize("NFC", "".join(kept[: 6 * LONGEST_WORD]))


def _number_and_word(reader: Reader, token: str) -> list[Reading]:
    """In "3аm" only the letters are disguised."""
    word = token.lstrip("0123456789")
    number = token.removesuffix(word)
    found = reader.read(word, exact=True) if number and word.isalpha() and len(word) > 1 else []
    known = [reading for reading in found[:1] if reading.word in reader.lexicon.plain]
    is_leet = known and any(reader.weight(reading.word) for reading in reader.read(token, exact=True))
    return (
        []
        if is_leet or "GREEK" in map(script, word)
        else [reading._replace(word=number + reading.word) for reading in known]
    )


def _invisible_spaces(reader: Reader, token: str) -> list[Reading]:
    words = "".join(" " if glyph(c).trick == "invisible" else c for c in token.lower()).split()
    known = len(words) > 1 and all(map(reader.knows, words))
    return (
        [reader.reading(" ".join(words), -6.0 * len(words), ("invisible",), Means.DELIBERATE)]
        if known
        else []
    )


def _is_conspicuous(tricks: tuple[str, ...], borrowed: list[str], latin: int, visible: str) -> bool:
    """Whether the characters alone show that this is a Latin word in another dress."""
    if borrowed:
        # Science puts Greek at a word's edge (βcatenin, IFNγ), and Russian hangs endings on Latin names.
        switches = sum((a in borrowed) != (b in borrowed) for a, b in pairwise(visible))
        return switches > 1 or (latin >= len(borrowed) and all(script(c) == "CYRILLIC" for c in borrowed))
    return "invisible" in tricks or "marks" in tricks or ("styled" in tricks and len(visible) > 2)


def _passes_for_latin(borrowed: list[str], reading: Reading, reader: Reader) -> bool:
    """Greek letters are also symbols, so they must spell a real word before they count as evidence."""
    return reader.knows(reading.word) or all(script(c) != "GREEK" and glyph(c).letters for c in borrowed)
