"""The benchmarks' posts: the parts that are only reported or, with `tuning`, those that may be studied."""

import random
import re
from pathlib import Path

from scripts import corpus, pairs
from scripts.data import Part, Row, part, rows
from scripts.perturb import human_spellings

# Model-written sentences with a place for any word.
_CARRIERS = (
    "I think {} is what they wrote there.",
    "So {} came up again in that thread.",
    "And then {} was the reply.",
)


class Sets:
    def __init__(self, data: Path, tuning: bool, size: int, seed: int) -> None:
        self.data, self.size, self.seed = data, size, seed
        self.part: Part = "validation" if tuning else "test"
        self.half: pairs.Half = "study" if tuning else "report"

    def some(self, found: list[Row], size: int | None = None) -> list[Row]:
        return random.Random(self.seed).sample(found, min(size or self.size, len(found)))

    def texts(self, *names: str, label: str | None = None) -> list[str]:
        found = [
            row
            for name in names
            for row in part(self.data, name, self.part)
            if label in (None, row.get("label"))
        ]
        return [row["text"] for row in self.some(found)]

    def disguised(self) -> dict[str, list[Row]]:
        noisy, known = pairs.noisyhate(self.data, self.half), {s for _, s in human_spellings(self.data)}
        known |= {s for _, s in human_spellings(self.data, "valid")}
        known |= {
            pairs.only_in(r["perturbed"], r["original"]).lower() for r in pairs.noisyhate(self.data, "study")
        }
        words = pairs.homoglyph_words(self.data, self.half)
        return {
            "NoisyHate": noisy,
            "NoisyHate, unseen spellings": [
                r for r in noisy if pairs.only_in(r["perturbed"], r["original"]).lower() not in known
            ],
            "HateCheck": pairs.hatecheck(self.data, self.half),
            "Homoglyph words": [
                {key: _CARRIERS[index % 3].format(row[key]) for key in ("original", "perturbed")}
                for index, row in enumerate(words)
            ],
        }

    def ordinary(self) -> dict[str, list[str]]:
        misspelt = self.texts("forum/wikipedia_misspellings/all")
        typos = self.texts("forum/holbrook/all", "forum/lexnorm2015/train")
        return {
            "Reddit posts": self.texts("forum/reddit_posts/all"),
            "Reddit comments": self.texts("forum/goemotions/train"),
            "IRC": self.texts("forum/ubuntu_irc/train"),
            "Stack Overflow": self.texts("forum/stackoverflow/train"),
            "GitHub issues": self.texts("forum/github_issues/train", "forum/corefx_issues/train"),
            "Game chat": self.texts("forum/conda/train", label="other"),
            "Honest typos": typos
            + [_CARRIERS[index % 3].format(word) for index, word in enumerate(misspelt)],
            "Non-English": self.texts(*corpus.FOREIGN),
        }

    def whole(self, tuning: str, reported: str) -> list[Row]:
        """A set that has its own splits."""
        return rows(self.data, tuning if self.part == "validation" else reported)


def same_words(a: str, b: str) -> bool:
    """Every word of the post came back, ignoring case."""
    return re.findall(r"[\w'’]+", a.lower()) == re.findall(r"[\w'’]+", b.lower())
