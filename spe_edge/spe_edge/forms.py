"""The plain letters that a token's characters may stand for."""

import re
from collections.abc import Iterator
from itertools import islice, product
from typing import NamedTuple

from spe_edge.glyphs import Glyph, glyph


class Form(NamedTuple):
    """`letters` has a `?` for each masked letter."""

    cost: float
    letters: str
    tricks: tuple[str, ...]


_TRICK_COSTS = {"diacritics": 1.0, "leetspeak": 2.5, "mask": 3.0, "separators": 4.0}
_DRAWN = {
    "|<": "k",
    "()": "0",
    "[]": "0",
    "/\\": "4",
    "\\/": "v",
    "|-|": "h",
    "|_|": "u",
    "><": "x",
    "|)": "d",
}
_DRAWN_LETTER = re.compile("|".join(map(re.escape, _DRAWN)))
_NEVER_A_MASK = '.,:;/\\"()[]{}<>|+=`… '
_DROPPED, _MASKED = Glyph(("",), "separators"), Glyph(("?",), "mask")
_MOST_CHOICES = 48


def forms(token: str) -> list[Form]:
    """The cheapest first."""
    found = {form for glyphs, tricks in _treatments(token) for form in _choices(glyphs, tricks)}
    return sorted(found)


def _treatments(token: str) -> Iterator[tuple[list[Glyph], set[str]]]:
    """A symbol may be a letter, a mask or a separator. One token is taken to use its symbols in one way."""
    glyphs = [glyph(character) for character in token]
    pairs = list(zip(token, glyphs, strict=True))
    yield [g if g.letters else _MASKED if g.trick == "lookalike" else _DROPPED for g in glyphs], set()
    hidden = [_DROPPED if c in _NEVER_A_MASK else _MASKED for c in token]
    if any(not g.letters for g in glyphs):
        yield [g if g.letters else mask for g, mask in zip(glyphs, hidden, strict=True)], set()
    symbols = [not g.letters or (g.trick == "leetspeak" and not c.isdigit()) for c, g in pairs]
    if any(symbol and g.letters for symbol, g in zip(symbols, glyphs, strict=True)):
        yield [mask if symbol else g for g, symbol, mask in zip(glyphs, symbols, hidden, strict=True)], set()
        yield [_DROPPED if symbol else g for g, symbol in zip(glyphs, symbols, strict=True)], set()
    if len(token) > 4 and sum(map(str.isdigit, token)) == 1 and not token[-1].isdigit():
        yield [_MASKED if c.isdigit() else g if g.letters else _DROPPED for c, g in pairs], {"leetspeak"}
    if _DRAWN_LETTER.search(token):
        redrawn = _DRAWN_LETTER.sub(lambda drawing: _DRAWN[drawing[0]], token)
        yield [g if g.letters else _DROPPED for g in map(glyph, redrawn)], {"leetspeak"}


def _choices(glyphs: list[Glyph], tricks: set[str]) -> Iterator[Form]:
    tricks = tricks | {g.trick for g in glyphs if g.trick}
    cost = sum(_TRICK_COSTS.get(trick, 0.0) for trick in tricks) + 0.7 * glyphs.count(_MASKED)
    named = tuple(sorted(tricks))
    # A character that recurs is taken for the same letter throughout, unless there are few to choose.
    open_ = [index for index, g in enumerate(glyphs) if len(g.letters) > 1]
    if not open_:
        yield Form(cost, "".join([g.letters[0] for g in glyphs]), named)
        return
    keys = {index: index if len(open_) < 4 else glyphs[index] for index in open_}
    choices = {key: range(len(glyphs[index].letters)) for index, key in keys.items()}
    letters = [g.letters[0] for g in glyphs]
    for ranks in sorted(islice(product(*choices.values()), 8 * _MOST_CHOICES), key=sum)[:_MOST_CHOICES]:
        rank_of = dict(zip(choices, ranks, strict=True))
        for index, key in keys.items():
            letters[index] = glyphs[index].letters[rank_of[key]]
        yield Form(cost + 1.2 * sum(ranks), "".join(letters), named)
