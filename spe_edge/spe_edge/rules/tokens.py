"""Disguises inside one token: leetspeak, masks, misspellings and missing spaces."""

import math
import re
import unicodedata

from spe_edge.forms import forms
from spe_edge.lexicon import FILTERED, HEAVY
from spe_edge.reader import LONGEST_WORD, Reader, ranked
from spe_edge.rules import beyond_ascii
from spe_edge.suspect import Means, Reading, Suspect

# Numbers with units, model numbers, and the likes of i18n and M&Ms.
_MEASURE = re.compile(
    r"[A-Za-z]1\d[A-Za-z]|\d{2,}[A-Za-z]{1,2}|[A-Z]{1,2}\d{2,}|\d+(?:[kmgx]b?|s|st|nd|rd|th|[ap]m)"
    r"|[A-Z]{1,2}&[A-Z]{1,2}s?"
)
_SYMBOLS = re.compile(r"[\W_]+")
_JOINING_COST = 2.0
_LISTED_BONUS = 2.0


def suspect_in(reader: Reader, token: str, start: int, exact: bool = False) -> Suspect | None:
    lower = _lower(token)
    if lower in reader.lexicon.plain or reader.words.holds(lower):
        return None
    if (
        lower in reader.lexicon.foreign
        and (len(token) > 2 or token.isascii())
        and not _is_accented_abuse(reader, token)
    ):
        return None
    if not token.isascii():
        return beyond_ascii.suspect_in(reader, token, start, face_value(reader, token))
    if not token.isalpha() and (len(token) > 2 * LONGEST_WORD or _MEASURE.fullmatch(token)):
        return None
    as_typed, letters = face_value(reader, token), sum(map(str.isalpha, token))
    if letters == len(token):
        readings = ranked([*reader.read(token, to_beat=as_typed), *_joined(reader, lower)])
    elif not letters and any(map(str.isdigit, token)):
        return None
    else:
        readings = reader.read(token, exact or 2 * letters <= len(token), as_typed)
    if not readings or readings[0].score <= as_typed:
        return None
    return Suspect(start, start + len(token), token, readings, as_typed)


def face_value(reader: Reader, token: str) -> float:
    lower = _lower(token)
    if token.isalpha():
        return reader.lexicon.as_typed(lower)
    parts = [part for part in _SYMBOLS.split(lower) if part]
    apart = sum(reader.lexicon.as_typed(part) - 1 for part in parts) if len(parts) > 1 else -math.inf
    return max(reader.lexicon.as_typed(lower), apart)


def _lower(token: str) -> str:
    return unicodedata.normalize("NFC", token[: 4 * LONGEST_WORD]).lower().replace("’", "'")


def _is_accented_abuse(reader: Reader, token: str) -> bool:
    """A foreign spelling can pass a filter too: "imbécile" in an English sentence."""
    return not token.isascii() and reader.weight(forms(token)[0].letters) >= HEAVY


def _joined(reader: Reader, letters: str) -> list[Reading]:
    """Two words with no space between them."""
    plain, found = reader.lexicon.plain, []
    for cut in range(1, min(len(letters) - 1, 16)):
        left = letters[:cut]
        if (cut > 1 or left in "ai") and (left in plain or reader.weight(left)):
            right = letters[cut:]
            known = right in plain or reader.weight(right)
            if known and (reader.thorough or reader.weight(left) or reader.weight(right)):
                words = f"{left} {right}"
                # A slur is rare in running text, but seldom turns up inside an unknown word by chance.
                listed = any(len(w) > 3 and reader.weight(w) >= FILTERED for w in (left, right))
                cost = _JOINING_COST - _LISTED_BONUS * listed
                found.append(reader.reading(words, cost, ("joined",), Means.SLIP))
    return found
