"""CSV cells that a spreadsheet shows as text and never runs as a formula."""

import re

# Spreadsheets skip leading blanks, and East Asian ones accept the full-width signs. Apostrophes before a sign
# count too: a text that already looks guarded gets one more, so that `from_text` gives it back unchanged.
_FORMULA = re.compile(r"'*(?:[\t\r\n]|\s*[=+\-@＝＋－＠])")


def as_text(value: str) -> str:
    """The cell to write for `value`: with an apostrophe in front if a spreadsheet would run it."""
    return f"'{value}" if _FORMULA.match(value) else value


def from_text(cell: str) -> str:
    """The value that `as_text` was given."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell
