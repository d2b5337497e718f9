"""Finds the tokens in a run of characters with no space, where a symbol may be punctuation or a letter."""

import math
import re

from spe_edge.glyphs import glyph
from spe_edge.lexicon import HEAVY
from spe_edge.reader import Reader
from spe_edge.rules import tokens
from spe_edge.shapes import SHAPES
from spe_edge.suspect import Suspect

_CORE = re.compile(r"(?:\$\.(?=[a1$]\.)){0,2}[a1w](?:.*[a1w])?~*+(?:(?:\.\$){2}|(?<=\.[a1])\.\$)?")
_PART = re.compile(r"\$*+[a1][a1$~]*+")
_ASCII_PART = re.compile(r"[A-Za-z0-9$@!|+*']+")
_POSSESSIVE = re.compile(r"(?<=\w\w)['’][sS]$")


def suspects(reader: Reader, chunk: str, start: int) -> list[Suspect]:
    """Read the chunk whole, and part by part, and keep whichever explains it better."""
    if chunk.isascii() and chunk.isalpha():
        return _found(tokens.suspect_in(reader, chunk, start))
    shape = chunk.translate(SHAPES)
    if "a" not in shape and "w" not in shape and ("1" in shape or "$$$" not in shape):
        return []
    if "." in shape and chunk.isascii() and (plain := _between_punctuation(reader, chunk, start)) is not None:
        return plain
    # Chinese and Japanese put no space around a Latin word, so their characters are never its masks.
    unspaced = "w" in shape and any(
        kind == "w" and not glyph(c).letters for c, kind in zip(chunk, shape, strict=True)
    )
    whole = None if unspaced else _with_edges(reader, chunk, shape, start)
    if "." not in shape and "w" not in shape and (whole or "$" not in shape.strip("$")):
        return _found(whole)
    places = [part.span() for part in _PART.finditer(shape)]
    if len(places) == 1 and "$" in shape[slice(*places[0])].strip("$"):
        places = [] if whole else [part.span() for part in re.finditer("[a1][a1~]*", shape)]
    if len(places) == 1 and "w" not in shape:
        return _found(whole)
    parts = [s for a, b in places for s in _found(_with_edges(reader, chunk[a:b], shape[a:b], start + a))]
    if whole and whole.margin >= sum(max(0.0, part.margin) for part in parts):
        return [whole]
    return parts


def _between_punctuation(reader: Reader, chunk: str, start: int) -> list[Suspect] | None:
    """The suspects of a link, a path or a compound, whose punctuation is honest. None for any other chunk."""
    parts = _ASCII_PART.findall(chunk)
    if len(parts) < 2:
        return None
    is_link = "://" in chunk or (len(parts) > 3 and len("".join(parts)) > 3 * len(parts))
    lower = [part.lower() for part in parts]
    if not is_link and not all(
        len(part) > 1 and (part in reader.lexicon.plain or part.isdigit()) for part in lower
    ):
        return None
    if not is_link and reader.weight("".join(lower)):
        return None
    found = []
    for part in _ASCII_PART.finditer(chunk) if is_link else ():
        if part[0].lower() not in reader.lexicon.plain and not part[0].isdigit():
            # Links are full of clipped and run-together words, so only a trick counts there.
            exact = "://" in chunk or "/" in chunk
            if not (exact and (part[0].isalpha() or len(part[0]) > 12)):
                found += _found(
                    _with_edges(reader, part[0], part[0].translate(SHAPES), start + part.start(), exact)
                )
    return found


def _found(suspect: Suspect | None) -> list[Suspect]:
    return [suspect] if suspect else []


def _with_edges(reader: Reader, chunk: str, shape: str, start: int, exact: bool = False) -> Suspect | None:
    """Symbols at a word's edge may be punctuation or letters: `$h!t.`, `f***`, `!d!ot!`."""
    core = _CORE.search(shape)
    if not core:
        bare = re.search(r"\${3,5}", shape)  # @$$
        if bare and "*" in chunk:  # a mask needs a letter beside it
            return None
        found = bare and tokens.suspect_in(reader, chunk[bare.start() : bare.end()], start + bare.start())
        return found if found and reader.weight(found.best.word) >= HEAVY else None
    first, last = core.span()
    if possessive := _POSSESSIVE.search(chunk, first, last):
        last = possessive.start()
    left = first - len(shape[:first].rstrip("$"))
    right = len(shape) - last - len(shape[last:].lstrip("$"))
    if left and right and chunk[first - 1] == chunk[last] == "*":  # emphasis
        left = right = 0
    inner = chunk[first:last].lower()
    is_word = len(inner) > 1 and inner in reader.lexicon.plain
    if not is_word and first and chunk[first - 1] == "(" and ")" not in chunk:
        left = 1  # (ock
    if chunk[first - left : first] == "#" or (is_word and not chunk[first - left : first].strip("*")):
        left = 0  # a hashtag, or the start of emphasis
    best, best_score = None, -math.inf
    # A run of symbols after the word is taken in part only at its two ends: "a$$*" and "f*****!".
    lengths = [n for n in range(min(right, 7) + 1) if n < 3 or not chunk[last + n : last + right].strip("!")]
    for a in range(first, first - min(left, 2) - 1, -1):
        for b in (last + length for length in (lengths if a == first else lengths[: 3 - (first - a)])):
            taken = chunk[a:first] + chunk[last:b]
            # A lone asterisk marks a footnote or a correction, and "!" ends a sentence.
            if (is_word and taken.strip("!#%") in ("", "*")) or "!!" in taken:
                continue
            # Each misspelling search is costly, and one beside several symbols is far-fetched.
            as_spelt = exact or (bool(taken) and is_word) or len(taken) > (1 if left and right else 2)
            if not (suspect := tokens.suspect_in(reader, chunk[a:b], start + a, as_spelt)):
                continue
            if taken and suspect.best.word == inner:
                continue
            if taken:
                suspect.as_typed = tokens.face_value(reader, inner) - (3 if len(inner) > 1 else 6) * len(
                    taken.strip("!")
                )
            left_over = (chunk[first - left : a] + chunk[b : last + right]).strip("!(")
            if (score := suspect.best.score - 3 * len(left_over) - 2 * chunk[last:b].count("!")) > best_score:
                best, best_score = suspect, score
    return best
