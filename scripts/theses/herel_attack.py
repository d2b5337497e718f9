"""Herel's Table 6.3: his attack, TextFooler and DeepWordBug, all on the audit's search loop."""

import random
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from string import ascii_lowercase

import numpy as np
from rapidfuzz.distance import Levenshtein
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from clearpost.audit import edits
from clearpost.audit.attacks import published_attacks
from clearpost.audit.search import Attack, search
from clearpost.audit.vectors import WordVectors
from scripts import data as files
from scripts.theses.minilm import fast_similarity
from scripts.theses.pairs import cosines
from scripts.theses.saved import each
from scripts.theses.seven import Seven
from scripts.theses.tables import percent, show
from scripts.theses.victims import margin_of, victim_folder
from spe_edge.encoder import Encoder

NO_LIMIT = 10**6
HEREL = "Herel's, with Clearpost's SPE"
HEREL_RECIPE = "Herel's, with his recipe's SPE"
HEREL_MINILM = "Herel's, with MiniLM"
# Accuracy before; then accuracy after and words changed, for TextFooler, DeepWordBug and his attack.
PUBLISHED = {
    "rotten_tomatoes": (99, {"TextFooler": (25, 16.6), "DeepWordBug": (8, 22.6), HEREL_RECIPE: (9, 23.7)}),
    "tweeteval_offensive": (
        90,
        {"TextFooler": (35, 17.5), "DeepWordBug": (44, 17.3), HEREL_RECIPE: (31, 23.9)},
    ),
    "tweeteval_hate": (93, {"TextFooler": (36, 14.5), "DeepWordBug": (38, 16.5), HEREL_RECIPE: (21, 25.1)}),
}

Post = tuple[str, str]  # text, label


def substitute(word: str, dice: random.Random) -> list[str]:
    place = dice.randrange(len(word))
    return [word[:place] + dice.choice(ascii_lowercase) + word[place + 1 :]]


def attacks(data: Path, seven: Seven) -> dict[str, Attack]:
    near = {r["word"]: r["neighbors"] for r in files.rows(data, "papers/synonyms/counter_fitted_neighbors")}
    glove, minilm = WordVectors.shipped(), fast_similarity()

    def content(word: str) -> bool:
        return word.lower() not in ENGLISH_STOP_WORDS

    return {
        "TextFooler": Attack(
            [lambda word, _: near.get(word.lower(), [])],
            lambda original, candidate: minilm(original, candidate) >= 0.85,
            constrain_every_step=True,
            may_change=content,
        ),
        "DeepWordBug": Attack(
            [edits.insert, edits.delete, edits.swap, substitute],
            lambda original, candidate: Levenshtein.distance(original, candidate) <= 30,
            may_change=content,
        ),
        HEREL_RECIPE: published_attacks(glove, lambda a, b: cosines(seven.encode, [(a, b, True)])[0])[
            "herel"
        ],
        HEREL: published_attacks(glove)["herel"],
        HEREL_MINILM: published_attacks(glove, minilm)["herel"],
    }


def sample(data: Path, name: str, count: int, seed: int) -> list[Post]:
    """A longer sample starts with the shorter one, so that saved progress still counts."""
    posts = [(row["text"], row["label"]) for row in files.rows(data, f"papers/{name}/test")]
    return random.Random(seed).sample(posts, len(posts))[:count]


def attack_post(margin: Callable[[str, str], float], attack: Attack, seed: int, post: Post) -> list[float]:
    """Right before, fooled, the share of words changed, and queries."""
    found = search(post[0], lambda texts: [margin(text, post[1]) for text in texts], attack, NO_LIMIT, seed)
    return [found.right_before, found.fooled, len(found.changes) / max(1, found.words), found.queries]


def main() -> None:
    options = files.parser(__doc__)
    options.add_argument("--posts", type=int, default=100)
    args = options.parse_args()
    methods = attacks(args.data, Seven(args.data, args.work, args.seed))
    spe = Encoder.load().encode(["A probe, which is not the same for another SPE."]).round(4).tolist()
    for name, (published_before, published) in PUBLISHED.items():
        folder = victim_folder(args.data, args.work, name, args.seed)
        margin = cache(margin_of(folder))  # the attacks ask many of the same questions
        posts = sample(args.data, name, args.posts, args.seed)
        rows = []
        for title, attack in methods.items():
            if title == HEREL_MINILM and name != "rotten_tomatoes":
                continue  # it mostly fails, which means searching every word: too slow for the longer tweets
            answer = partial(attack_post, margin, attack, args.seed)
            found = np.array(
                each(
                    args.work, "attack", (folder.name, title, spe if title == HEREL else None), posts, answer
                )
            )
            right, fooled = found[:, 0] > 0, found[:, 1] > 0
            theirs = ["", "", ""]
            if title in published:
                after, changed = published[title]
                theirs = [str(after), f"{100 * (1 - after / published_before):.0f}", str(changed)]
            ours = [
                percent(right & ~fooled, 0),
                percent(fooled[right], 0),
                f"{100 * found[fooled, 2].mean():.1f}",
            ]
            both = [f"{mine} [{his}]" if his else mine for mine, his in zip(ours, theirs, strict=True)]
            rows.append([title, *both, f"{found[right, 3].mean():.0f}"])
        title = f"{name}, {len(posts)} posts. Accuracy before: {percent(right, 0)} [{published_before}]"
        show(title, ["Attack", "Accuracy after, %", "Success, %", "Words changed, %", "Queries"], rows)


if __name__ == "__main__":
    main()
