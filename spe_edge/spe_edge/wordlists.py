"""A community's own words: those that it watches, and the spellings that it allows."""

import re
from collections.abc import Iterable

from spe_edge.spelling import Neighbours

_TOKEN = re.compile(r"\w+|\S")
_PATTERN_TOKEN = re.compile(r"[\w*]+|\S")
_KEY = 5


class WordLists:
    """Watched entries are whole words or phrases, in any case; `*` stands for any letters within a word.

    Allowed entries are exact forms, as they stand in a span's `text`.
    """

    def __init__(self, watched: Iterable[str] = (), allowed: Iterable[str] = ()) -> None:
        self._allowed = frozenset(_entries(allowed))
        # Each entry is filed under its longest word, so that a long list costs no more than a short one.
        self._filed: dict[str, list[tuple[str, list[str], int]]] = {}
        self._literal: set[str] = set()
        # Patterns, by the first letters of their longest stem, and by whether a word must begin with that.
        self._leading: dict[str, set[str]] = {}
        self._inner: dict[str, set[str]] = {}
        for entry in _entries(watched):
            if not any(character.isalnum() for character in entry):
                raise ValueError(f"The watched word {entry!r} has no letter or digit.")
            parts = _PATTERN_TOKEN.findall(entry.casefold())
            anchor = max(parts, key=lambda part: sum(map(str.isalnum, part)))
            self._filed.setdefault(anchor, []).append((entry, parts, parts.index(anchor)))
            for part in parts:
                if "*" not in part:
                    self._literal.add(part)
                elif stem := max(part.split("*"), key=len):
                    table = self._leading if part.startswith(stem) else self._inner
                    table.setdefault(stem[:_KEY], set()).add(part)
        self._leading_sizes, self._inner_sizes = set(map(len, self._leading)), set(map(len, self._inner))
        stems = {
            part.strip("*") for parts in (*self._leading.values(), *self._inner.values()) for part in parts
        }
        spelt = sorted(word for word in self._literal | stems if word.isalpha())
        self.spelt = frozenset(spelt)  # the entries' words, without their wildcards
        self._neighbours = Neighbours(word for word in spelt if len(word) > 2)
        self._by_length: dict[int, str] = {}
        for word in spelt:
            self._by_length[len(word)] = f"{self._by_length.get(len(word), '')} {word}"

    def allows(self, form: str) -> bool:
        return form in self._allowed

    def holds(self, word: str) -> bool:
        """Whether a lower-case word is watched, alone or as part of a phrase."""
        return word in self._literal or (bool(self._filed) and bool(self._patterns(word)))

    def near(self, spelling: str) -> set[str]:
        return self._neighbours.of(spelling) if self._filed else set()

    def matching(self, masked: str) -> list[str]:
        """The watched words that fit a pattern in which `?` is any letter."""
        if len(masked) not in self._by_length:
            return []
        return re.findall(" (" + re.escape(masked).replace(r"\?", r"\w") + ")", self._by_length[len(masked)])[
            :8
        ]

    def find(self, text: str) -> list[tuple[str, int, int]]:
        """Each watched entry that the text holds, with its offsets."""
        if not self._filed:
            return []
        words = list(map(str.casefold, _TOKEN.findall(text)))
        keys = {
            word: patterns for word in set(words) if (patterns := self._patterns(word)) or word in self._filed
        }
        if not keys:
            return []
        tokens = list(_TOKEN.finditer(text))
        found = []
        for index, word in enumerate(words):
            for key in (word, *keys[word]) if word in keys else ():
                for entry, parts, anchor in self._filed.get(key, ()):
                    first, last = index - anchor, index - anchor + len(parts)
                    if first >= 0 and last <= len(words) and all(map(_fits, parts, words[first:last])):
                        found.append((entry, tokens[first].start(), tokens[last - 1].end()))
        return found

    def _patterns(self, word: str) -> list[str]:
        near: list[str] = []
        for size in self._leading_sizes:
            near += self._leading.get(word[:size], ())
        for size in self._inner_sizes:
            for start in range(len(word) - size + 1):
                near += self._inner.get(word[start : start + size], ())
        return sorted(part for part in set(near) if _fits(part, word)) if near else near


def _entries(entries: Iterable[str]) -> list[str]:
    listed = list(entries)
    if isinstance(entries, str) or not all(isinstance(entry, str) for entry in listed):
        raise TypeError("Watched and allowed words must be given as a list of strings.")
    return listed


def _fits(pattern: str, word: str) -> bool:
    if "*" not in pattern:
        return pattern == word
    head, *middle, tail = pattern.split("*")
    if not (word.startswith(head) and word.endswith(tail)):
        return False
    position = len(head)
    for piece in middle:
        if (position := word.find(piece, position)) < 0:
            return False
        position += len(piece)
    return position <= len(word) - len(tail)


NO_WORDS = WordLists()
