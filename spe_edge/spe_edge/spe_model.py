"""An SPE as it is stored: quantized fastText classifiers over one vocabulary, and their settings."""

import json
import zipfile
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

FORMAT = 1
DIMENSIONS = 10
SIGNATURE_DIMENSIONS = 64
SETTINGS_FILE = "spe.json"
WEIGHTS_FILE = "weights.npz"
_ARRAYS = ("known", "codes", "centroids", "output")


@dataclass(frozen=True)
class Classifier:
    """One fastText classifier, product-quantized as fastText left it."""

    labels: list[str]
    known: NDArray[np.uint8]  # a bit for each word of the vocabulary
    codes: NDArray[np.uint8]  # known words x parts
    centroids: Floats  # parts x 256 x width of a part
    output: Floats  # labels x dimensions

    def rows(self) -> NDArray[np.intp]:
        """The places in the vocabulary of the words that this classifier knows."""
        return np.flatnonzero(np.unpackbits(self.known))

    def vectors(self) -> Floats:
        """fastText's vector for each of those words."""
        parts, size, width = self.centroids.shape
        places = self.codes + np.arange(parts) * size
        return self.centroids.reshape(-1, width).take(places, axis=0).reshape(len(places), -1)


@dataclass(frozen=True)
class Score:
    """How one classifier's word logits become a probability."""

    label: str
    coefficients: list[float]  # one for each of `encoder.score_features`


@dataclass(frozen=True)
class Mix:
    """How the classifiers' vectors are joined to the words' signatures, whose weight is 1."""

    weights: dict[str, float]  # by classifier; one that is not named stays out of the vector
    knee: float = 0.1  # a word this strong, as a share of a classifier's strongest, counts half
    anchor: float = 4.0  # a constant part, which keeps a short text's vector from swinging on one word
    averaged: bool = False  # the thesis averages the classifiers' vectors; otherwise they are concatenated

    def __post_init__(self) -> None:
        sizes = [abs(weight) for weight in self.weights.values()]
        if (sum(sizes) if self.averaged else max(sizes, default=0)) > 2.5:
            raise ValueError("a weight, or the sum of averaged weights, above 2.5 does not fit the table")
        if self.anchor <= 0:
            raise ValueError("the anchor must be above 0, or an empty text has no vector")


@dataclass(frozen=True)
class Model:
    words: list[str]
    rarity: NDArray[np.uint8]  # 0 for a word that is everywhere, 255 for the rarest
    signatures: NDArray[np.uint8]  # a general word vector for each word, two bits a dimension
    classifiers: dict[str, Classifier]
    scores: dict[str, Score]
    mix: Mix
    threshold: float

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        arrays = {"words": np.frombuffer("\n".join(self.words).encode(), np.uint8)}
        arrays |= {"rarity": self.rarity, "signatures": self.signatures}
        for place, classifier in enumerate(self.classifiers.values()):
            arrays |= {f"{array}{place}": getattr(classifier, array) for array in _ARRAYS}
        np.savez(folder / WEIGHTS_FILE, **arrays)  # type: ignore[arg-type]
        settings = {
            "format": FORMAT,
            "classifiers": {name: classifier.labels for name, classifier in self.classifiers.items()},
            "scores": {name: asdict(score) for name, score in self.scores.items()},
            "mix": asdict(self.mix),
            "threshold": self.threshold,
        }
        (folder / SETTINGS_FILE).write_text(json.dumps(settings, indent=1) + "\n", encoding="utf-8")

    @classmethod
    def read(cls, folder: Path) -> "Model":
        if not ((folder / SETTINGS_FILE).is_file() and (folder / WEIGHTS_FILE).is_file()):
            raise FileNotFoundError(
                f"{folder} is not an SPE folder: it needs {SETTINGS_FILE} and {WEIGHTS_FILE}. "
                "Build one with `python -m spe_edge.train`."
            )
        try:
            settings = json.loads((folder / SETTINGS_FILE).read_bytes())
            if settings["format"] == FORMAT:
                return cls._read(settings, folder / WEIGHTS_FILE)
        except (ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile) as error:
            raise ValueError(f"The SPE in {folder} is damaged ({error}). Copy or build it again.") from error
        raise ValueError(f"{folder} was built by another version of spe_edge. Build it again.")

    @classmethod
    def _read(cls, settings: dict[str, Any], weights: Path) -> "Model":
        with weights.open("rb") as file, np.load(file) as arrays:
            return cls(
                words=arrays["words"].tobytes().decode().split("\n"),
                rarity=arrays["rarity"],
                signatures=arrays["signatures"],
                classifiers={
                    name: Classifier(labels, *(arrays[f"{array}{place}"] for array in _ARRAYS))
                    for place, (name, labels) in enumerate(settings["classifiers"].items())
                },
                scores={name: Score(**score) for name, score in settings["scores"].items()},
                mix=Mix(**settings["mix"]),
                threshold=settings["threshold"],
            )
