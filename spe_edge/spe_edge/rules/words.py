"""Disguises inside one run of characters with no space: look-alikes, leetspeak, masks, misspellings."""

import math
import re
import unicodedata
from itertools import pairwise

from spe_edge.forms import forms
from spe_edge.glyphs import glyph, script
from spe_edge.lexicon import HEAVY
from spe_edge.reader import LONGEST_WORD, TRANSPARENT, Reader, ranked
from spe_edge.suspect import Means, Reading, Suspect

_EDGE_SYMBOLS = "$@!|+*#%€£¢§¡"
# A token's shape has `a` for a letter, `1` for a digit, `$` for a symbol that may stand for a letter,
# `~` for what has no width, `w` for a character of an unspaced script, and `.` for the rest.
_CORE = re.compile(r"(?:\$\.(?=[a1$]\.)){0,2}[a1w](?:.*[a1w])?~*+(?:(?:\.\$){2}|(?<=\.[a1])\.\$)?")
_PART = re.compile(r"\$*+[a1][a1$~]*+")
_ASCII_PART = re.compile(r"[A-Za-z0-9$@!|+*']+")
_POSSESSIVE = re.compile(r"(?<=\w\w)['’][sS]$")
# Numbers with units, model numbers, and the likes of i18n.
_MEASURE = re.compile(
    r"[A-Za-z]1\d[A-Za-z]|\d{2,}[A-Za-z]{1,2}|[A-Z]{1,2}\d{2,}|\d+(?:[kmgx]b?|s|st|nd|rd|th|[ap]m)"
)
_SYMBOLS = re.compile(r"[\W_]+")
_GREEK_TWINS = "αιουΑΒΕΗΙΚΜΝΟΡΤΥΧ"
_JOINING_COST = 2.0


class _Shapes(dict[int, str]):
    def __missing__(self, code: int) -> str:
        character = chr(code)
        letters, trick = glyph(character)
        if len(self) > 20_000:
            self.clear()
        if character.isspace():
            shape = "\n" if character == "\n" else " "
        elif character in _EDGE_SYMBOLS:
            shape = "$"
        elif trick == "leetspeak":
            shape = "1" if character.isdigit() else "."
        elif trick in ("invisible", "marks"):
            shape = "~"
        elif trick == "lookalike" and unicodedata.east_asian_width(character) == "W":
            shape = "w"
        else:
            shape = "." if trick == "symbol" or letters == ("'",) else "a"
        return self.setdefault(code, shape)


SHAPES = _Shapes()


def suspects(reader: Reader, chunk: str, start: int) -> list[Suspect]:
    """Read the chunk whole, and part by part, and keep whichever explains it better."""
    if chunk.isascii() and chunk.isalpha():
        return _found(_token(reader, chunk, start))
    shape = chunk.translate(SHAPES)
    if "a" not in shape and "w" not in shape and ("1" in shape or "$$$" not in shape):
        return []
    if "." in shape and chunk.isascii() and (plain := _between_punctuation(reader, chunk, start)) is not None:
        return plain
    whole = _with_edges(reader, chunk, shape, start)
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
        found = bare and _token(reader, chunk[bare.start() : bare.end()], start + bare.start())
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
    best, best_score = None, -math.inf
    for a in range(first, first - min(left, 2) - 1, -1):
        for b in range(last, last + min(right, 7) + 1):
            taken = chunk[a:first] + chunk[last:b]
            # A lone asterisk marks a footnote or a correction, and "!" ends a sentence.
            if (is_word and taken.strip("!#%") in ("", "*")) or "!!" in taken:
                continue
            if not (suspect := _token(reader, chunk[a:b], start + a, exact or (bool(taken) and is_word))):
                continue
            if taken and suspect.best.word == inner:
                continue
            if taken:
                suspect.as_typed = _face_value(reader, inner) - (3 if len(inner) > 1 else 6) * len(
                    taken.strip("!")
                )
            left_over = (chunk[first - left : a] + chunk[b : last + right]).strip("!(")
            if (score := suspect.best.score - 3 * len(left_over) - 2 * chunk[last:b].count("!")) > best_score:
                best, best_score = suspect, score
    return best


def _token(reader: Reader, token: str, start: int, exact: bool = False) -> Suspect | None:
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
        return _unicode(reader, token, start)
    if not token.isalpha() and (len(token) > 2 * LONGEST_WORD or _MEASURE.fullmatch(token)):
        return None
    as_typed, letters = _face_value(reader, token), sum(map(str.isalpha, token))
    if letters == len(token):
        readings = ranked([*reader.read(token, to_beat=as_typed), *_joined(reader, lower)])
    elif not letters and any(map(str.isdigit, token)):
        return None
    else:
        readings = reader.read(token, exact or 2 * letters <= len(token), as_typed)
    if not readings or readings[0].score <= as_typed:
        return None
    return Suspect(start, start + len(token), token, readings, as_typed)


def _lower(token: str) -> str:
    return unicodedata.normalize("NFC", token[: 4 * LONGEST_WORD]).lower().replace("’", "'")


def _is_accented_abuse(reader: Reader, token: str) -> bool:
    """A foreign spelling can pass a filter too: "imbécile" in an English sentence."""
    return not token.isascii() and reader.weight(forms(token)[0].letters) >= HEAVY


def _face_value(reader: Reader, token: str) -> float:
    lower = _lower(token)
    if token.isalpha():
        return reader.lexicon.as_typed(lower)
    parts = [part for part in _SYMBOLS.split(lower) if part]
    apart = sum(reader.lexicon.as_typed(part) - 1 for part in parts) if len(parts) > 1 else -math.inf
    return max(reader.lexicon.as_typed(lower), apart)


def _joined(reader: Reader, letters: str) -> list[Reading]:
    """Two words with no space between them."""
    plain, found = reader.lexicon.plain, []
    for cut in range(1, min(len(letters) - 1, 16)):
        left = letters[:cut]
        if (cut > 1 or left in "ai") and (left in plain or reader.weight(left)):
            right = letters[cut:]
            known = right in plain or reader.weight(right)
            if known and (reader.thorough or reader.weight(left) or reader.weight(right)):
                found.append(reader.reading(f"{left} {right}", _JOINING_COST, ("joined",), Means.SLIP))
    return found


def _unicode(reader: Reader, token: str, start: int) -> Suspect | None:
    """A token with characters beyond ASCII: another script, accents, styled letters or hidden characters."""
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
    if not readings:
        return None
    suspect = Suspect(start, start + len(token), token, readings, _face_value(reader, token))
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
