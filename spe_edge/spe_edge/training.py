"""Build an SPE from labelled texts. Needs the `train` extra."""

import random
import tempfile
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from spe_edge.encoder import (
    BUCKETS,
    NEGATIONS,
    Encoder,
    made_up_signatures,
    score_features,
    score_terms,
    tokens,
    word_logits,
)
from spe_edge.spe_model import DIMENSIONS, SIGNATURE_DIMENSIONS, Classifier, Floats, Mix, Model, Score

PART_WIDTH = 2
CENTROIDS = 256
LONGEST_WORD = 30
LEAST_UPDATES = 100_000  # a small file gets more epochs, or fastText learns nothing from it

Example = tuple[str, str]  # text, label
Pair = tuple[str, str, bool]  # two texts, and whether they mean the same


@dataclass(frozen=True)
class Task:
    """One classifier's training data."""

    name: str
    examples: Sequence[Example]
    scored: str | None = None  # the label whose probability `Encoder.scores` gives, for a two-label task
    calibration: Sequence[Example] = ()  # unseen texts to fit that probability on; else a fifth is held out
    epochs: int = 5
    rate: float = 0.1


def build(
    tasks: Sequence[Task],
    *,
    words: int = 40_000,
    embed: Callable[[list[str]], Floats] | None = None,
    seed: int = 0,
) -> Model:
    """Train and quantize a classifier for each task, over the `words` commonest words of them all.

    `embed` gives general word vectors for the signatures. Without it, the shipped SPE's are borrowed.
    The threshold is only a start: see `calibrate`.
    """
    if not tasks or len({task.name for task in tasks}) < len(tasks):
        raise ValueError("an SPE needs at least one task, and each task a name of its own")
    for task in tasks:
        _check(task)
    vocabulary, rarity = _vocabulary(tasks, words)
    rows = {word: row for row, word in enumerate(vocabulary)}
    classifiers, scores = {}, {}
    for task in tasks:
        classifier = classifiers[task.name] = extract(train(task, rows, seed), rows)
        if task.scored is None:
            continue
        unseen = task.calibration
        if not unseen:
            seen, unseen = _hold_out(task.examples, seed)
            classifier = extract(train(replace(task, examples=seen), rows, seed), rows)
        scores[task.name] = _calibrate_score(classifier, task.scored, unseen, vocabulary)
    signatures = _signatures(embed(vocabulary)) if embed else _borrowed_signatures(vocabulary)
    mix = Mix(dict.fromkeys(classifiers, round(len(tasks) ** -0.5, 3)))
    return Model(vocabulary, rarity, signatures, classifiers, scores, mix, threshold=0.95)


def train(task: Task, rows: dict[str, int], seed: int = 0) -> Any:
    """A task's quantized fastText model. It takes one thread, since only then is it repeatable."""
    import fasttext

    labels = sorted({label for _, label in task.examples})
    if not any(word in rows for text, _ in task.examples for word in tokens(text)):
        raise ValueError(f"{task.name} has no word in the vocabulary")
    # fastText splits a label at spaces, so it gets each label's UTF-8 in hex.
    marks = {label: f"__label__{label.encode().hex()}" for label in labels}
    lines = [
        " ".join([marks[label], *filter(rows.__contains__, tokens(text))]) for text, label in task.examples
    ]
    random.Random(seed).shuffle(lines)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "examples.txt"
        path.write_text("\n".join(lines) + "\n", encoding="utf-8")
        model = fasttext.train_supervised(
            str(path),
            dim=DIMENSIONS,
            epoch=max(task.epochs, LEAST_UPDATES // len(lines)),
            lr=task.rate,
            thread=1,
            seed=seed,
            verbose=0,
        )
    if len(model.words) >= CENTROIDS:  # fastText refuses fewer, and they fit the codes as they are
        model.quantize(dsub=PART_WIDTH, thread=1, verbose=0)
    return model


def extract(model: Any, rows: dict[str, int]) -> Classifier:
    """The same numbers as a fastText model holds, in the form that `Encoder` reads without fastText."""
    words = sorted(filter(rows.__contains__, model.words), key=rows.__getitem__)
    known = np.zeros(len(rows), bool)
    known[[rows[word] for word in words]] = True
    # Not get_word_vector, which fasttext-community scales to unit length.
    vectors = np.array([model.get_input_vector(model.get_word_id(word)) for word in words])
    parts = vectors.reshape(len(words), -1, PART_WIDTH)
    codes = np.zeros(parts.shape[:2], np.uint8)
    centroids = np.zeros((parts.shape[1], CENTROIDS, PART_WIDTH), np.float32)
    for part in range(parts.shape[1]):
        used, codes[:, part] = np.unique(parts[:, part], axis=0, return_inverse=True)
        centroids[part, : len(used)] = used
    labels = [bytes.fromhex(label.removeprefix("__label__")).decode() for label in model.labels]
    # The public getter refuses a quantized model, though its output matrix is left as it was.
    return Classifier(labels, np.packbits(known), codes, centroids, np.array(model.f.getOutputMatrix()))


def calibrate(model: Model, pairs: Sequence[Pair]) -> Model:
    """The model with the threshold that best tells the preserved pairs from the others."""
    preserved = np.array([same for _, _, same in check_pairs(pairs)], bool)
    encoder = Encoder(model)
    similarities = np.array([encoder.similarity(a, b) for a, b, _ in pairs])
    return replace(model, threshold=round(best_threshold(similarities, preserved), 6))


def check_pairs(pairs: Sequence[Pair]) -> Sequence[Pair]:
    if len({same for _, _, same in pairs}) < 2:
        raise ValueError("a threshold needs pairs of both kinds: meaning preserved, and not")
    return pairs


def best_threshold(similarities: NDArray[Any], preserved: NDArray[np.bool_]) -> float:
    """The cut with the most right answers, midway between two neighbouring values."""
    values = np.unique(similarities)
    cuts = np.concatenate([[values[0] - 1e-4], (values[1:] + values[:-1]) / 2, [values[-1] + 1e-4]])
    missed = np.searchsorted(np.sort(similarities[preserved]), cuts)
    refused = np.searchsorted(np.sort(similarities[~preserved]), cuts)
    return float(cuts[np.argmax(refused - missed)])


def _check(task: Task) -> None:
    counts = Counter(label for text, label in task.examples if tokens(text))
    if len(counts) < 2:
        raise ValueError(f"{task.name} needs texts with at least two different labels")
    if task.scored is None:
        return
    if len(counts) != 2 or task.scored not in counts:
        raise ValueError(
            f"to be scored, {task.name} needs two labels, one of them {task.scored!r}; "
            f"it has {sorted(counts)[:10]}"
        )
    if min(counts.values()) < 5:
        raise ValueError(f"to be scored, {task.name} needs at least 5 texts for each label")


def _vocabulary(tasks: Sequence[Task], size: int) -> tuple[list[str], NDArray[np.uint8]]:
    counts: Counter[str] = Counter()
    for task in tasks:
        for text, _ in task.examples:
            counts.update(set(tokens(text)))
    counts.update(set(NEGATIONS.split()) - counts.keys())
    words = sorted((word for word in counts if len(word) <= LONGEST_WORD), key=lambda w: (-counts[w], w))[
        :size
    ]
    surprise = np.log((sum(len(task.examples) for task in tasks) + 1) / np.array([counts[w] for w in words]))
    return words, np.ceil(255 * np.sqrt(surprise / surprise.max(initial=1e-9))).astype(np.uint8)


def _signatures(vectors: Floats) -> NDArray[np.uint8]:
    """The vectors' main directions, whitened, at two bits each."""
    centred = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    centred -= centred.mean(axis=0)
    spreads, directions = np.linalg.eigh(centred.T @ centred)
    white = centred @ directions[:, -SIGNATURE_DIMENSIONS:] / np.sqrt(spreads[-SIGNATURE_DIMENSIONS:])
    levels = np.digitize(white / white.std(axis=1, keepdims=True), [-0.98, 0, 0.98])
    return (levels.reshape(len(levels), -1, 4) << np.arange(0, 8, 2)).sum(axis=2).astype(np.uint8)


def _borrowed_signatures(vocabulary: list[str]) -> NDArray[np.uint8]:
    shipped = Encoder.load().model
    known = dict(zip(shipped.words, shipped.signatures, strict=True))
    made_up = made_up_signatures(BUCKETS + len(vocabulary))[BUCKETS:]
    return np.array([known.get(word, other) for word, other in zip(vocabulary, made_up, strict=True)])


def _hold_out(examples: Sequence[Example], seed: int) -> tuple[list[Example], list[Example]]:
    """Four fifths and one fifth of each label's examples."""
    mixed = random.Random(seed).sample(list(examples), len(examples))
    mixed.sort(key=lambda example: example[1])
    return [example for place, example in enumerate(mixed) if place % 5], mixed[::5]


def _calibrate_score(
    classifier: Classifier, label: str, examples: Sequence[Example], vocabulary: list[str]
) -> Score:
    known = [vocabulary[row] for row in classifier.rows()]
    terms = dict(zip(known, score_terms(word_logits(classifier, label)).tolist(), strict=True))
    features = []
    for text, _ in examples:
        found = [terms.get(word, (0, 0)) for word in tokens(text)]
        features.append(score_features(sum(t[0] for t in found), sum(t[1] for t in found), len(found)))
    coefficients = _logistic(np.array(features), np.array([given == label for _, given in examples]))
    return Score(label, [round(float(value), 6) for value in coefficients])


def _logistic(features: NDArray[Any], positive: NDArray[np.bool_]) -> NDArray[Any]:
    """Newton's method. Platt's softened targets keep the answer finite when the labels separate."""
    targets = np.where(positive, 1 - 1 / (positive.sum() + 2), 1 / ((~positive).sum() + 2))
    coefficients = np.zeros(features.shape[1])
    ridge = np.eye(len(coefficients)) * 0.1
    for _ in range(60):
        p = 0.5 + 0.5 * np.tanh(features @ coefficients / 2)
        slope = features.T @ (p - targets) + ridge @ coefficients
        coefficients -= 0.5 * np.linalg.solve(features.T * (p * (1 - p)) @ features + ridge, slope)
    return coefficients
