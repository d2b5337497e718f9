"""Herel's Semantics-Preserving-Encoder, in one pass over the text.

A fastText classifier's sentence vector is the mean of its word vectors. So all the classifiers' vectors
can sit side by side in one table, and a text costs one look-up a word and one sum.
"""

import math
import os
import re
import string
import zlib
from collections.abc import Iterable
from functools import cache
from hashlib import shake_128
from pathlib import Path

import numpy as np

from spe_edge.spe_model import Classifier, Floats, Model

SHIPPED = Path(__file__).parent / "models" / "spe"
WORDING_DIMENSIONS = 64
BUCKETS = 4096  # rows for the words outside the vocabulary

_WORD_OR_SYMBOL = re.compile(r"[^\W_]+|[£€\u2600-\u27bf\U0001f300-\U0001faff]")
_SEPARATORS = "".join(c for c in map(chr, range(128)) if not c.isalnum())
_ASCII = str.maketrans(
    string.ascii_uppercase + _SEPARATORS, string.ascii_lowercase + " " * len(_SEPARATORS), "'"
)


def tokens(text: str) -> list[str]:
    """A text's words and emoji, in lower case, without apostrophes."""
    if not isinstance(text, str):
        raise TypeError(f"the text must be a string, not {type(text).__name__}")
    if text.isascii():
        return text.translate(_ASCII).split()
    return _WORD_OR_SYMBOL.findall(text.lower().replace("'", "").replace("’", ""))


def word_logits(classifier: Classifier, label: str) -> Floats:
    """What each known word says for a label of a two-label classifier."""
    place = classifier.labels.index(label)
    return classifier.vectors() @ (classifier.output[place] - classifier.output[1 - place])


def score_terms(logits: Floats) -> Floats:
    """The two terms that a word adds to a score: its logit, and a power that the strongest word rules."""
    return np.stack([logits, np.maximum(logits, 0) ** 3], axis=1)


def score_features(total: float, cubes: float, count: int) -> tuple[float, float, float, float]:
    """fastText's plain mean would let any amount of padding wash an insult out, so the peak counts too."""
    return total / (count + 4), cubes ** (1 / 3), math.log(count + 1), 1.0


class _Rows(dict[str, int]):
    def __missing__(self, word: str) -> int:
        return len(self) + zlib.crc32(word.encode()) % BUCKETS


class Encoder:
    """Sentence vectors, their cosine, and the classifiers' scores. It never changes once made."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self.threshold = model.threshold
        self._row = _Rows(zip(model.words, range(len(model.words)), strict=True)).__getitem__
        self._table = _meaning_table(model)
        self._terms = _score_table(model)
        self._scores = [(name, *score.coefficients) for name, score in model.scores.items()]

    @classmethod
    def load(cls, folder: str | os.PathLike[str] | None = None) -> "Encoder":
        """The SPE in a folder, or the shipped one, which is read only once."""
        return _shipped() if folder is None else cls(Model.read(Path(folder)))

    def encode(self, texts: Iterable[str]) -> Floats:
        """A row of unit length for each text."""
        if isinstance(texts, str | bytes):
            raise TypeError(f"encode takes a list of strings, not one {type(texts).__name__}")
        texts = list(texts)
        table, row = self._table, self._row
        vectors = np.empty((len(texts), table.shape[1]), np.float32)
        for vector, text in zip(vectors, texts, strict=True):
            np.add.reduce(table.take(list(map(row, tokens(text))), 0), 0, None, vector)
        vectors[:, -1] = self.model.mix.anchor
        vectors /= np.sqrt(np.einsum("ij,ij->i", vectors, vectors))[:, None]
        return vectors

    def similarity(self, a: str, b: str) -> float:
        """The cosine of two texts' rows. Meaning counts as preserved at `threshold` or above."""
        first, second = self.encode((a, b))
        gap = first - second  # exactly 1.0 for equal rows, which a rounded dot product is not
        return max(-1.0, 1.0 - float(gap @ gap) / 2)

    def scores(self, text: str) -> dict[str, float]:
        """A probability for each scored task: `toxicity` and `spam` in the shipped SPE."""
        rows = list(map(self._row, tokens(text)))
        sums = iter(np.add.reduce(self._terms.take(rows, 0), 0).tolist())
        scores = {}
        for name, a, b, c, d in self._scores:
            mean, peak, length, _ = score_features(next(sums), next(sums), len(rows))
            scores[name] = 0.5 + 0.5 * math.tanh((a * mean + b * peak + c * length + d) / 2)
        return scores


@cache
def _shipped() -> Encoder:
    return Encoder.load(SHIPPED)


def _score_table(model: Model) -> Floats:
    table = np.zeros((len(model.words) + BUCKETS, 2 * len(model.scores)), np.float32)
    for place, (name, score) in enumerate(model.scores.items()):
        classifier = model.classifiers[name]
        table[classifier.rows(), 2 * place : 2 * place + 2] = score_terms(
            word_logits(classifier, score.label)
        )
    return table


def _meaning_table(model: Model) -> Floats:
    """A row a word: each classifier's weighted vector, the word's signature, and room for the anchor."""
    mix, size = model.mix, len(model.words) + BUCKETS
    width = sum(model.classifiers[name].output.shape[1] for name in mix.weights)
    table = np.zeros((size, width + WORDING_DIMENSIONS + 1), np.float32)
    start = 0
    for name, weight in mix.weights.items():
        classifier = model.classifiers[name]
        vectors = classifier.vectors()
        lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
        # fastText's lengths grow with a word's frequency. Levelled, "superb" lands near "great".
        vectors *= (weight / (lengths + mix.knee * lengths.max()))[:, None]
        table[classifier.rows(), start : start + vectors.shape[1]] = vectors
        start += vectors.shape[1]

    # Ten dimensions a task cannot tell "cat" from "car". Fixed pseudo-random signs for each word can.
    bits = np.frombuffer(shake_128(b"SPE").digest(size * WORDING_DIMENSIONS // 8), np.uint8)
    signs = np.unpackbits(bits).view(np.int8).reshape(size, -1) * 2 - 1
    rarity = np.concatenate([model.rarity, np.full(BUCKETS, 255, np.uint8)]).astype(np.float32)
    np.multiply(
        signs, rarity[:, None] * (mix.wording / 255 / WORDING_DIMENSIONS**0.5), out=table[:, start:-1]
    )
    return table
