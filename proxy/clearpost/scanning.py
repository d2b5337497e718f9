"""Checking every post in a file."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from clearpost.chain import Chain
from clearpost.cores import usable_cores
from clearpost.files.posts import BadRow, Column, Post, read_posts
from clearpost.parallel import ordered_map
from spe_edge import Result, WordLists

_ID = Column("id", ["id", "post_id", "comment_id", "message_id"], "--keep", required=False)
_CHUNK = 32  # posts


@dataclass(frozen=True, slots=True)
class Scanned:
    """A post and its result. `columns` has the row's id, if the file has ids, and the kept columns."""

    line: int
    text: str
    columns: dict[str, str]
    result: Result


def scan(
    path: str | os.PathLike[str],
    chain: Chain | None = None,
    words: WordLists | None = None,
    *,
    text_column: str | None = None,
    keep: Sequence[str] = (),
    format: str | None = None,
    workers: int | None = None,
) -> Iterator[Scanned | BadRow]:
    """Check a CSV, JSON Lines or plain text file, in order, on all cores and in flat memory.

    A row that cannot be read comes as a BadRow. A file that cannot be read raises FileError.
    """
    return check_rows(read_rows(path, text_column, keep, format), chain or Chain(), words, workers)


def read_rows(
    path: str | os.PathLike[str], text_column: str | None, keep: Sequence[str], format: str | None
) -> Iterator[Post | BadRow]:
    kept = [Column(name, [name], "--keep") for name in keep if name not in ("id", "text")]
    return read_posts(path, text_column, [_ID.named("id" if "id" in keep else None), *kept], format)


def check_rows(
    rows: Iterable[Post | BadRow], chain: Chain, words: WordLists | None, workers: int | None
) -> Iterator[Scanned | BadRow]:
    def check(row: Post | BadRow) -> Scanned | BadRow:
        if isinstance(row, BadRow):
            return row
        return Scanned(row.line, row.text, row.columns, chain.check(row.text, words))

    return ordered_map(check, rows, worker_count(chain, workers), _CHUNK)


def worker_count(chain: Chain, wanted: int | None) -> int:
    if wanted is not None and wanted < 1:
        raise ValueError("There must be at least one worker.")
    return 1 if chain.device.name == "cuda" else wanted or usable_cores()  # CUDA does not survive a fork
