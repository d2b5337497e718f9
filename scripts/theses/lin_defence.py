"""Lin's Tables 4.4 to 4.6: an LSTM on IMDb under his three attacks, with each defence in front of it."""

import random
import re
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

import numpy as np
from textblob import Word

from clearpost.audit.attacks import published_attacks
from clearpost.audit.search import Attack, search
from clearpost.audit.vectors import WordVectors
from scripts import data as files
from scripts.theses import lstm
from scripts.theses.chart import draw
from scripts.theses.lin_published import Classify, Published, winner
from scripts.theses.lstm import Review
from scripts.theses.saved import each, forget
from scripts.theses.tables import interval, percent, show, won_back

CONDITIONS = ("No attack", "Character", "Word", "Mixed")
NONE, SPELLING, LIN, OURS = "No defence", "Spell check", "Lin's chain", "Clearpost"
PUBLISHED_CLEAN = 88.7
PUBLISHED = {
    NONE: (68.1, 76.2, 61.7),
    SPELLING: (73.1, 75.8, 67.2),
    "DISP": (77.4, 79.3, 74.6),
    LIN: (81.6, 80.1, 77.5),
}

Defence = Callable[[list[str]], list[str]]  # a review in each condition; the label given to each


def sample(data: Path, count: int, seed: int, skip: int = 0) -> list[Review]:
    reviews = lstm.reviews(data, "test")
    return random.Random(seed).sample(reviews, len(reviews))[skip : skip + count]


def attacked(work: Path, reviews: list[Review], classify: Classify, seed: int) -> list[list[str]]:
    """Each review in each condition. An attack that fails leaves the review as it was."""
    published = published_attacks(WordVectors.shipped())
    attacks = [published[f"lin-{condition.lower()}"] for condition in CONDITIONS[1:]]
    return each(work, "lin-attacks", seed, reviews, partial(_attack, classify, attacks, seed))


def _attack(classify: Classify, attacks: list[Attack], seed: int, review: Review) -> list[str]:
    text, label = review
    known: dict[str, float] = {}  # the three attacks rank the same words

    def victim(texts: list[str]) -> list[float]:
        new = [text for text in texts if text not in known]
        known.update(zip(new, (2 * scores[label] - 1 for scores in classify(new)), strict=True))
        return [known[text] for text in texts]

    return [text, *(search(text, victim, attack, 10**6, seed).text for attack in attacks)]


@cache
def _corrected(word: str) -> str:
    return str(Word(word).correct())


def spell_check(text: str) -> str:
    """`TextBlob.correct`, remembering each word's answer."""
    return re.sub(r"\w+", lambda word: _corrected(word[0]), text)


def lin_defence(chain: Published, classify: Classify) -> Defence:
    """As in his tables: the detector against characters, the vote against words, and otherwise both."""

    def defend(texts: list[str]) -> list[str]:
        chain.forget()
        vote = cache(chain.vote)
        clean, character, word, mixed = texts
        recovered = winner(classify([chain.recover(character)])[0])
        return [vote(chain.recover(clean)), recovered, vote(word), vote(chain.recover(mixed))]

    return defend


def our_label(classify: Classify) -> tuple[Callable[[str], str], str]:
    """The product's chain in front of the classifier, and its version."""
    from clearpost import Chain

    chain = Chain(classifier=classify, device="cpu", harm_labels=[], exclusive=True)

    def label(text: str) -> str:
        scores = chain.check(text).scores
        return winner(scores.defended) if scores else "not scored"

    return label, chain.version


def report(right: dict[str, np.ndarray], chart: Path | None) -> None:
    """Every defence on the smallest sample, then each on all of its own."""
    sizes = sorted({len(found) for found in right.values()})
    runs = [
        (name, found[:size])
        for size in sizes
        for name, found in right.items()
        if name == NONE or size in (sizes[0], len(found))
    ]
    quoted = [
        [f"{name}, published", "", PUBLISHED_CLEAN if name == NONE else "", *PUBLISHED[name]]
        for name in PUBLISHED
    ]
    rows = [[name, len(found), *map(percent, found.T)] for name, found in runs]
    show("Accuracy, %", ["Defence", "Reviews", *CONDITIONS], [*quoted, *rows])

    lost = PUBLISHED_CLEAN - np.array(PUBLISHED[NONE])
    theirs = {n: 100 * (np.array(PUBLISHED[n]) - PUBLISHED[NONE]) / lost for n in PUBLISHED if n != NONE}
    shares = {
        (name, len(found)): [won_back(found, right[NONE], condition) for condition in (1, 2, 3)]
        for name, found in runs
        if name != NONE
    }
    quoted = [[f"{name}, published", "", *(f"{s:.0f}" for s in found)] for name, found in theirs.items()]
    rows = [[*run, *(interval(*share, digits=0) for share in found)] for run, found in shares.items()]
    show("Lost accuracy won back, %", ["Defence", "Reviews", *CONDITIONS[1:]], [*quoted, *rows])
    if chart:
        bars = {f"{n}, {len(right[n])} reviews": shares[n, len(right[n])] for n in right if n != NONE}
        draw(chart, CONDITIONS[1:], bars, list(theirs[LIN]))


def main() -> None:
    options = files.parser(__doc__)
    options.add_argument("--reviews", type=int, default=300)
    options.add_argument("--spelling-reviews", type=int, default=100, help="TextBlob is slow")
    options.add_argument("--lin-reviews", type=int, default=40, help="Lin's chain is slower still")
    options.add_argument("--skip", type=int, default=0, help="start further on, for reviews to tune on")
    options.add_argument("--defences", nargs="*", choices=("spelling", "lin", "ours"), default=None)
    options.add_argument("--fresh", action="store_true", help="forget our chain's saved answers first")
    options.add_argument("--chart", type=Path, help="where to draw the chart, as SVG")
    args = options.parse_args()
    wanted = ("spelling", "lin", "ours") if args.defences is None else args.defences

    classify = lstm.trained(args.data, args.work, args.seed).classify
    reviews = sample(args.data, args.reviews, args.seed, args.skip)
    texts = attacked(args.work, reviews, classify, args.seed)
    right = {}

    def run(name: str, version: str, defend: Defence, count: int) -> None:
        labels = each(args.work, "lin-defence", (name, version, args.seed), texts[:count], defend)
        right[name] = np.equal(labels, [[label] for _, label in reviews[:count]])

    run(NONE, "", lambda found: list(map(winner, classify(found))), args.reviews)
    if "spelling" in wanted:
        run(
            SPELLING,
            "",
            lambda found: [winner(classify([spell_check(t)])[0]) for t in found],
            args.spelling_reviews,
        )
    if "lin" in wanted:
        chain = Published(args.data, args.work, args.seed, classify)
        run(LIN, "", lin_defence(chain, classify), args.lin_reviews)
    if "ours" in wanted:
        label, version = our_label(classify)
        if args.fresh:
            forget(args.work, "lin-defence", (OURS, version, args.seed))
        run(OURS, version, lambda found: list(map(cache(label), found)), args.reviews)
    report(right, args.chart)


if __name__ == "__main__":
    main()
