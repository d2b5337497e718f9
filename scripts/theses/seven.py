"""SPE as Herel published it: seven fastText classifiers, asked one by one and averaged (his 4.2, 5.2.2)."""

import random
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import fasttext
import numpy as np

from scripts import data as files
from scripts.theses.saved import place
from spe_edge.encoder import tokens
from spe_edge.spe_model import DIMENSIONS, Floats

ROWS_KEPT = 100_000  # about 2 MB a classifier, his limit


@dataclass(frozen=True)
class Recipe:
    source: str
    held_out: str
    settings: tuple[int, float, int, int, int]  # his Table 5.2: epoch, lr, minn, maxn, wordNgrams
    published: float  # his Table 6.1


RECIPES = {
    "SNLI": Recipe("snli", "test", (5, 0.05, 3, 6, 4), 59.5),
    "CoLA": Recipe("cola", "dev", (1, 0.09, 0, 0, 5), 68.6),
    "RTE": Recipe("rte", "dev", (11, 0.09, 6, 3, 1), 56.3),
    "SST-2": Recipe("sst2", "dev", (55, 0.04, 6, 3, 5), 82.9),
    "Stack Overflow": Recipe("stackoverflow_quality", "dev", (23, 0.05, 6, 3, 5), 89.1),
    "Emotion": Recipe("emotion", "test", (6, 0.073, 6, 2, 3), 89.8),
    "Yelp polarity": Recipe("yelp_polarity", "test", (5, 0.05, 0, 0, 2), 95.7),
}


def line(text: str) -> str:
    return " ".join(tokens(text))


def examples(data: Path, source: str, split: str) -> list[tuple[str, str]]:
    """fastText lines and labels. A pair of sentences is read as one text."""
    return [
        (line(f"{row['text']} {row.get('text2', '')}"), f"__label__{row['label']}")
        for row in files.rows(data, f"papers/{source}/{split}")
    ]


class Seven:
    def __init__(self, data: Path, work: Path, seed: int) -> None:
        self.files = {name: _trained(data, work, recipe, seed) for name, recipe in RECIPES.items()}
        self.models: dict[str, Any] = {n: fasttext.load_model(str(path)) for n, path in self.files.items()}

    def encode(self, texts: list[str]) -> Floats:
        models = self.models.values()
        return np.array([[m.get_sentence_vector(text) for m in models] for text in map(line, texts)]).mean(1)


def _trained(data: Path, work: Path, recipe: Recipe, seed: int) -> Path:
    path = place(work, recipe.source, (recipe.settings, seed)).with_suffix(".ftz")
    if not path.exists():
        lines = [f"{label} {text}\n" for text, label in examples(data, recipe.source, "train")]
        random.Random(seed).shuffle(lines)
        scratch = path.with_suffix(".partial")
        scratch.write_text("".join(lines), encoding="utf-8")
        settings = dict(zip(("epoch", "lr", "minn", "maxn", "wordNgrams"), recipe.settings, strict=True))
        model = fasttext.train_supervised(
            str(scratch), dim=DIMENSIONS, thread=1, seed=seed, verbose=0, **settings
        )
        model.quantize(cutoff=ROWS_KEPT, qnorm=True)
        model.save_model(str(scratch))
        scratch.replace(path)
    return path
