"""The default classifier beside Detoxify, on human-labelled sets that neither was trained on."""

import json
import random
from collections.abc import Callable
from pathlib import Path

import numpy as np
from sklearn.metrics import roc_auc_score

from clearpost import Chain
from scripts import corpus, pairs
from scripts.bench import peers
from scripts.bench.sets import Sets
from scripts.data import Row, part, rows
from scripts.perturb import FAMILIES, Perturber
from scripts.theses.tables import bootstrap, interval, percent, show

Scorer = Callable[[list[str]], np.ndarray]
_WORDS = 80  # Detoxify is slow, so both read the same first words of a long post


def remembered_detoxify(work: Path) -> Scorer:
    """Its scores are saved, so that an interrupted run resumes."""
    path = work / "detoxify.json"
    known: dict[str, float] = json.loads(path.read_text()) if path.exists() else {}

    def score(texts: list[str]) -> np.ndarray:
        new = sorted(set(texts) - known.keys(), key=len)
        for start in range(0, len(new), 8):
            known.update(zip(new[start : start + 8], peers.detoxify()(new[start : start + 8]), strict=True))
        path.write_text(json.dumps(known))
        return np.array([known[text] for text in texts])

    return score


def labelled(sets: Sets, size: int) -> dict[str, list[tuple[str, bool]]]:
    def of(found: list[Row], harmful: Callable[[Row], bool]) -> list[tuple[str, bool]]:
        return [(_cut(row["text"]), harmful(row)) for row in sets.some(found, size)]

    offensive = sets.whole("papers/tweeteval_offensive/dev", "papers/tweeteval_offensive/test")
    return {
        "TweetEval offensive": of(offensive, lambda row: row["label"] == "offensive"),
        "ConvAbuse": of(
            sets.whole("forum/convabuse/valid", "forum/convabuse/test"), lambda row: row["label"] == "abusive"
        ),
        "Ruddit": of(
            part(sets.data, "forum/ruddit/all", sets.part), lambda row: row["labels"]["offensiveness"] > 0.6
        ),
        "HateXplain": of(
            part(sets.data, "forum/hatexplain/all", sets.part), lambda row: row["label"] != "normal"
        ),
    }


def report(sets: Sets, work: Path, size: int = 500) -> None:
    chain, theirs = Chain(device="cpu"), remembered_detoxify(work)

    def ours(texts: list[str], label: str = "toxicity") -> np.ndarray:
        results = (chain.check(text) for text in texts)
        return np.array([result.scores.defended[label] if result.scores else 0.0 for result in results])

    areas = [_auc_row(name, posts, ours, theirs) for name, posts in labelled(sets, size).items()]
    show("AUC on plain text", ["Set", "Posts", "Clearpost", "Detoxify", "Difference"], areas)
    ordinary = [_cut(t) for name in corpus.ORDINARY[:5] for t in sets.texts(name)[: size * 3 // 5]]
    groups = {"Ordinary posts": ordinary}
    disguised = {
        "NoisyHate": pairs.noisyhate(sets.data, sets.half),
        "HateCheck": pairs.hatecheck(sets.data, sets.half),
    }
    groups |= {f"{name}, plain": [row["original"] for row in found] for name, found in disguised.items()}
    if sets.part == "test":
        for name, title in (("hatecheck", "HateCheck"), ("wiki_detox_identity", "Wikipedia identity")):
            found = rows(sets.data, f"forum/{name}/test")
            harmless = [row for row in found if row["label"] in ("non-hateful", "not_toxic")]
            groups[f"{title}, harmless"] = [_cut(row["text"]) for row in sets.some(harmless, size * 3 // 5)]
    caught = [
        [name, len(texts), *(percent(score(texts) >= 0.5) for score in (ours, theirs))]
        for name, texts in groups.items()
    ]
    show("Posts scored 0.5 or more, %", ["Set", "Posts", "Clearpost", "Detoxify"], caught)
    kept = [
        [name, *(_still_caught(found, score) for score in (ours, theirs))]
        for name, found in disguised.items()
    ]
    show("Of the posts caught plain, still caught in disguise, %", ["Set", "Clearpost", "Detoxify"], kept)
    identity = [text for name, texts in groups.items() if name.endswith("harmless") for text in texts]
    if identity:
        accused = percent([chain.check(text).verdict == "disguised" for text in identity], 2)
        show(
            "Harmless posts with identity terms", ["Posts", "Called disguised, %"], [[len(identity), accused]]
        )
    spam = [text for text, label in corpus.spam_examples(sets.data, sets.part) if label]
    perturber = Perturber(sets.data, random.Random(sets.seed), "test")
    hidden = [perturber.disguise(text, 3, FAMILIES)[0] for text in spam]
    bare = np.array([scores["spam"] for scores in chain.classifier(hidden)])
    lines = [("Spam, plain", ours(spam, "spam")), ("Spam, 3 words disguised", ours(hidden, "spam"))]
    lines += [("The same, bare classifier", bare), ("Ordinary posts", ours(ordinary, "spam"))]
    show(
        "Spam scored 0.5 or more, %",
        ["Set", "Posts", "Clearpost"],
        [[n, len(s), percent(s >= 0.5)] for n, s in lines],
    )


def _cut(text: str) -> str:
    return " ".join(text.split()[:_WORDS])


def _auc_row(name: str, posts: list[tuple[str, bool]], *scorers: Scorer) -> list[object]:
    truth = np.array([label for _, label in posts])
    a, b = (score([text for text, _ in posts]) for score in scorers)
    gap = bootstrap(lambda i: roc_auc_score(truth[i], a[i]) - roc_auc_score(truth[i], b[i]), len(posts))
    return [
        name,
        len(posts),
        f"{roc_auc_score(truth, a):.3f}",
        f"{roc_auc_score(truth, b):.3f}",
        interval(*gap, digits=3),
    ]


def _still_caught(found: list[Row], score: Scorer) -> str:
    caught = score([row["original"] for row in found]) >= 0.5
    return percent((score([row["perturbed"] for row in found]) >= 0.5)[caught])
