"""What one character may stand for."""

import functools
import unicodedata
from typing import NamedTuple

from spe_edge import tables


class Glyph(NamedTuple):
    """`letters` are the likeliest first. `trick` is empty for a plain letter."""

    letters: tuple[str, ...]
    trick: str


LEET = {
    "0": "o", "1": "il", "2": "z", "3": "e", "4": "a", "5": "s", "6": "gb", "7": "t", "8": "b", "9": "g",
    "@": "ao", "$": "s", "!": "il", "|": "il", "+": "t", "(": "c", "<": "c", "[": "c", "{": "c",
    "€": "e", "£": "le", "¢": "c", "§": "s", "¡": "i", "¥": "y", "©": "c", "®": "r", "†": "t", "×": "x",
}  # fmt: skip
# Blank, though Unicode files them as letters, symbols or marks.
_BLANKS = "\u034f\u115f\u1160\u17b4\u17b5\u2800\u3164\uffa0"
_FANCY = ("MATHEMATICAL", "CIRCLED", "SQUARED", "PARENTHESIZED", "SMALL CAPITAL", "DOUBLE-STRUCK", "EMOJI")


@functools.cache
def _lookalikes() -> dict[str, str]:
    return tables.load("lookalikes")


@functools.lru_cache(maxsize=8192)
def glyph(character: str) -> Glyph:
    if character.isascii() and (character.isalpha() or character == "'"):
        return Glyph((character.lower(),), "")
    if character == "’":
        return Glyph(("'",), "")
    if character in LEET:
        return Glyph(tuple(LEET[character]), "leetspeak")
    category, name = unicodedata.category(character), unicodedata.name(character, "")
    if category in ("Cf", "Cc") or character in _BLANKS or "VARIATION SELECTOR" in name:
        return Glyph(("",), "invisible")
    if category[0] == "M":
        return Glyph(("",), "marks")
    if plain := _decomposed(character, category):
        return plain
    letters = tuple(_lookalikes().get(character, ""))
    if letters and name.startswith("REGIONAL"):
        return Glyph(letters, "flag_letters")
    if letters and any(style in name for style in _FANCY):
        return Glyph(letters, "styled")
    if letters and name.startswith("LATIN") and (" WITH " in name or character in "ßðÐþÞıæÆœŒ"):
        return Glyph(letters, "diacritics")
    return Glyph(letters, "lookalike" if letters or category[0] == "L" else "symbol")


def _decomposed(character: str, category: str) -> Glyph | None:
    """An accented or styled form of a Latin letter or a digit, by Unicode's own decomposition."""
    parts = unicodedata.normalize("NFKD", character)
    base = "".join(part for part in parts if not unicodedata.combining(part)).strip("()").lower()
    if not (base.isascii() and base.isalnum()) or len(base) > 3 or character in "™℠№":
        return None
    if base.isdigit():
        # Superscripts and subscripts are footnotes and formulas.
        return Glyph(tuple(LEET[base]), "leetspeak") if category == "Nd" else None
    others = tuple(letter for letter in _lookalikes().get(character, "") if letter != base)
    return Glyph(
        (base, *others), "diacritics" if unicodedata.normalize("NFD", character) != character else "styled"
    )


@functools.lru_cache(maxsize=8192)
def script(character: str) -> str:
    """The writing system of a letter, such as LATIN or CYRILLIC."""
    first = unicodedata.name(character, "UNKNOWN").partition(" ")[0]
    return "GREEK" if first in ("MICRO", "OHM") else first  # Greek letters under the names of units


def in_case_of(typed: str, word: str) -> str:
    """The word in capitals, or with a first capital, if that is how it was typed."""
    cased = [character for character in typed if character.isupper() or character.islower()]
    if len(cased) > 1 and all(character.isupper() for character in cased):
        return word.upper()
    return word[:1].upper() + word[1:] if typed[:1].isupper() else word
