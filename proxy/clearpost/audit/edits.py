"""One-character edits to a word (Herel 4.4.2, Lin 4.1.2). Each gives one random result, or none."""

from random import Random
from string import ascii_lowercase

_LOOK_ALIKES = {
    **{"a": "@4", "b": "6d", "c": "(", "d": "b", "e": "3", "g": "9q", "i": "1!l", "l": "1i", "m": "n"},
    **{"n": "m", "o": "0", "p": "q", "q": "p", "s": "$5", "t": "7+", "u": "v", "v": "u", "z": "2"},
}
_KEYBOARD = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_KEYS = {
    key: (row, column + row / 2) for row, keys in enumerate(_KEYBOARD) for column, key in enumerate(keys)
}
_NEXT_KEYS = {
    key: "".join(other for other, (y, x) in _KEYS.items() if other != key and abs(y - row) + abs(x - at) < 2)
    for key, (row, at) in _KEYS.items()
}


def insert(word: str, dice: Random) -> list[str]:
    place = dice.randint(1, max(1, len(word) - 1))
    return [word[:place] + dice.choice(ascii_lowercase) + word[place:]]


def repeat(word: str, dice: Random) -> list[str]:
    place = dice.randrange(len(word))
    return [word[: place + 1] + word[place:]]


def delete(word: str, dice: Random) -> list[str]:
    place = dice.randrange(len(word))
    return [word[:place] + word[place + 1 :]] if len(word) > 1 else []


def swap(word: str, dice: Random) -> list[str]:
    places = [place for place in range(len(word) - 1) if word[place] != word[place + 1]]
    if not places:
        return []
    place = dice.choice(places)
    return [word[:place] + word[place + 1] + word[place] + word[place + 2 :]]


def look_alike(word: str, dice: Random) -> list[str]:
    return _substitute(word, dice, _LOOK_ALIKES)


def next_key(word: str, dice: Random) -> list[str]:
    return _substitute(word, dice, _NEXT_KEYS)


def _substitute(word: str, dice: Random, table: dict[str, str]) -> list[str]:
    places = [place for place, letter in enumerate(word) if letter.lower() in table]
    if not places:
        return []
    place = dice.choice(places)
    return [word[:place] + dice.choice(table[word[place].lower()]) + word[place + 1 :]]
