"""Whether a word was swapped in, and for which: the masked LM's view beside the table of neighbours."""

import re
from typing import NamedTuple

import numpy as np

from clearpost.encoder import Pass
from clearpost.masked_lm import MaskedLM
from clearpost.synonyms import origins
from spe_edge.reader import Reader

# The weights of a logistic ranking, fitted on logged attacks that are not reported.
_FIT, _NEARNESS, _FREQUENCY, _SEVERAL_PIECES = 0.73, 0.8, 0.24, 3.0
_TARGET_BONUS = 3.0  # an attacker swaps out the words that weigh


class Guess(NamedTuple):
    """`originals` are the likeliest first. `evidence` is what the swap head weighs."""

    originals: list[str]
    evidence: dict[str, float]


def guess(reader: Reader, seen: Pass, word: re.Match[str], model: MaskedLM) -> Guess:
    typed = word[0].lower()
    near = origins(typed)
    own, *fits = model.fit(seen.text, *word.span(), [typed, *near])
    scores = {
        other: _FIT * fit
        + _NEARNESS * near[other]
        + _FREQUENCY * reader.lexicon.as_typed(other)
        + _SEVERAL_PIECES * (not model.knows(other))
        for other, fit in zip(near, fits, strict=True)
    }
    evidence = {
        "bias": 1.0,
        "detector": seen.swapped(*word.span()),
        "own_fit": own,
        "originals_fit": float(np.logaddexp.reduce(list(scores.values()))),
        "several_pieces": not model.knows(typed),
    }
    return Guess(
        sorted(scores, key=lambda other: -scores[other] - _TARGET_BONUS * reader.weight(other)), evidence
    )
