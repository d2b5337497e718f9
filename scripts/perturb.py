"""Disguises and word swaps made on purpose, to train and calibrate the detector."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from clearpost.audit.vectors import WordVectors
from scripts import corpus
from scripts.data import rows
from spe_edge.lexicon import lexicon
from spe_edge.spelling import one_edit_away

WORD = re.compile(r"(?<![\w'’@#/.-])[A-Za-z]{3,}(?![\w'’/-]|\.\w)")
FAMILIES = ["human"] * 4 + ["drop"] * 3 + ["swap", "vowels", "repeat"] * 2
FAMILIES += ["insert", "replace", "leet", "mask", "split", "spaced", "join"]
HELD_OUT = ["accent", "reversed", "sound", "spaced_leet", "stacked"]  # the encoder never sees these
_LEET = {"a": "4@", "e": "3", "i": "1!", "o": "0", "s": "5$", "t": "7", "l": "1", "g": "9", "b": "8"}
_ACCENTS = {"a": "á à ä å", "e": "é è ë ê", "i": "í ì ï î", "o": "ó ö ø ô", "u": "ú ü û", "y": "ý", "c": "ç"}
_SOUNDS = {
    "ck": "k c q kk",
    "f": "ph",
    "i": "y ee",
    "ss?": "z zz",
    "x": "cks ks gs",
    "c(?=[aou])": "k",
    "u": "oo v",
    "y$": "i ie ee",
    "er$": "a ah ur",
    "ea": "e ee",
    "oo": "u ew",
}
_LETTERS = "abcdefghijklmnopqrstuvwxyz"


@dataclass(frozen=True)
class Edit:
    """`start` and `end` are offsets in the perturbed text."""

    start: int
    end: int
    original: str
    family: str


def human_spellings(data: Path, split: str = "train") -> list[tuple[str, str]]:
    """Ad-Word's (word, spelling) pairs that people wrote, less those that differ only in case."""
    found = rows(data, f"forum/adword/{split}")
    pairs = {(r["original"].lower(), r["perturbed"].lower()) for r in found if r["kind"].startswith("anthro")}
    return sorted((word, spelling) for word, spelling in pairs if word != spelling)


def synonyms(data: Path) -> dict[str, list[str]]:
    return {row["word"]: row["neighbors"] for row in rows(data, "papers/synonyms/counter_fitted_neighbors")}


def harm_shares(data: Path) -> dict[str, float]:
    """For each word, the share of harmful posts among the training posts that hold it."""
    seen: Counter[str] = Counter()
    harmful: Counter[str] = Counter()
    for text, label in corpus.toxicity_examples(data, "train") + corpus.spam_examples(data, "train"):
        words = set(WORD.findall(text.lower()))
        seen.update(words)
        harmful.update(words if label else ())
    return {word: (harmful[word] + 1) / (count + 3) for word, count in seen.items()}


class Perturber:
    def __init__(self, data: Path, rng: random.Random, split: str = "train") -> None:
        self._rng = rng
        self._shares = harm_shares(data)
        self._synonyms = synonyms(data)
        self._vectors = WordVectors.shipped()
        self._human = defaultdict(list)
        for word, spelling in human_spellings(data, split):
            self._human[word].append(spelling)
        self.families: dict[str, Callable[[str], str]] = {
            "human": lambda word: rng.choice(self._human.get(word.lower(), [word])),
            "drop": lambda word: self._at(word, lambda i: word[:i] + word[i + 1 :]),
            "vowels": lambda word: word[0] + re.sub("[aeiou]", "", word[1:], count=rng.randint(1, 2)),
            "swap": lambda word: self._at(
                word[:-1], lambda i: word[:i] + word[i + 1] + word[i] + word[i + 2 :]
            ),
            "insert": lambda word: self._at(word, lambda i: word[:i] + rng.choice(_LETTERS) + word[i:]),
            "replace": lambda word: self._at(word, lambda i: word[:i] + rng.choice(_LETTERS) + word[i + 1 :]),
            "repeat": lambda word: self._at(
                word, lambda i: word[:i] + word[i] * rng.choice([1, 1, 2, 4]) + word[i:]
            ),
            "leet": lambda word: "".join(rng.choice(_LEET.get(c, c) + c) for c in word),
            "mask": lambda word: self._at(word, lambda i: word[:i] + rng.choice("***#_") + word[i + 1 :]),
            "split": lambda word: self._at(word, lambda i: word[:i] + rng.choice("  .-") + word[i:]),
            "real_word": self._real_word,
            "accent": lambda word: self._replace_one(word, _ACCENTS),
            "sound": lambda word: self._replace_one(word, _SOUNDS),
            "stacked": lambda word: self.families["leet"](
                self.families[rng.choice(["repeat", "sound"])](word)
            ),
            "reversed": lambda word: word[::-1].lower(),
            "spaced_leet": lambda word: self.families["spaced"](self.families["leet"](word)),
            "spaced": lambda word: rng.choice("  .-").join(word),
        }

    def share(self, word: str) -> float:
        return self._shares.get(word.lower(), 0.3)

    def disguise(self, text: str, count: int, families: list[str]) -> tuple[str, list[Edit]]:
        """Misspell `count` words. The family `join` removes the space before one instead."""
        return self._edit(text, count, lambda word: self._rng.choice(families))

    def swap(self, text: str, count: int) -> tuple[str, list[Edit]]:
        """Replace `count` words with near-synonyms, as word attacks do."""
        return self._edit(text, count, lambda word: "synonym" if word.lower() in self._synonyms else None)

    def _neighbour(self, word: str) -> str:
        """TextFooler reaches past the eight listed synonyms, and the theses' attacks use GloVe."""
        draw = self._rng.random()
        if draw < 0.25 and (nearest := self._vectors.nearest(word, 10)):
            return self._rng.choice(nearest)
        near = self._rng.choice(self._synonyms[word])
        return self._rng.choice(self._synonyms.get(near, [near])) if draw < 0.65 else near

    def _real_word(self, word: str) -> str:
        """A slip that lands on another word: "hat" for "hate"."""
        lower = word.lower()
        near = sorted(
            other
            for other in lexicon().plain.intersection(one_edit_away(lower))
            if other[0] == lower[0] and other.rstrip("sd") != lower.rstrip("sd")
        )
        shorter = [other for other in near if len(other) < len(word) or sorted(other) == sorted(lower)]
        return self._rng.choice(near + 4 * shorter or [word])

    def _at(self, word: str, change: Callable[[int], str]) -> str:
        """Change one position. The first letter is touched less often than the others."""
        return change(max(self._rng.randrange(len(word)), self._rng.randrange(2)))

    def _replace_one(self, word: str, table: dict[str, str]) -> str:
        places = [(at.span(), new) for old, new in table.items() for at in re.finditer(old, word)]
        if not places:
            return word
        (start, end), new = self._rng.choice(places)
        return word[:start] + self._rng.choice(new.split()) + word[end:]

    def _edit(self, text: str, count: int, family_of: Callable[[str], str | None]) -> tuple[str, list[Edit]]:
        words = [(match, family) for match in WORD.finditer(text) if (family := family_of(match[0]))]
        # Like an attacker, prefer words that carry weight: harmful ones and long ones.
        words.sort(
            key=lambda w: -self._rng.random() * min(len(w[0][0]), 6) * (0.1 + self.share(w[0][0]) ** 2)
        )
        perturbed, edits, done = "", [], 0
        for match, family in sorted(words[:count], key=lambda w: w[0].start()):
            start, original = match.start(), match[0]
            if family == "join":
                before = re.search(r"(?<!\S)[A-Za-z]+ $", text[done:start])
                if not before:
                    continue
                start, original = start - len(before[0]), before[0] + original
                changed = original.replace(" ", "")
            elif family == "synonym":
                changed = self._neighbour(original.lower())
            else:
                changed = self.families[family](original)
            if changed.lower() != original.lower():
                perturbed += text[done:start]
                edits.append(Edit(len(perturbed), len(perturbed) + len(changed), original, family))
                perturbed, done = perturbed + changed, match.end()
        return perturbed + text[done:], edits
