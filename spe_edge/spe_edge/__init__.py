"""Unmask disguised posts on the device: no server, no network, no neural network."""

import functools
from collections.abc import Sequence

import numpy as np

from spe_edge.encoder import Encoder
from spe_edge.filter import Filter
from spe_edge.result import Result, Scores, Span, Swap, Vote
from spe_edge.wordlists import WordLists

__all__ = [
    "Encoder",
    "Filter",
    "Result",
    "Scores",
    "Span",
    "Swap",
    "Vote",
    "WordLists",
    "check",
    "encode",
    "similarity",
]

_default_filter = functools.cache(Filter)


def check(text: str) -> Result:
    """Whether the post was disguised, what it really says, and SPE's toxicity and spam scores."""
    return _default_filter().check(text)


def encode(texts: Sequence[str]) -> np.ndarray:
    """SPE's sentence vectors, one row a text."""
    return Encoder.load().encode(texts)


def similarity(a: str, b: str) -> float:
    """The cosine of two texts' vectors."""
    return Encoder.load().similarity(a, b)
