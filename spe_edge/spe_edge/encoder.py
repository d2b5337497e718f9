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
from numpy.typing import NDArray

from spe_edge.spe_model import DIMENSIONS, SIGNATURE_DIMENSIONS, Classifier, Floats, Model

SHIPPED = Path(__file__).parent / "models" / "spe"
BUCKETS = 4096  # rows for the words outside the vocabulary

# The best four levels for a normal variable, as whole numbers, and the four that each byte stands for.
_LEVELS = np.array([-10, -3, 3, 10], np.int16)
_BYTE_LEVELS = _LEVELS[np.arange(256)[:, None] >> np.arange(0, 8, 2) & 3]
# The table holds 16-bit integers, at half the memory of floats. A rare word's signature is this long.
UNIT = 6.2 * SIGNATURE_DIMENSIONS**0.5 * 255

# No task teaches that one small word reverses a sentence, so these share a dimension of their own.
NEGATIONS = (
    "not no never neither nor none nobody nothing nowhere cannot aint arent cant couldnt didnt doesnt dont "
    "hadnt hasnt havent isnt mustnt neednt shouldnt wasnt werent wont wouldnt"
)
NEGATION_WEIGHT = 1.5  # enough to take a sentence of twenty words below the shipped threshold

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


def score_features(total: float, cubes: float, count: int) -> tuple[float, float, float]:
    """fastText's plain mean would let any amount of padding wash an insult out, so the peak counts too."""
    return total / (count + 12), cubes ** (1 / 6), 1.0


def made_up_signatures(count: int) -> NDArray[np.uint8]:
    """Fixed pseudo-random signatures, which make a word with no known meaning unlike every other."""
    width = SIGNATURE_DIMENSIONS // 4
    return np.frombuffer(shake_128(b"SPE").digest(count * width), np.uint8).reshape(count, width)


class _Rows(dict[str, int]):
    def __missing__(self, word: str) -> int:
        return len(self) + zlib.crc32(word.encode()) % BUCKETS


class Encoder:
    """Sentence vectors, their cosine, and the classifiers' scores. It never changes once made."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self.threshold = model.threshold
        rows = _Rows(zip(model.words, range(len(model.words)), strict=True))
        self._row = rows.__getitem__
        self._table = _meaning_table(model, rows)
        self._terms = _score_table(model)
        self._scores = [(name, score.coefficients) for name, score in model.scores.items()]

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
            np.add.reduce(table.take(list(map(row, tokens(text))), 0), 0, np.float32, out=vector)
        vectors[:, -1] = self.model.mix.anchor * UNIT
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
        for name, (a, b, c) in self._scores:
            mean, peak, _ = score_features(next(sums), next(sums), len(rows))
            scores[name] = 0.5 + 0.5 * math.tanh((a * mean + b * peak + c) / 2)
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


def _meaning_table(model: Model, rows: _Rows) -> NDArray[np.int16]:
    """A row a word: its signature, each classifier's weighted vector, negation, and room for the anchor."""
    mix, size = model.mix, len(model.words) + BUCKETS
    blocks = 1 if mix.averaged else len(mix.weights)
    table = np.zeros((size, SIGNATURE_DIMENSIONS + blocks * DIMENSIONS + 2), np.int16)
    table[[rows[word] for word in NEGATIONS.split() if word in rows], -2] = NEGATION_WEIGHT * UNIT

    # Ten dimensions a task cannot tell "cat" from "car". The signatures can.
    signatures = np.concatenate([model.signatures, made_up_signatures(BUCKETS)])
    rarity = np.concatenate([model.rarity, np.full(BUCKETS, 255, np.uint8)]).astype(np.int16)
    for start in range(0, size, BUCKETS):  # in pieces, so that the peak of memory stays low
        piece = slice(start, start + BUCKETS)
        levels = _BYTE_LEVELS.take(signatures[piece], 0).reshape(-1, SIGNATURE_DIMENSIONS)
        np.multiply(levels, rarity[piece, None], out=table[piece, :SIGNATURE_DIMENSIONS])

    for place, (name, weight) in enumerate(mix.weights.items()):
        classifier = model.classifiers[name]
        vectors = classifier.vectors()
        lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
        # fastText's lengths grow with a word's frequency. Levelled, a rare insult lands near a common one.
        vectors *= (weight * UNIT / (lengths + mix.knee * lengths.max()))[:, None]
        start = SIGNATURE_DIMENSIONS + place % blocks * DIMENSIONS
        table[classifier.rows(), start : start + DIMENSIONS] += vectors.astype(np.int16)
    return table
