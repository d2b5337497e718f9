"""Classifiers other than the default: an exported folder, or any function from texts to scores."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Protocol

import numpy as np

from clearpost import tokens
from clearpost.errors import SetupError
from clearpost.runtime import open_session

ScoreFunction = Callable[[list[str]], Sequence[Mapping[str, float]]]


class Classifier(Protocol):
    """A black box. With `exclusive` labels one wins; otherwise each is a yes or no of its own."""

    labels: tuple[str, ...]
    harm_labels: tuple[str, ...]
    exclusive: bool

    def __call__(self, texts: list[str]) -> list[dict[str, float]]: ...


class FunctionClassifier:
    def __init__(
        self, function: ScoreFunction, harm_labels: Iterable[str] | None, exclusive: bool | None
    ) -> None:
        self._function = function
        (trial,) = self(["Good morning."])
        self.labels = tuple(trial)
        sums_to_one = len(trial) > 1 and abs(sum(trial.values()) - 1) < 1e-4
        self.exclusive = sums_to_one if exclusive is None else exclusive
        # Unless told otherwise, never lower a yes-or-no label: it is most likely a harm.
        self.harm_labels = tuple(
            harm_labels if harm_labels is not None else () if self.exclusive else self.labels
        )
        if unknown := [label for label in self.harm_labels if label not in self.labels]:
            raise ValueError(
                f"The classifier has no label {', '.join(unknown)}. It has {', '.join(self.labels)}."
            )

    def __call__(self, texts: list[str]) -> list[dict[str, float]]:
        rows = self._function(texts)
        if len(rows) != len(texts) or not all(isinstance(row, Mapping) and row for row in rows):
            raise TypeError("A classifier must return one mapping from label to score for each text.")
        return [{label: float(score) for label, score in row.items()} for row in rows]


class FolderClassifier:
    """A model written by `clearpost export`."""

    def __init__(self, folder: Path, device: str) -> None:
        quantized = folder / "model.int8.onnx"
        self.graph = quantized if device == "cpu" and quantized.exists() else folder / "model.onnx"
        try:
            settings = json.loads((folder / "classifier.json").read_bytes())
            self.labels, self.harm_labels = tuple(settings["labels"]), tuple(settings["harm_labels"])
            self.exclusive, self._pad_id = bool(settings["exclusive"]), int(settings["pad_id"])
            self._tokenizer = tokens.load_tokenizer(folder / "tokenizer.json")
            self._window = settings["max_tokens"] - self._tokenizer.num_special_tokens_to_add(False)
            self._session = open_session(self.graph, device)
        except Exception as error:  # tokenizers and ONNX Runtime raise nothing narrower
            raise SetupError(
                f"{folder} is not a whole classifier folder ({error}). Make it with `clearpost export`."
            ) from error
        self._device = device

    def __call__(self, texts: list[str]) -> list[dict[str, float]]:
        windows = [self._windows(text) for text in texts]
        logits = iter(
            tokens.run(self._session, self._device, [row for rows in windows for row in rows], self._pad_id)
        )
        return [self._scores(np.array([next(logits) for _ in rows], np.float64), rows) for rows in windows]

    def _windows(self, text: str) -> list[list[int]]:
        encoding = tokens.encode(self._tokenizer, text)
        encoding.truncate(self._window)
        whole = self._tokenizer.post_process(encoding)
        return [part.ids or [self._pad_id] for part in (whole, *whole.overflowing)]

    def _scores(self, logits: np.ndarray, rows: list[list[int]]) -> dict[str, float]:
        """A long post is as harmful as its worst window. Other labels take the mean."""
        if self.exclusive:
            logits = logits - np.logaddexp.reduce(logits, axis=1, keepdims=True)
        scores = np.exp(logits if self.exclusive else -np.logaddexp(0, -logits))
        harmful = np.isin(self.labels, self.harm_labels)
        if self.exclusive and harmful.any():
            merged = scores[scores[:, harmful].sum(axis=1).argmax()]
        else:
            merged = np.where(
                harmful, scores.max(axis=0), np.average(scores, axis=0, weights=[len(r) for r in rows])
            )
        return dict(zip(self.labels, merged.tolist(), strict=True))
