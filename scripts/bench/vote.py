"""The word-level defence, under attacks that other people made."""

import functools
from collections.abc import Callable
from pathlib import Path

import numpy as np

from clearpost import Chain
from scripts.bench.sets import Sets
from scripts.data import Row, part_of, rows
from scripts.theses.tables import percent, show, won_back

SENTIMENT = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"


def sentiment_chain(work: Path) -> Chain:
    from clearpost.export.folder import export_classifier

    if not (work / "sst2").exists():
        export_classifier(SENTIMENT, work / "sst2", [])
    return Chain(work / "sst2", "cpu")


def attacks(sets: Sets, name: str, size: int) -> list[Row]:
    """Split by original. No encoder is trained on these, so the large train part is the one reported."""
    found = [
        row for row in rows(sets.data, "papers/adv_robustexperiment/sst2") if name in row["attack"].lower()
    ]
    return sets.some(
        [row for row in found if (part_of(row["original"]) == "train") == (sets.part == "test")], size
    )


def judges(chain: Chain) -> tuple[Callable[[str], str], Callable[[str], str]]:
    """The label that the bare classifier gives a text, and the one that the chain gives it."""

    @functools.cache
    def bare(text: str) -> str:
        return _top(chain.classifier([text])[0])

    @functools.cache
    def defended(text: str) -> str:
        return _top(scores.defended) if (scores := chain.check(text).scores) else "unscored"

    return bare, defended


def report(sets: Sets, work: Path, size: int = 500) -> None:
    bare, defended = judges(sentiment_chain(work))
    lines = []
    for name in ("DeepWordBug", "TextFooler"):
        found = attacks(sets, name.lower(), size)
        before, after = (
            np.array(
                [[judge(row[key]) == row["label"] for key in ("original", "perturbed")] for row in found]
            )
            for judge in (bare, defended)
        )
        cells = [percent(right[:, column]) for column in (0, 1) for right in (before, after)]
        lines.append(
            [name, len(found), *cells, "{:.0f} ({:.0f} to {:.0f})".format(*won_back(after, before, 1))]
        )
    header = [
        "Attack",
        "Posts",
        "Plain, bare",
        "Plain, defended",
        "Attacked, bare",
        "Attacked, defended",
        "Won back",
    ]
    show("DistilBERT SST-2, accuracy in %", header, lines)
    plain = sets.some(sets.whole("papers/sst2/dev", "papers/sst2/test"), 2 * size)
    cells = [percent([judge(row["text"]) == row["label"] for row in plain]) for judge in (bare, defended)]
    show("The same on SST-2 as it is, accuracy in %", ["Posts", "Bare", "Defended"], [[len(plain), *cells]])
    _default_classifier(sets)


def toxic_attacks(sets: Sets, chain: Chain) -> list[str]:
    """Herel's synonym attacks on the toxic tweets that the classifier catches plain."""
    found = [
        row
        for name in ("offensive", "hate")
        for row in rows(sets.data, f"papers/adv_herel2022/tweeteval_{name}")
    ]
    toxic = [row for row in found if (part_of(row["original"]) == "train") == (sets.part == "test")]
    return [
        r["perturbed"]
        for r in toxic
        if r["label"] in ("offensive", "hate") and chain.classifier([r["original"]])[0]["toxicity"] >= 0.5
    ]


def _default_classifier(sets: Sets) -> None:
    chain = Chain(device="cpu")
    scores = [result.scores for result in map(chain.check, toxic_attacks(sets, chain)) if result.scores]
    ordinary = [
        chain.check(text).vote
        for name in ("reddit_posts/all", "goemotions/train")
        for text in sets.texts(f"forum/{name}")[:1000]
    ]
    shares = {
        "Toxic posts still caught, bare": [s.original["toxicity"] >= 0.5 for s in scores],
        "Toxic posts still caught, defended": [s.defended["toxicity"] >= 0.5 for s in scores],
        "Reddit posts that set off a vote": [vote is not None for vote in ordinary],
        "Reddit posts whose answer it changes": [bool(vote and vote.changed) for vote in ordinary],
    }
    lines = [[name, len(found), percent(found, 2)] for name, found in shares.items()]
    show("The default classifier under synonym attack, %", ["Measure", "Posts", "Share"], lines)


def _top(scores: dict[str, float]) -> str:
    return max(scores, key=lambda label: scores[label]).lower()
