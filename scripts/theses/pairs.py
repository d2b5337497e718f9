"""The sentence pairs that a similarity is measured on."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from scripts import data as files
from spe_edge.spe_model import Floats
from spe_edge.training import Pair

Encode = Callable[[list[str]], Floats]

FOLDER = Path(__file__).parent / "labels"
DCUS = {
    "DCUS-RT": "papers/dcus/rt",
    "DCUS-Offensive": "papers/dcus/offensive",
    "DCUS-Hate": "papers/dcus/hate",
}
_CHOICE = re.compile(r"\{(\w+)\|(\w+)\|(\w+)\}")


def paraphrases(data: Path, split: str) -> dict[str, list[Pair]]:
    """Herel's SICK-Adjusted calls a pair similar above 3, and leaves out those at 3."""
    mrpc, sick = files.rows(data, f"papers/mrpc/{split}"), files.rows(data, f"papers/sick/{split}")
    return {
        "MRPC": [(row["text"], row["text2"], row["label"] == "paraphrase") for row in mrpc],
        "SICK-Adjusted": [(row["text"], row["text2"], row["score"] > 3) for row in sick if row["score"] != 3],
    }


def published(data: Path) -> dict[str, list[Pair]]:
    """Herel's five sets."""
    return paraphrases(data, "test") | {
        title: [(row["text"], row["text2"], row["label"] == "preserved") for row in files.rows(data, name)]
        for title, name in DCUS.items()
    }


def swaps(part: Literal["reported", "tuning"]) -> list[Pair]:
    """Model-written sentences, each paired with a synonym's version and with an opposite's."""
    return [
        (_CHOICE.sub(r"\1", line), _CHOICE.sub(other, line), preserved)
        for line in _swap_text(part).splitlines()
        for other, preserved in ((r"\2", True), (r"\3", False))
    ]


def preserved(pairs: list[Pair]) -> NDArray[np.bool_]:
    return np.array([same for _, _, same in pairs])


def cosines(encode: Encode, pairs: list[Pair]) -> Floats:
    first, second = encode([pair[0] for pair in pairs]), encode([pair[1] for pair in pairs])
    lengths = np.linalg.norm(first, axis=1) * np.linalg.norm(second, axis=1)
    return (first * second).sum(axis=1) / np.maximum(lengths, 1e-12)


def swap_words(part: Literal["reported", "tuning"]) -> set[str]:
    return {word for choice in _CHOICE.findall(_swap_text(part)) for word in choice}


def _swap_text(part: str) -> str:
    return (FOLDER / f"swaps_{part}.txt").read_text(encoding="utf-8")
