"""Posts that people disguised. Each set is halved by word or template, to study and to report."""

import zlib
from pathlib import Path
from typing import Literal

from scripts.data import Row, rows

Half = Literal["study", "report"]


def _half_of(key: str) -> Half:
    return "report" if zlib.crc32(key.lower().encode()) % 2 else "study"


def only_in(text: str, other: str) -> str:
    return " ".join(word for word in text.split() if word not in other.split())


def noisyhate(data: Path, half: Half) -> list[Row]:
    found = [
        row
        for row in rows(data, "forum/noisyhate/test")
        if row["original"].lower() != row["perturbed"].lower()
    ]
    return [row for row in found if _half_of(only_in(row["original"], row["perturbed"])) == half]


def hatecheck(data: Path, half: Half) -> list[Row]:
    return [row for row in rows(data, "forum/hatecheck_pairs/test") if _half_of(str(row["template"])) == half]


def homoglyph_words(data: Path, half: Half) -> list[Row]:
    return [row for row in rows(data, "forum/homoglyph_words/all") if _half_of(row["original"]) == half]
