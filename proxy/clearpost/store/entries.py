"""What may stand in a word list, and when two entries are the same."""

import re

from clearpost.store import EntryError, Kind
from spe_edge import WordLists

# An allowed form is a span's text, which can be a whole line of styled letters.
MAX_LENGTH: dict[Kind, int] = {"watched": 100, "allowed": 1000}
MAX_ENTRIES = 50_000

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
# Discourse can be set to read its words as regular expressions. Taken as letters they would never match.
_REGULAR_EXPRESSION = re.compile(r"\\[bdswBDSW]|\w\[\w+\]|\[\w+\][\w+]|\(\S*\|\S*\)|\(\?|^\^\w")


def tidy(kind: Kind, text: str) -> str:
    """The entry as it is stored. Raises EntryError."""
    # Odd blanks can be the very thing that an allowed form was flagged for.
    text = " ".join(text.split()) if kind == "watched" else text.strip(" ")
    if not 0 < len(text) <= MAX_LENGTH[kind]:
        raise EntryError(f"An entry of the {kind} list must have 1 to {MAX_LENGTH[kind]} characters.")
    if _UNSTORABLE.search(text):
        raise EntryError("An entry cannot hold a null character or half of a surrogate pair.")
    if kind == "watched":
        if _REGULAR_EXPRESSION.search(text):
            raise EntryError("A watched word cannot be a regular expression. Only the wildcard * works.")
        try:
            WordLists(watched=[text])
        except ValueError:
            raise EntryError("A watched word needs a letter or a digit.") from None
    return text


def identity(kind: Kind, text: str) -> str:
    """Watched words match in any letter case, allowed forms exactly."""
    return text.casefold() if kind == "watched" else text
