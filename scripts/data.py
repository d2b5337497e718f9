"""Reading the public data sets, and the one rule that splits them (see docs/data.md)."""

import argparse
import gzip
import json
import zlib
from pathlib import Path
from typing import Any, Literal

Part = Literal["train", "validation", "test"]
Row = dict[str, Any]


def parser(description: str | None) -> argparse.ArgumentParser:
    """The options that every script takes."""
    options = argparse.ArgumentParser(description=description)
    options.add_argument("--data", type=Path, required=True, help="the folder that holds forum/ and papers/")
    options.add_argument("--work", type=Path, default=Path("work"), help="where progress is saved")
    options.add_argument("--seed", type=int, default=0)
    return options


def rows(data: Path, name: str) -> list[Row]:
    """The rows of one file, named like `forum/reddit_posts/all`."""
    with gzip.open(data / f"{name}.jsonl.gz", "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def part_of(key: str) -> Part:
    """70% train, 10% validation, 20% test, by a hash, so that a repeated text lands in one part."""
    bucket = zlib.crc32(" ".join(key.lower().split()).encode()) % 10
    return "train" if bucket < 7 else "validation" if bucket == 7 else "test"


def part(data: Path, name: str, wanted: Part) -> list[Row]:
    """One part of a file, split by each row's text."""
    return [row for row in rows(data, name) if part_of(row["text"]) == wanted]
