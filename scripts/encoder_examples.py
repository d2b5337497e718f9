"""What the encoder learns from: posts with their targets, some disguised, in batches."""

import json
import random
import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from scripts import corpus
from scripts.attack_logs import Reported, logged, swapped_sentences
from scripts.counterweights import GROUP_NAME, counterweights
from scripts.data import Row, rows
from scripts.perturb import FAMILIES, Edit, Perturber

LABELS = 7  # Detoxify's six, then spam
BATCH_TOKENS = 1400
UNKNOWN = float("nan")
HARMLESS = [0.01] + [0.0] * 6
UNLABELLED = [UNKNOWN] * 6 + [0.0]
TRAINED_FAMILIES = [*FAMILIES, "real_word", "real_word", "insert", "replace"]


@dataclass(frozen=True)
class Example:
    ids: list[int]
    targets: list[float]
    marks: list[tuple[bool, bool, bool]]  # for each token: misspelt, swapped, and whether that hides harm


def targets(post: Row, trust: float) -> list[float]:
    """Blend the teacher's scores with the human label, by `trust`. What neither settles is left unknown."""
    human, teacher, hate_only = post["toxic"], post["teacher"], post["source"] in corpus.HATE_ONLY
    if teacher is None:
        labels = [0.96] + [UNKNOWN] * 5 if human else HARMLESS[:6]
    elif human is None:
        labels = [teacher[0] * 0.85, *teacher[1:]]
    elif hate_only and not human:
        # Not hateful, so only its swearing counts: the teacher takes a group's name for an attack.
        rude = min(teacher[0], 1.2 * max(teacher[2], teacher[4]))
        labels = [0.8 * rude, *(score * rude for score in teacher[1:5]), 0.0]
    else:
        labels = [trust * human + (1 - trust) * teacher[0], *teacher[1:]]
    if hate_only and human:
        labels[5] = 0.8 if post["source"].startswith("forum/dynahate") else labels[5]
    return [*labels, 0.0]


def posts(
    data: Path, taught: list[Row], reported: Reported, rng: random.Random
) -> list[tuple[str, list[float]]]:
    found = [(post["text"], targets(post, trust=0.65)) for post in taught]
    for text, spam in corpus.spam_examples(data, "train"):
        if spam or rng.random() < 0.5:
            found.append((text, [0.02 if spam else UNKNOWN] + [0.0] * 5 + [float(spam)]))
    # For the detector alone: richer prose than forums have, and languages that are no misspelling.
    reviews = (row["text"].replace("<br />", " ") for row in rows(data, "papers/imdb/train"))
    prose = [s for text in reviews for s in re.split(r"(?<=[.!?]) +", text) if 30 < len(s) < 140]
    foreign = [text for name in corpus.FOREIGN for text in corpus.texts(data, name, "train")]
    critics = [row["text"] for row in rows(data, "papers/rotten_tomatoes/train")]
    unlabelled = rng.sample(prose, 9000) + critics + rng.sample(foreign, 1000)
    return found + [(text, UNLABELLED) for text in unlabelled if not reported.holds(text)]


def _is_everyday(post: Row, rng: random.Random) -> bool:
    """Every harmless post that names a group, and a few of the others."""
    return post["source"] not in corpus.HATE_ONLY and (
        bool(GROUP_NAME.search(post["text"])) or rng.random() < 0.1
    )


def example(
    text: str, labels: list[float], perturber: Perturber, tokenizer: Tokenizer, rng: random.Random
) -> Example:
    draw, count = rng.random(), rng.choice([1, 1, 2, 3])
    misspelt, swapped = (0.2, 0.6) if np.isnan(labels[0]) else (0.22, 0.35)
    edits: list[Edit] = []
    if draw < misspelt:
        text, edits = perturber.disguise(text, count, TRAINED_FAMILIES)
    elif draw < swapped:
        text, edits = perturber.swap(text, count)
    harmful = labels[0] > 0.3 or labels[-1] > 0.3
    hiding = [edit for edit in edits if harmful and max(map(perturber.share, edit.original.split())) > 0.6]
    # Where harm may now be hidden, undoing that is the chain's job.
    return marked(text, [UNKNOWN] * LABELS if hiding else labels, edits, hiding, tokenizer)


def marked(
    text: str, labels: list[float], edits: list[Edit], hiding: list[Edit], tokenizer: Tokenizer
) -> Example:
    encoding, marks = tokenizer.encode(text), []
    for start, end in encoding.offsets:
        edit = next((edit for edit in edits if start < edit.end and edit.start < end), None)
        swapped = edit is not None and edit.family == "synonym"
        marks.append((edit is not None and not swapped, swapped, edit in hiding))
    return Example(encoding.ids, labels, marks)


def batches(examples: list[Example], rng: random.Random) -> list[list[Example]]:
    """Batches of like lengths, so that little time goes to padding."""
    grouped: list[list[Example]] = [[]]
    for item in sorted(examples, key=lambda item: len(item.ids) + rng.random() * 2):
        if (len(grouped[-1]) + 1) * (len(item.ids) + 6) > BATCH_TOKENS:
            grouped.append([])
        grouped[-1].append(item)
    rng.shuffle(grouped)
    return grouped


def lessons(
    data: Path, work: Path, epochs: int, tokenizer: Tokenizer, rng: random.Random
) -> tuple[list[list[Example]], list[list[Example]]]:
    """The batches of all the epochs, and those of the last pass."""
    reported, perturber = Reported(data), Perturber(data, rng)
    taught = [json.loads(line) for line in (work / "taught.jsonl").read_text().splitlines()]
    pool = posts(data, taught, reported, rng)
    attacks = swapped_sentences(logged(data, reported))
    harmless = [text for text, labels in pool if labels[0] < 0.02 and not labels[-1] and len(text) < 150]
    steps = []
    for _ in range(epochs):
        written = [(text, HARMLESS) for text in counterweights(harmless, rng)]
        examples = [example(*post, perturber, tokenizer, rng) for post in pool + written]
        attacked = rng.sample(attacks, len(attacks) * 4 // 5)
        examples += [marked(text, UNLABELLED, edits, [], tokenizer) for _, text, edits in attacked]
        steps += batches(examples, rng)

    # Those epochs make a good detector, but the classifier learns the human labels' noise by heart. A last,
    # short pass draws it back to the teacher's smoother scores.
    scored = [(post["text"], targets(post, trust=0.3)) for post in taught if post["teacher"]]
    written = [(text, HARMLESS) for _ in range(2) for text in counterweights(harmless, rng)]
    others = [post for post in pool[len(taught) :] if rng.random() < 0.25] + [
        (post["text"], HARMLESS) for post in taught if post["toxic"] == 0 and _is_everyday(post, rng)
    ]
    examples = [
        example(text, labels, perturber, tokenizer, rng) for text, labels in scored + written + others
    ]
    examples += [marked(text, UNLABELLED, edits, [], tokenizer) for _, text, edits in attacks[::3]]
    return steps, batches(examples, rng)
