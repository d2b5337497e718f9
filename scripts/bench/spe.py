"""How well SPE judges meaning, beside its peers, and how well it scores posts."""

import random
from pathlib import Path

import numpy as np
from scipy.stats import rankdata

from scripts import corpus
from scripts import data as files
from scripts.theses import pairs
from scripts.theses.measures import Measure, encoders, word_overlap
from scripts.theses.seven import Seven
from scripts.theses.tables import bootstrap, interval, percent, show
from spe_edge.encoder import SHIPPED, Encoder
from spe_edge.training import Pair, best_threshold

THRESHOLD_PAIRS = 500


def auc(scores: np.ndarray, positive: np.ndarray) -> float:
    count = positive.sum()
    return (rankdata(scores)[positive].sum() - count * (count + 1) / 2) / count / (len(scores) - count)


def meaning(measure: Measure, sets: dict[str, list[Pair]], fitting: dict[str, list[Pair]]) -> dict[str, str]:
    """One method's column. No set's threshold is fitted on that set."""
    found = {name: (measure(each), pairs.preserved(each)) for name, each in sets.items()}
    dcus = [found[name] for name in pairs.DCUS]
    sizes = [len(same) for _, same in dcus]
    right = {}
    for name, each in fitting.items():
        threshold = best_threshold(measure(each), pairs.preserved(each))
        right[name] = (found[name][0] >= threshold) == found[name][1]

    def mean_auc(*chosen: np.ndarray) -> float:
        return float(
            np.mean([auc(s[rows], same[rows]) for (s, same), rows in zip(dcus, chosen, strict=True)])
        )

    def mean_accuracy(*chosen: np.ndarray) -> float:
        return 100 * float(
            np.mean([right[n][rows].mean() for n, rows in zip(pairs.DCUS, chosen, strict=True)])
        )

    swaps = measure(pairs.swaps("reported")).reshape(-1, 2)  # resampled by sentence
    opposites = bootstrap(
        lambda rows: auc(swaps[rows].ravel(), np.tile([True, False], len(rows))), len(swaps)
    )
    return {
        "DCUS, mean AUC": interval(*bootstrap(mean_auc, *sizes), digits=3),
        "DCUS, mean accuracy %": interval(*bootstrap(mean_accuracy, *sizes)),
        f"Synonym or opposite, AUC ({swaps.size} pairs)": interval(*opposites, digits=3),
    } | {
        f"{name}, AUC / accuracy % (larger class {100 * max(same.mean(), 1 - same.mean()):.1f})": (
            f"{auc(scores, same):.3f} / {100 * right[name].mean():.1f}"
        )
        for name, (scores, same) in found.items()
    }


def show_scores(data: Path, seed: int) -> None:
    encoder = Encoder.load()
    ordinary = [text for name in corpus.ORDINARY for text in corpus.texts(data, name, "test")]
    usual = [encoder.scores(text) for text in random.Random(seed).sample(ordinary, 20_000)]
    rows = []
    for name, source in (("toxicity", corpus.toxicity_examples), ("spam", corpus.spam_examples)):
        examples = source(data, "test")
        scores = np.array([encoder.scores(text)[name] for text, _ in examples])
        harmful = np.array([label for _, label in examples], bool)
        plain = np.array([each[name] for each in usual])
        figures = [f"{auc(scores, harmful):.3f}", percent(scores[harmful] >= 0.5), percent(plain >= 0.5, 2)]
        rows.append([name, f"{len(examples):,}", *figures, f"{plain.mean():.3f}"])
    header = ["Score", "Labelled posts", "AUC", "Harmful at 0.5 or more, %", "Ordinary at 0.5 or more, %"]
    show("Scores", [*header, "Ordinary, mean"], rows)


def main() -> None:
    args = files.parser(__doc__).parse_args()
    sets = pairs.published(args.data)
    fitting = {
        name: random.Random(args.seed).sample(each, THRESHOLD_PAIRS)
        for name, each in pairs.paraphrases(args.data, "train").items()
    }
    for name in pairs.DCUS:
        fitting[name] = [pair for other in pairs.DCUS if other != name for pair in sets[other]]
    measures = encoders(Seven(args.data, args.work, args.seed), args.work) | {"Word overlap": word_overlap}
    columns = [meaning(measure, sets, fitting) for measure in measures.values()]
    show(
        "Meaning", ["", *measures], [[title, *(column[title] for column in columns)] for title in columns[0]]
    )

    encoder = Encoder.load()
    print(f"\nAt the shipped threshold, {encoder.threshold:.3f}:")
    for name, each in (
        {name: sets[name] for name in pairs.DCUS} | {"Swaps": pairs.swaps("reported")}
    ).items():
        print(name, percent([(encoder.similarity(a, b) >= encoder.threshold) == same for a, b, same in each]))
    show_scores(args.data, args.seed)
    print(f"\nThe model's folder takes {sum(path.stat().st_size for path in SHIPPED.iterdir()):,} bytes.")


if __name__ == "__main__":
    main()
