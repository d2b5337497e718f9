"""An SPE as it is stored: quantized fastText classifiers over one vocabulary, and their settings."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

FORMAT = 1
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
    """How the classifiers' vectors and the wording are joined into one vector."""

    weights: dict[str, float]  # by classifier; one that is not named stays out of the vector
    knee: float = 0.3  # a word this strong, as a share of a classifier's strongest, counts half
    wording: float = 0.5
    anchor: float = 1.0  # a constant part, which keeps a short text's vector from swinging on one word


@dataclass(frozen=True)
class Model:
    words: list[str]
    rarity: NDArray[np.uint8]  # 0 for a word that is everywhere, 255 for the rarest
    classifiers: dict[str, Classifier]
    scores: dict[str, Score]
    mix: Mix
    threshold: float

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        arrays = {"words": np.frombuffer("\n".join(self.words).encode(), np.uint8), "rarity": self.rarity}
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
                "Build one with `python -m spe_edge.training`."
            )
        settings = json.loads((folder / SETTINGS_FILE).read_bytes())
        if settings.get("format") != FORMAT:
            raise ValueError(f"{folder} was built by another version of spe_edge. Build it again.")
        with np.load(folder / WEIGHTS_FILE) as arrays:
            return cls(
                words=arrays["words"].tobytes().decode().split("\n"),
                rarity=arrays["rarity"],
                classifiers={
                    name: Classifier(labels, *(arrays[f"{array}{place}"] for array in _ARRAYS))
                    for place, (name, labels) in enumerate(settings["classifiers"].items())
                },
                scores={name: Score(**score) for name, score in settings["scores"].items()},
                mix=Mix(**settings["mix"]),
                threshold=settings["threshold"],
            )
