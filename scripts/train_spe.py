"""Train the shipped SPE (see its model card)."""

import random
import re
from collections.abc import Callable
from pathlib import Path

from scripts import corpus
from scripts import data as files
from spe_edge.encoder import SHIPPED, tokens
from spe_edge.spe_model import Mix
from spe_edge.training import Example, Task, build

MIX = Mix({"toxicity": 1.0, "sentiment": 1.0, "reviews": 0.7, "emotion": 0.7})
WORDS = 40_000
PHRASE = 5


def unseen_filter(data: Path) -> Callable[[str], bool]:
    """Whether a text is free of the reviews that DCUS and the attack logs were made from.

    SST-2's phrases are cut from the same reviews as Rotten Tomatoes, so parts of a sentence count too.
    """
    reported = [row["text"] for row in files.rows(data, "papers/rotten_tomatoes/test")]
    reported += [row["original"] for row in files.rows(data, "papers/adv_herel2022/rotten_tomatoes")]
    phrases = {
        tuple(words[start : start + length])
        for words in map(tokens, set(reported))
        for length in range(2, PHRASE + 1)
        for start in range(len(words) - length + 1)
    }

    def unseen(text: str) -> bool:
        words = tuple(tokens(text))
        return not any(words[i : i + PHRASE] in phrases for i in range(max(1, len(words) - PHRASE + 1)))

    return unseen


def harm_tasks(data: Path, seed: int) -> list[Task]:
    """Toxicity and spam. Ordinary posts join the harmless side, and outnumber the rest in calibration."""
    ordinary = [text for name in corpus.ORDINARY for text in corpus.texts(data, name, "train")]
    random.Random(seed).shuffle(ordinary)
    calibration, ordinary = ordinary[:40_000], ordinary[40_000:]

    def task(name: str, source: Callable[..., list[tuple[str, int]]], seen: int, unseen: int) -> Task:
        def examples(part: str, harmless: list[str]) -> list[Example]:
            return [(text, str(label)) for text, label in source(data, part)] + [(t, "0") for t in harmless]

        return Task(
            name, examples("train", ordinary[:seen]), "1", examples("validation", calibration[:unseen]), 8
        )

    return [
        task("toxicity", corpus.toxicity_examples, 80_000, 40_000),
        task("spam", corpus.spam_examples, 40_000, 5_000),
    ]


def meaning_tasks(data: Path) -> list[Task]:
    unseen = unseen_filter(data)
    phrases = [
        (re.sub(r" (?=n't|'\w)|-[lr]rb-", "", row["text"]), row["label"])
        for row in files.rows(data, "papers/sst2/train")
    ]
    reviews = [(r["text"].replace("<br />", " "), r["label"]) for r in files.rows(data, "papers/imdb/train")]
    comments = files.part(data, "forum/goemotions/train", "train")
    return [
        Task("sentiment", [example for example in phrases if unseen(example[0])]),
        Task("reviews", reviews, epochs=10, rate=0.2),
        Task("emotion", [(row["text"], label) for row in comments for label in row["emotions"]], epochs=10),
    ]


def main() -> None:
    options = files.parser(__doc__)
    options.add_argument("--out", type=Path, default=SHIPPED)
    args = options.parse_args()
    tasks = harm_tasks(args.data, args.seed) + meaning_tasks(args.data)
    model = build(tasks, mix=MIX, words=WORDS, seed=args.seed)
    model.save(args.out)
    for task in tasks:
        print(task.name, len(task.examples), "texts", len(model.classifiers[task.name].codes), "words")


if __name__ == "__main__":
    main()
