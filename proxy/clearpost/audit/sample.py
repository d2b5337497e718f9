"""A seeded sample of a labelled file."""

import heapq
import random
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from clearpost.files import FileError
from clearpost.files.posts import BadRow, Column, Post, read_posts
from spe_edge.result import MAX_CHARACTERS

LABEL = Column("label", ["label", "class", "target", "category", "sentiment"], "--label-column")


@dataclass(frozen=True)
class Sample:
    posts: list[Post]
    values: Counter[str]  # of the whole file, so that an unknown label is an error whatever the seed
    skipped: int


def read_sample(
    path: Path,
    size: int,
    seed: int,
    on_bad_row: Callable[[BadRow], None],
    text_column: str | None = None,
    label_column: str | None = None,
    format: str | None = None,
) -> Sample:
    dice = random.Random(seed)
    chosen: list[tuple[float, int, Post]] = []
    values: Counter[str] = Counter()
    skipped = 0
    for row in map(_usable, read_posts(path, text_column, [LABEL.named(label_column)], format)):
        if isinstance(row, BadRow):
            on_bad_row(row)
            skipped += 1
            continue
        values[row.columns["label"]] += 1
        (heapq.heappush if len(chosen) < size else heapq.heappushpop)(chosen, (dice.random(), row.line, row))
    if not chosen:
        raise FileError(f"{path}: no row has both a text and a label.")
    return Sample(sorted((post for _, _, post in chosen), key=lambda post: post.line), values, skipped)


def _usable(row: Post | BadRow) -> Post | BadRow:
    if isinstance(row, BadRow):
        return row
    if not row.text.strip():
        return BadRow(row.line, "it has no text")
    if not row.columns["label"].strip():
        return BadRow(row.line, "it has no label")
    if len(row.text) > MAX_CHARACTERS:
        return BadRow(row.line, f"it has over {MAX_CHARACTERS:,} characters")
    return row
