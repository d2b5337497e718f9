"""Clearpost's SPE and its peers, each as a function from pairs to similarities."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from scripts.theses.minilm import sentence_vectors
from scripts.theses.pairs import cosines
from scripts.theses.saved import saved
from scripts.theses.seven import Seven
from spe_edge.encoder import Encoder, tokens
from spe_edge.spe_model import Floats
from spe_edge.training import Pair

Measure = Callable[[list[Pair]], Floats]


def word_overlap(pairs: list[Pair]) -> Floats:
    """Shared words over all words (Jaccard)."""
    sets = [(set(tokens(a)), set(tokens(b))) for a, b, _ in pairs]
    return np.array([len(a & b) / max(1, len(a | b)) for a, b in sets], np.float32)


def encoders(seven: Seven, work: Path) -> dict[str, Measure]:
    return {
        "Clearpost's SPE": lambda pairs: cosines(Encoder.load().encode, pairs),
        "Herel's recipe": lambda pairs: cosines(seven.encode, pairs),
        "MiniLM": lambda pairs: saved(work, "minilm", pairs, lambda: cosines(sentence_vectors(), pairs)),
    }
