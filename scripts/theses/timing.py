"""The wall-clock comparisons, on one thread. Run it on a quiet machine, after the other three commands."""

import random
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch

from clearpost.audit.search import Attack
from scripts import corpus
from scripts import data as files
from scripts.theses import herel_attack, lin_defence, lstm
from scripts.theses.lin_published import Published
from scripts.theses.seven import Seven, line
from scripts.theses.tables import bootstrap, interval, show
from scripts.theses.victims import margin_of, victim_folder
from spe_edge.encoder import Encoder


def race(methods: dict[str, Callable[[Any], object]], items: Sequence[Any]) -> dict[str, np.ndarray]:
    """Seconds for each item but the first, which warms up. Methods take turns, so drift hits all alike."""
    seconds: dict[str, list[float]] = {name: [] for name in methods}
    for item in items:
        for name, method in methods.items():
            start = time.perf_counter()
            method(item)
            seconds[name].append(time.perf_counter() - start)
    return {name: np.array(found[1:]) for name, found in seconds.items()}


def show_race(title: str, unit: str, scale: float, seconds: dict[str, np.ndarray]) -> None:
    """The first method is the one to beat."""
    peer = next(iter(seconds.values()))

    def ratio(found: np.ndarray, rows: np.ndarray) -> float:
        return peer[rows].sum() / found[rows].sum()

    rows = [
        [name, f"{found.mean() * scale:,.1f}", interval(*bootstrap(partial(ratio, found), len(found)))]
        for name, found in seconds.items()
    ]
    show(title, ["Method", unit, "Times as fast as the first"], rows)


def time_encoding(data: Path, seven: Seven, count: int, seed: int) -> None:
    """fastText is spared the cleaning of its input, which `encode` does for itself."""
    posts = random.Random(seed).sample(corpus.texts(data, "forum/goemotions/dev", "test"), count)
    batches = [(posts[i : i + 20], [line(post) for post in posts[i : i + 20]]) for i in range(0, count, 20)]
    encoder, models = Encoder.load(), list(seven.models.values())
    methods: dict[str, Callable[[Any], object]] = {
        "Seven fastText calls": lambda batch: [m.get_sentence_vector(t) for t in batch[1] for m in models],
        "`encode`, one text a call": lambda batch: [encoder.encode([text]) for text in batch[0]],
        "`encode`, 20 texts a call": lambda batch: encoder.encode(batch[0]),
        "`scores`": lambda batch: [encoder.scores(text) for text in batch[0]],
    }
    # One method after another: in turns, the first would fill the processor's cache for the next.
    seconds = {name: race({name: method}, batches)[name] for name, method in methods.items()}
    show_race(f"Sentence vectors, {count} Reddit comments", "µs a text", 1e6 / 20, seconds)


def time_attacks(data: Path, work: Path, seven: Seven, count: int, seed: int) -> None:
    every = herel_attack.attacks(data, seven)
    attacks = {name: every[name] for name in (herel_attack.HEREL_MINILM, herel_attack.HEREL)}
    margin = margin_of(victim_folder(data, work, "rotten_tomatoes", seed))
    posts = herel_attack.sample(data, "rotten_tomatoes", count + 1, seed)

    def run(attack: Attack, post: herel_attack.Post) -> None:
        herel_attack.attack_post(margin, attack, seed, post)

    def check(attack: Attack, post: herel_attack.Post) -> None:
        attack.constraint(post[0], post[0] + " now")

    seconds = race({name: partial(run, attack) for name, attack in attacks.items()}, posts)
    show_race(f"The whole attack, {count} Rotten Tomatoes posts", "ms a post", 1e3, seconds)
    seconds = race({name: partial(check, attack) for name, attack in attacks.items()}, posts)
    show_race(f"Its constraint alone, {count} new pairs", "µs a pair", 1e6, seconds)


def time_defences(data: Path, work: Path, count: int, seed: int) -> None:
    classify = lstm.trained(data, work, seed).classify
    reviews = lin_defence.sample(data, count + 1, seed)
    texts = [found[-1] for found in lin_defence.attacked(work, reviews, classify, seed)]
    published = Published(data, work, seed, classify)
    methods: dict[str, Callable[[Any], object]] = {
        lin_defence.LIN: lambda text: published.vote(published.recover(text)),
        lin_defence.OURS: lin_defence.our_label(classify)[0],
    }
    show_race(
        f"Defending the LSTM, {count} reviews after the mixed attack",
        "ms a review",
        1e3,
        race(methods, texts),
    )


def main() -> None:
    options = files.parser(__doc__)
    options.add_argument("--texts", type=int, default=1000, help="to encode; a multiple of 20, 1000 at most")
    options.add_argument("--posts", type=int, default=14, help="to attack")
    options.add_argument("--reviews", type=int, default=8, help="to defend")
    args = options.parse_args()
    torch.set_num_threads(1)
    seven = Seven(args.data, args.work, args.seed)
    time_encoding(args.data, seven, args.texts, args.seed)
    time_attacks(args.data, args.work, seven, args.posts, args.seed)
    time_defences(args.data, args.work, args.reviews, args.seed)


if __name__ == "__main__":
    main()
