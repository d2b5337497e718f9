"""The fine-tuned MiniLM. One pass gives the default classifier's scores and the detector's logits."""

import re
from bisect import bisect_left, bisect_right
from dataclasses import dataclass

import numpy as np
from tokenizers import Encoding

from clearpost import tokens
from clearpost.prepare import MODELS, graph_file
from clearpost.runtime import open_session
from spe_edge import tables

LABELS: tuple[str, ...] = (
    "toxicity",
    "severe_toxicity",
    "obscene",
    "threat",
    "insult",
    "identity_attack",
    "spam",
)
TOKENIZER = MODELS / "encoder" / "tokenizer.json"
CLS, SEP = 101, 102
_WINDOW = 62  # the longest posts that it was trained on
_MOST_TOKENS = 7000  # the longest post allowed has about 5,000 in prose
_SENTENCE_ENDS = frozenset({999, 1012, 1029})  # ! . ?
# Rules, table borders and runs of Chinese cost a token a character, and say nothing to an English model.
_NO_WORD = r"(?:[^\w\s]|[_\u3040-\u30ff\u3400-\u9fff])"
_FILLER = re.compile(rf"{_NO_WORD}(?<={_NO_WORD}{{4}}){_NO_WORD}+")
# The tokenizer gives up on a word that touches an emoji. And a mention's sign, like the stand-in for a name,
# told the model only which training set a post came from.
_DISTRACTING = re.compile("[\u2600-\u27bf\U0001f300-\U0001faff]|@(?<!\\S@)(?:user\\b|USER\\b)?")

Window = tuple[int, ...]


@dataclass(frozen=True)
class Pass:
    """What the encoder made of a text. `marks` has each token's logits: misspelt, swapped, hiding harm."""

    text: str
    scores: dict[str, float]
    offsets: list[tuple[int, int]]
    marks: np.ndarray
    windows: dict[Window, np.ndarray]

    def misspelt(self, start: int, end: int) -> float:
        return self._logit(start, end, 0)

    def swapped(self, start: int, end: int) -> float:
        return self._logit(start, end, 1)

    def hiding(self, start: int, end: int) -> float:
        return self._logit(start, end, 2)

    def _logit(self, start: int, end: int, column: int) -> float:
        first = bisect_right(self.offsets, start, key=lambda offset: offset[1])
        last = bisect_left(self.offsets, end, key=lambda offset: offset[0])
        return float(self.marks[first:last, column].mean()) if first < last else 0.0


class ForumEncoder:
    labels = LABELS
    harm_labels = LABELS
    exclusive = False

    def __init__(self, device: str, shifts: dict[str, float] | None = None) -> None:
        self._device = device
        self._session = open_session(graph_file("encoder", device), device)
        self.tokenizer = tokens.load_tokenizer(TOKENIZER)
        shifts = shifts or tables.load("shifts", MODELS / "encoder")
        self._shifts = np.array([shifts[label] for label in LABELS], np.float32)

    def __call__(self, texts: list[str]) -> list[dict[str, float]]:
        return [found.scores for found in self.read(texts)]

    def read(self, texts: list[str], earlier: Pass | None = None) -> list[Pass]:
        """Read all of each text, window by window. Windows that an earlier pass holds are not read again."""
        blanked = (_FILLER.sub(_blank, _DISTRACTING.sub(_blank, text)) for text in texts)
        encodings = [tokens.encode(self.tokenizer, text) for text in blanked]
        pieces = [_pieces(encoding) for encoding in encodings]
        cut = [_windows(ids) for ids, _ in pieces]
        known = earlier.windows if earlier else {}
        new = list(dict.fromkeys(window for windows in cut for window in windows if window not in known))
        outputs = tokens.run(self._session, self._device, [(CLS, *window, SEP) for window in new])
        known.update((window, output[: len(window) + 2]) for window, output in zip(new, outputs, strict=True))
        passes = []
        for text, (_, offsets), windows in zip(texts, pieces, cut, strict=True):
            rows = [known[window] for window in windows]
            logits = np.max([row[:, :7].mean(axis=0) + row[:, 7:14].max(axis=0) for row in rows], axis=0)
            scores = dict(zip(LABELS, (1 / (1 + np.exp(-logits - self._shifts))).tolist(), strict=True))
            passes.append(
                Pass(text, scores, offsets, np.concatenate([row[1:-1, 14:] for row in rows]), known)
            )
        return passes


def _blank(found: re.Match[str]) -> str:
    return " " * len(found[0])


def _pieces(encoding: Encoding) -> tuple[list[int], list[tuple[int, int]]]:
    """Token ids and offsets. A text with more tokens than prose can have loses those of one character."""
    ids, offsets = encoding.ids, encoding.offsets
    if len(ids) <= _MOST_TOKENS:
        return ids, offsets
    kept = [index for index, (start, end) in enumerate(offsets) if end - start > 1]
    return [ids[index] for index in kept], [offsets[index] for index in kept]


def _windows(ids: list[int]) -> list[Window]:
    """Cut at the ends of sentences where there are any, so that a change to one word moves few cuts."""
    windows, start = [], 0
    while len(ids) - start > _WINDOW:
        ends = (
            end for end in range(start + _WINDOW, start + _WINDOW // 3, -1) if ids[end - 1] in _SENTENCE_ENDS
        )
        end = next(ends, start + min(_WINDOW, (len(ids) - start + 1) // 2))
        windows.append(tuple(ids[start:end]))
        start = end
    return [*windows, tuple(ids[start:])]
