"""What every file format's reader yields, and how a column is found by its name."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field

from clearpost.files import FileError

NOT_UTF8 = "this is not UTF-8 text. Save the file as UTF-8 (in Excel: CSV UTF-8)"
_UNDECODED = re.compile("[\udc80-\udcff]")  # what errors="surrogateescape" leaves


@dataclass(frozen=True, slots=True)
class Post:
    """A row's text, and its other wanted columns. `line` is where the row starts, counted from 1."""

    line: int
    text: str
    columns: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class BadRow:
    line: int
    error: str


@dataclass(frozen=True)
class Column:
    """A wanted column. `usual` are the names it goes by; `option` is how a user names another."""

    role: str
    usual: Sequence[str]
    option: str
    required: bool = True

    def named(self, name: str | None) -> "Column":
        return self if name is None else Column(self.role, [name], self.option)

    def matches(self, names: Iterable[str]) -> list[str]:
        """The first usual name is the plainest, and wins over the others."""
        keys = [_key(name) for name in self.usual]
        found = [name for name in names if _key(name) in keys]
        return [name for name in found if _key(name) == keys[0]] or found

    def find(self, names: Collection[str]) -> str | None:
        found = self.matches(names)
        if len(found) == 1:
            return found[0]
        if not self.required:
            return None
        if found:
            raise FileError(
                f"more than one column could be the {self.role}: {_listed(found)}. "
                f"Name one with {self.option}, or rename the others."
            )
        raise FileError(
            f'there is no {self.role} column: none is called "{self.usual[0]}". '
            f"The columns are {_listed(names)}. Name one with {self.option}."
        )


def undecoded(text: str) -> bool:
    return not text.isascii() and _UNDECODED.search(text) is not None


def _key(name: str) -> str:
    """The same for `comment_text`, `Comment Text` and `commentText`."""
    return re.sub(r"[\s_-]", "", name).casefold()


def _listed(names: Iterable[str]) -> str:
    return ", ".join([f'"{name.strip()[:40]}"' for name in names if name.strip()][:30]) or "unnamed"
