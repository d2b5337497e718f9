"""Word vectors, for an attacker's word swaps."""

import itertools
from pathlib import Path
from random import Random

import numpy as np

from clearpost.audit.search import WORD, Transformation
from clearpost.files import FileError

SHIPPED = Path(__file__).parent / "glove" / "glove.npz"
MAX_WORDS = 400_000  # files list the commonest words first


class WordVectors:
    def __init__(self, words: list[str], vectors: np.ndarray) -> None:
        self._words = words
        self._rows = {word: row for row, word in reversed(list(enumerate(words)))}
        vectors = vectors.astype(np.float32)
        self._vectors = vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)

    @classmethod
    def shipped(cls) -> "WordVectors":
        with np.load(SHIPPED) as table:
            return cls(table["words"].tobytes().decode().split("\n"), table["vectors"])

    @classmethod
    def read(cls, path: Path) -> "WordVectors":
        """GloVe's, word2vec's or fastText's text format: a word and its numbers on each line."""
        words: list[str] = []
        vectors: list[np.ndarray] = []
        with path.open(encoding="utf-8-sig", errors="replace") as lines:
            for number, line in enumerate(itertools.islice(lines, MAX_WORDS), 1):
                word, *numbers = line.split() or [""]
                is_size_line = number == 1 and len(numbers) == 1
                if is_size_line or not WORD.fullmatch(word):
                    continue
                if vectors and len(numbers) > len(vectors[0]):  # an entry with spaces in it
                    continue
                try:
                    vector = np.array(numbers, np.float32)
                except ValueError:
                    vector = np.empty(0, np.float32)
                if len(vector) < (len(vectors[0]) if vectors else 2) or not np.isfinite(vector).all():
                    raise FileError(
                        f"{path}, line {number}: expected a word and its vector, in GloVe's text format."
                    )
                words.append(word)
                vectors.append(vector)
        if len(words) < 2:
            raise FileError(f"{path} holds no word vectors in GloVe's text format.")
        return cls(words, np.stack(vectors))

    def nearest(self, word: str, count: int) -> list[str]:
        """The nearest other words, nearest first and in the word's letter case."""
        row = self._rows.get(word.lower())
        if row is None:
            return []
        distances = -(self._vectors @ self._vectors[row])
        close = np.argpartition(distances, min(count, len(distances) - 1))[: count + 1]
        found = [self._words[other] for other in close[np.argsort(distances[close])] if other != row][:count]
        if len(word) > 1 and word.isupper():
            return [each.upper() for each in found]
        return [each.capitalize() for each in found] if word.istitle() else found

    def swaps(self, count: int) -> Transformation:
        def neighbours(word: str, dice: Random) -> list[str]:
            return self.nearest(word, count)

        return neighbours
