"""The one reader of files of posts, for `scan` and `audit`. It holds one row in memory at a time."""

import os
import re
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path

from clearpost.files import FileError
from clearpost.files.json_lines import read_json_lines
from clearpost.files.rows import NOT_UTF8, BadRow, Column, Post, undecoded
from clearpost.files.table import read_table

__all__ = ["FORMATS", "BadRow", "Column", "Post", "read_posts"]

FORMATS = ("csv", "jsonl", "text")
_SUFFIXES = {".csv": "csv", ".tsv": "csv", ".jsonl": "jsonl", ".ndjson": "jsonl", ".json": "jsonl"}
_SUFFIXES |= {".txt": "text", ".text": "text", ".log": "text"}
_TEXT_NAMES = (
    "text body content message comment post raw comment_text post_text selftext tweet sentence review"
)
_UTF16 = re.compile("[\udcfe\udcff]{2}|\0?([^\0]\0){3}")
TEXT = Column("text", _TEXT_NAMES.split(), "--text-column")


def read_posts(
    path: str | os.PathLike[str],
    text_column: str | None = None,
    columns: Sequence[Column] = (),
    format: str | None = None,
) -> Iterator[Post | BadRow]:
    """Each row in order. A fault in one row is a BadRow; one in the whole file raises FileError."""
    path = Path(path)
    if format is not None and format not in FORMATS:
        raise ValueError(f"The format must be one of {', '.join(FORMATS)}, not {format!r}.")
    # Undecodable bytes are kept as markers, so that they cost one row and not the file.
    with path.open(encoding="utf-8-sig", errors="surrogateescape") as file:
        try:
            yield from _read(file, format or _format_of(path), [TEXT.named(text_column), *columns])
        except FileError as error:
            raise FileError(f"{path}: {error}") from None


def _format_of(path: Path) -> str:
    if format := _SUFFIXES.get(path.suffix.lower()):
        return format
    raise FileError(
        "its name does not end in .csv, .tsv, .jsonl or .txt. Save a workbook as CSV UTF-8, unpack an "
        f"archive, or say what it holds with --format {'|'.join(FORMATS)}."
    )


def _read(lines: Iterator[str], format: str, columns: Sequence[Column]) -> Iterator[Post | BadRow]:
    top = []
    for line in lines:
        top.append(line)
        if line.strip():
            break
    else:
        raise FileError("the file is empty.")
    # Most lines of UTF-16 are valid UTF-8 too, and would be checked as nonsense.
    if _UTF16.match(top[0]):
        raise FileError(f"{NOT_UTF8}.")
    readers = {"csv": read_table, "jsonl": read_json_lines, "text": _read_plain}
    return readers[format](chain(top, lines), columns)


def _read_plain(lines: Iterator[str], columns: Sequence[Column]) -> Iterator[Post | BadRow]:
    for column in columns[1:]:
        if column.required:
            raise FileError(f"plain text has no {column.role} column. Use CSV or JSON Lines.")
    for number, line in enumerate(lines, 1):
        if line.strip():
            yield BadRow(number, NOT_UTF8) if undecoded(line) else Post(number, line.rstrip(" \n"))
