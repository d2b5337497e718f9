"""Build the scan's tables of look-alike letters and of spelling costs."""

import json
import math
import re
import sys
import unicodedata
from collections import Counter, defaultdict
from pathlib import Path
from string import ascii_lowercase
from typing import Any

import decancer_py
from confusable_homoglyphs.confusables import confusables_data

from scripts.data import parser, rows
from scripts.pairs import homoglyph_words
from scripts.perturb import human_spellings
from spe_edge import spelling, tables

_NAMED = re.compile(r"(?:LATIN|REGIONAL INDICATOR).* (?:LETTER|CAPITAL) (?:[A-Z]+ )*?([A-Z])(?: WITH .*)?")


def save(name: str, table: Any, folder: Path = tables.FOLDER) -> None:
    text = json.dumps(table, ensure_ascii=False, sort_keys=True, indent=0, separators=(",", ":"))
    (folder / f"{name}.json").write_text(text + "\n", encoding="utf-8")


def lookalikes(data: Path) -> dict[str, str]:
    """Each character's Latin letters, the likeliest first, by a weighted vote of five sources."""
    votes: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for character in map(chr, range(0x80, min(sys.maxunicode, 0x1FC00))):
        category = unicodedata.category(character)
        if category[0] not in "LSN" and category != "Po":
            continue
        if named := _NAMED.search(unicodedata.name(character, "")):
            votes[character][named[1].lower()] += 4
        for twin in confusables_data.get(character, ()):
            votes[character][twin["c"].lower().replace("l", "i" if character.isupper() else "l")] += 3
        if category[0] == "L":
            votes[character][str(decancer_py.parse(character))] += 2
    drawn = [r for r in rows(data, "forum/adword/train") if r["kind"] in ("dces", "ices", "legit_extended")]
    for pairs, weight, least in ((drawn, 1.5, 4), (homoglyph_words(data, "study"), 6, 1)):
        seen: dict[str, Counter[str]] = defaultdict(Counter)
        for row in (row for row in pairs if len(row["original"]) == len(row["perturbed"])):
            for letter, character in zip(row["original"].lower(), row["perturbed"], strict=False):
                if not character.isascii() and character.isalpha():
                    seen[character][letter] += 1
        for character, counts in seen.items():
            for letter, count in counts.items():
                votes[character][letter] += weight * math.sqrt(count / counts.total()) * (count >= least)
    table = {}
    for character, tally in votes.items():
        letters = [
            c
            for c in sorted(tally, key=lambda c: (-tally[c], c))
            if c in set(ascii_lowercase) and tally[c] >= 0.9
        ]
        if letters:
            table[character] = "".join(letters[:3])
    return table


def spelling_costs(data: Path) -> dict[str, float]:
    """How often each edit is made where it could be, by hard expectation-maximisation over word pairs."""
    made = [
        r for r in rows(data, "forum/adword/train") if r["kind"] in ("phonee", "zeroe_noise", "zeroe_typo")
    ]
    pairs = human_spellings(data) * 2 + [(r["original"].lower(), r["perturbed"].lower()) for r in made]
    pairs = [(a, b) for a, b in pairs if (a + b).isascii() and (a + b).isalpha() and abs(len(a) - len(b)) < 3]
    costs: dict[str, float] = {"=>": 5.0, ">=": 5.0}
    for _ in range(2):
        edits: Counter[str] = Counter()
        chances: Counter[str] = Counter()
        for word, typed in pairs:
            steps = spelling.align(word, typed, costs)[1]
            if 0 < len(steps) <= 2:
                edits.update(steps)
                bigrams = [word[i : i + 2] for i in range(len(word) - 1)]
                chances.update(
                    [*word, *bigrams, *[""] * len(word), *("=" for two in bigrams if two[0] == two[1])]
                )
                edits.update(_sound_edits(word, typed))
        chances["swap"] = chances[""]
        costs = {
            edit: -math.log(count / chances[edit.split(">")[0]])
            for edit, count in edits.items()
            if count >= 4
        }
        costs = {edit: round(cost, 1) for edit, cost in costs.items() if cost < spelling.RARE_EDIT}
    return costs


def _sound_edits(word: str, typed: str) -> list[str]:
    """Two letters for one, or one for two, when that is the pair's only difference: ph and f."""
    while word and typed and word[0] == typed[0]:
        word, typed = word[1:], typed[1:]
    while word and typed and word[-1] == typed[-1]:
        word, typed = word[:-1], typed[:-1]
    short = (len(word), len(typed)) in ((2, 1), (1, 2), (2, 2)) and not set(word) & set(typed)
    return [f"{word}>{typed}"] if short else []


def main() -> None:
    options = parser(__doc__).parse_args()
    save("lookalikes", lookalikes(options.data))
    save("spelling", spelling_costs(options.data))


if __name__ == "__main__":
    main()
