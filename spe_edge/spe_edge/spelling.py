"""How unlikely a spelling is for a word, and the keys under which near spellings meet."""

import functools
import math
import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from string import ascii_lowercase

from spe_edge import tables

RARE_EDIT = 9.5
_FIRST_LETTER = 1.5  # people who want to be understood keep the first letter
_SOUND_ALIKE = 6.0
_HOPELESS = 12.0
_SOUNDS = {
    "ph": "f", "gs": "ks", "ggs": "ks", "gz": "ks", "ggz": "ks", "gg": "k", "x": "ks", "ce": "se", "ci": "si",
    "c": "k", "q": "k", "z": "s", "y": "i", "ee": "i", "ea": "i", "oo": "u", "ew": "u", "wh": "h", "v": "u",
}  # fmt: skip
_SOUND = re.compile(r"gg?[sz]|gg\b|ph|c[ei]|e[eaw]|oo|wh(?=o)|(?<=[^aeiou\W])v(?![aeiou])|[xcqzy]")
_RUN = re.compile(r"(.)\1+")
_REPEAT = re.compile(r"(.)(?=\1)")
_VOWELS = str.maketrans("", "", "aeiou")
_KEY_ROWS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_KEYS = {
    key: (row, column + row / 2) for row, keys in enumerate(_KEY_ROWS) for column, key in enumerate(keys)
}

Edit = str  # "from>to"; "=" stands for a letter that is the same as its neighbour


def squeeze(word: str) -> str:
    return _REPEAT.sub("", word)


def sound(word: str) -> str:
    """A key that sound-alikes share: fuck, phuk and fuq."""
    return squeeze(_SOUND.sub(lambda letters: _SOUNDS[letters[0]], word))


def one_edit_away(word: str) -> list[str]:
    """With repeats, and the word itself: a set would cost more to build than it saves."""
    cuts = [(word[:index], word[index:]) for index in range(len(word) + 1)]
    near = [f"{left}{letter}{right}" for left, right in cuts for letter in ascii_lowercase]
    gaps = [(left, right[1:]) for left, right in cuts[:-1]]
    near += [f"{left}{letter}{right}" for left, right in gaps for letter in ascii_lowercase]
    near += [left + right for left, right in gaps]
    return near + [left + right[1] + right[0] + right[2:] for left, right in cuts[:-2]]


def within_reach(word: str, typed: str) -> bool:
    """A quick test that spares most chance neighbours the full alignment."""
    added = set(typed).difference(word)
    if not added:
        return True
    if len(added) == 1 and (
        len(word) > 6 or sum(map(str.__ne__, word, typed)) == 1 == len(word) - len(typed) + 1
    ):
        return True
    return typed.replace(min(added), "") == word or sound(word) == sound(typed)


def doublings(short: str) -> set[str]:
    """The word, and the word with up to three of its letters doubled."""
    found = [(short, 0)]
    for index in reversed(range(len(short))):
        if short[index] not in "ahijqwxy":
            found += [
                (word[: index + 1] + word[index:], n + 1)
                for word, n in found
                if n < (3 if len(short) < 10 else 2)
            ]
    return {word for word, _ in found}


class Neighbours:
    """Finds, in a few look-ups, the listed words that a spelling may stand for."""

    def __init__(self, words: Iterable[str]) -> None:
        listed = list(words)
        joined = "\n".join(listed)  # one pass of each pattern over all the words
        self._by_sound: dict[str, list[str]] = {}
        self._by_length: dict[int, list[tuple[str, str]]] = {}
        self._by_cut: dict[int, dict[str, tuple[str, ...]]] = {}
        for word, short, heard in zip(listed, squeeze(joined).split(), sound(joined).split(), strict=False):
            self._by_length.setdefault(len(short), []).append((short, word))
            for key in _sound_keys(heard):
                self._by_sound.setdefault(key, []).append(word)

    def of(self, spelling: str) -> set[str]:
        short = squeeze(spelling)
        found = {word for key in _sound_keys(sound(spelling)) for word in self._by_sound.get(key, ())}
        found.update(self._cuts_of_length(len(short)).get(short, ()))
        if shorter := _cuts(short):
            table = self._cuts_of_length(len(short) - 1)
            found.update([word for key in shorter if key in table for word in table[key]])
        return found

    def _cuts_of_length(self, length: int) -> dict[str, tuple[str, ...]]:
        """The words that have this length, or have it with one letter cut. Built on first use."""
        if length not in self._by_cut:
            table: dict[str, tuple[str, ...]] = {}
            keys = [
                (cut, word) for short, word in self._by_length.get(length + 1, ()) for cut in _cuts(short)
            ]
            for key, word in keys + self._by_length.get(length, []):
                table[key] = (*table.get(key, ()), word)
            self._by_cut[length] = table
        return self._by_cut[length]


def _sound_keys(heard: str) -> set[str]:
    return {heard, heard[0] + heard[1:].translate(_VOWELS)} if len(heard) > 3 else {heard}


def _cuts(short: str) -> list[str]:
    return [short[:index] + short[index + 1 :] for index in range(len(short))] if len(short) > 3 else []


@functools.cache
def _learned() -> dict[Edit, float]:
    return tables.load("spelling")


def cost(word: str, typed: str) -> float:
    """Minus the log-probability that someone who alters `word` writes `typed`."""
    if word == typed:
        return 0.0
    if squeeze(word) == squeeze(typed):
        return _repeating_cost(word, typed)
    total = align(word, typed, _learned())[0] + (_FIRST_LETTER if word[0] != typed[0] else 0.0)
    return _SOUND_ALIKE if total > _SOUND_ALIKE and sound(word) == sound(typed) else total


def _repeating_cost(word: str, typed: str) -> float:
    """A run of three is on purpose, so its length, and the other runs, cost little more."""
    runs = [
        (len(list(a)), len(list(b))) for (_, a), (_, b) in zip(groupby(word), groupby(typed), strict=False)
    ]
    costs = sorted(3.5 if has < needs else 2.0 if has > 2 else 3.5 for needs, has in runs if has != needs)
    lost = sum(has < needs for needs, has in runs)
    undoubled = any(needs == 1 and has > 2 for needs, has in runs)  # "shoooot" is "shoot" before "shot"
    return costs[0] + (len(costs) - 1) * (0.5 if costs[0] == 2.0 else 2.0) + lost + 0.8 * undoubled


def align(word: str, typed: str, costs: dict[Edit, float]) -> tuple[float, tuple[Edit, ...]]:
    """The cheapest edits that turn `word` into `typed`, and their cost."""
    first, shortest = 0, min(len(word), len(typed))
    while first < shortest and word[first] == typed[first]:
        first += 1
    last = 0
    while last < shortest - first and word[-1 - last] == typed[-1 - last]:
        last += 1
    rows, columns = len(word) - last, len(typed) - last
    for used, made, edit in _steps(word, typed, first, first, costs):
        if (first + used, first + made) == (
            rows,
            columns,
        ) and used * made < 2:  # most pairs differ by one letter
            return costs.get(edit, RARE_EDIT), (edit,)
    best: dict[tuple[int, int], tuple[float, tuple[Edit, ...]]] = {(first, first): (0.0, ())}
    for i in range(first, rows + 1):
        for j in range(first, columns + 1):
            so_far, edits = best.get((i, j), (math.inf, ()))
            if so_far > _HOPELESS:
                continue
            for used, made, edit in _steps(word, typed, i, j, costs):
                step = (so_far + costs.get(edit, RARE_EDIT), (*edits, edit)) if edit else (so_far, edits)
                if (known := best.get((i + used, j + made))) is None or step[0] < known[0]:
                    best[i + used, j + made] = step
    return best.get((rows, columns), (math.inf, ("?",)))


def _steps(
    word: str, typed: str, i: int, j: int, costs: dict[Edit, float]
) -> Iterator[tuple[int, int, Edit]]:
    a, b = word[i : i + 1], typed[j : j + 1]
    yield 1, 0, "=>" if i and a == word[i - 1] else f"{a}>"
    yield 0, 1, ">=" if j and b == typed[j - 1] else f">{b}"
    yield 1, 1, "" if a == b else f"{a}>{b}"
    pair, typed_pair = word[i : i + 2], typed[j : j + 2]
    if a and b and a != b and pair == typed_pair[::-1]:
        yield 2, 2, "swap"
    for source, target in ((pair, b), (a, typed_pair), (pair, typed_pair)):
        if len(source + target) > 2 and f"{source}>{target}" in costs:
            yield len(source), len(target), f"{source}>{target}"


def describe(word: str, typed: str) -> tuple[str, bool]:
    """The trick behind a misspelling, and whether a hand could have made it by accident or for emphasis."""
    if squeeze(word) == squeeze(typed) and len(typed) > len(word):
        runs = [len(run[0]) for run in _RUN.finditer(typed) if run[0] not in word]
        return "stretched" if max(runs, default=0) > 2 else "repeats", len(runs) < 2
    edits = align(word, typed, _learned())[1]
    if all(edit.endswith(">") for edit in edits):
        return "dropped_letters", len(edits) == 1
    if edits == ("swap",):
        return "swapped_letters", True
    if sound(word) != sound(typed):
        return "misspelling", True
    keys = [_KEYS.get(key, (9, 9)) for key in edits[0].split(">")]
    slipped = len(edits) == 1 and all(abs(a - b) <= 1 for a, b in zip(keys[0], keys[-1], strict=True))
    return "sound_alike", slipped
