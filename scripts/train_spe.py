"""Train the shipped SPE (see its model card)."""

import itertools
import random
import re
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np
from sklearn.metrics import roc_auc_score

from scripts import corpus
from scripts import data as files
from scripts.theses import pairs, tuning_pairs
from scripts.theses.minilm import sentence_vectors
from scripts.theses.saved import saved
from spe_edge.encoder import SHIPPED, Encoder, tokens
from spe_edge.spe_model import Floats, Mix, Model
from spe_edge.training import Example, Pair, Task, build, calibrate

FEELINGS = {
    "positive": "admiration amusement approval caring desire excitement gratitude joy love optimism "
    "pride relief",
    "negative": "anger annoyance disappointment disapproval disgust embarrassment fear grief nervousness "
    "remorse sadness",
}
PHRASE = 5
OPPOSITES_AUC = 0.96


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


def harmless_mentions(data: Path) -> list[Example]:
    """The hate sets' other posts, less those with a word that is nearly always abuse elsewhere.

    Without them, every mention of a group that the classifier has seen is hateful, and so is its name.
    """
    sources = corpus.labelled(data, "train")
    seen: Counter[str] = Counter()
    toxic: Counter[str] = Counter()
    for text, label in (post for name in sources.keys() - corpus.HATE_ONLY for post in sources[name]):
        words = set(tokens(text))
        seen.update(words)
        toxic.update(words if label else ())
    abuse = {word for word, count in seen.items() if count >= 10 and toxic[word] >= 0.92 * count}
    posts = (text for name in sorted(corpus.HATE_ONLY) for text, label in sources[name] if not label)
    return [(text, "0") for text in posts if abuse.isdisjoint(tokens(text))]


def harm_tasks(data: Path, seed: int) -> list[Task]:
    """Toxicity and spam. Ordinary posts join the harmless side, and outnumber the rest in calibration."""
    ordinary = [text for name in corpus.ORDINARY for text in corpus.texts(data, name, "train")]
    random.Random(seed).shuffle(ordinary)
    harmless = [(text, "0") for text in ordinary]
    unseen, seen = harmless[:40_000], harmless[40_000:]

    def named(examples: list[tuple[str, int]]) -> list[Example]:
        return [(text, str(label)) for text, label in examples]

    toxic = named(corpus.toxicity_examples(data, "train")) + harmless_mentions(data) * 3
    toxic_unseen = named(corpus.toxicity_examples(data, "validation"))
    spam, spam_unseen = (named(corpus.spam_examples(data, part)) for part in ("train", "validation"))
    return [
        Task("toxicity", toxic + seen[:160_000], "1", toxic_unseen[::3] + unseen, epochs=6),
        Task("spam", spam + seen[:60_000], "1", spam_unseen + unseen[:8_000], epochs=8),
    ]


def meaning_tasks(data: Path) -> list[Task]:
    unseen = unseen_filter(data)
    phrases = [
        (re.sub(r" (?=n't|'\w)|-[lr]rb-", "", row["text"]), row["label"])
        for row in files.rows(data, "papers/sst2/train")
    ]
    reviews = [(r["text"].replace("<br />", " "), r["label"]) for r in files.rows(data, "papers/imdb/train")]
    comments = files.part(data, "forum/goemotions/train", "train")
    emotions = [(row["text"], label) for row in comments for label in row["emotions"]]
    moods = [(text, mood) for text, label in emotions for mood in FEELINGS if label in FEELINGS[mood].split()]
    # One classifier on all three sources knows more words, and better, than three on one each.
    sentiment = [example for example in phrases if unseen(example[0])] + moods + reviews
    return [Task("sentiment", sentiment, epochs=8, rate=0.2), Task("emotion", emotions, epochs=10)]


def choose_mix(model: Model, tuning: list[list[Pair]]) -> Model:
    """The tasks, weights and way of joining that judge neighbour swaps best, while telling opposites."""
    found = []
    grid = itertools.product((0.3, 0.4, 0.5, 0.7, 1.0), (0, 0.25, 0.5), (0, 0.3), (0.03, 0.1), (False, True))
    for sentiment, toxicity, emotion, knee, averaged in grid:
        weights = {"sentiment": sentiment, "toxicity": toxicity, "emotion": emotion}
        mix = Mix({name: weight for name, weight in weights.items() if weight}, knee, averaged=averaged)
        encoder = Encoder(replace(model, mix=mix))
        aucs = [roc_auc_score(pairs.preserved(s), pairs.cosines(encoder.encode, s)) for s in tuning]
        found.append((aucs[0] - (aucs[1] < OPPOSITES_AUC), aucs, mix))
    found.sort(key=lambda entry: -entry[0])
    for title, fits in {
        "chosen": lambda mix: True,
        "best averaged": lambda mix: mix.averaged and len(mix.weights) > 1,
        "best concatenated": lambda mix: not mix.averaged and len(mix.weights) > 1,
        "best with emotion": lambda mix: "emotion" in mix.weights,
        "best without toxicity": lambda mix: "toxicity" not in mix.weights,
    }.items():
        print(title, *next((np.round(aucs, 3), mix) for _, aucs, mix in found if fits(mix)))
    mix = found[0][2]
    used = {name: c for name, c in model.classifiers.items() if name in mix.weights or name in model.scores}
    return replace(model, mix=mix, classifiers=used)


def main() -> None:
    options = files.parser(__doc__)
    options.add_argument("--out", type=Path, default=SHIPPED)
    args = options.parse_args()

    def embed(words: list[str]) -> Floats:
        return saved(args.work, "word-vectors", words, lambda: sentence_vectors()(words))

    tasks = harm_tasks(args.data, args.seed) + meaning_tasks(args.data)
    model = build(tasks, embed=embed, seed=args.seed)
    for task in tasks:
        print(task.name, len(task.examples), "texts,", len(model.classifiers[task.name].codes), "words")
    tuning = [tuning_pairs.labelled(args.data), pairs.swaps("tuning")]
    calibrate(choose_mix(model, tuning), tuning[0] + tuning[1]).save(args.out)


if __name__ == "__main__":
    main()
