"""A text's shape, which rules match patterns against: `text.translate(SHAPES)`.

It has `a` for a letter, `1` for a digit, `$` for a symbol that may stand for a letter, `~` for what has no
width, `w` for a character of an unspaced script, and `.` for the rest. Spaces and newlines stay.
"""

import unicodedata

from spe_edge.glyphs import glyph

_EDGE_SYMBOLS = "$@!|+*#%€£¢§¡"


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
