"""DistilBERT's masked language model: how well does a word fit its place?"""

from collections.abc import Sequence

import numpy as np
from tokenizers import Tokenizer

from clearpost import tokens
from clearpost.encoder import CLS, SEP
from clearpost.prepare import graph_file
from clearpost.runtime import open_session
from spe_edge.lexicon import lexicon

_MASK, _FULL_STOP = 103, 1012
_SIDE = 10  # tokens of context on each side; more costs time and changes few choices
_SEVERAL_PIECES = 1.0


class MaskedLM:
    def __init__(self, device: str, tokenizer: Tokenizer) -> None:
        self._session = open_session(graph_file("masked-lm", device), device)
        self._tokenizer = tokenizer  # both encoders have BERT's uncased vocabulary

    def fit(self, text: str, start: int, end: int, words: Sequence[str]) -> list[float]:
        """Each word's log-probability in the place of `text[start:end]`."""
        left = tokens.encode(self._tokenizer, text[max(0, start - 15 * _SIDE) : start]).ids[-_SIDE:]
        right = tokens.encode(self._tokenizer, text[end : end + 15 * _SIDE]).ids[:_SIDE]
        # At the very end of a text, the model would spend its probability on punctuation.
        inputs = tokens.padded([[CLS, *left, _MASK, *(right or [_FULL_STOP]), SEP]])
        inputs["positions"] = np.array([[0, len(left) + 1]], np.int64)
        (fits,) = self._session.run(["logits"], inputs)[0]
        return [self._fit_of(word, fits) for word in words]

    def knows(self, word: str) -> bool:
        """Whether the word is one piece, so that its fit depends on the context."""
        return self._tokenizer.token_to_id(word) is not None

    def _fit_of(self, word: str, fits: np.ndarray) -> float:
        if (piece := self._tokenizer.token_to_id(word)) is not None:
            return float(fits[piece])
        # One mask cannot hold a word of several pieces, so it is taken to fit as well as it does anywhere.
        return sum(map(lexicon().as_typed, word.split())) - _SEVERAL_PIECES
