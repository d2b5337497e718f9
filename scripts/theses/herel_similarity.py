"""Herel's Tables 6.1 and 6.2: the seven classifiers' accuracy, and the similarity metric's."""

import numpy as np

from scripts import data as files
from scripts.theses import pairs
from scripts.theses.measures import encoders
from scripts.theses.seven import RECIPES, Seven, examples
from scripts.theses.tables import percent, show

PUBLISHED = {  # USE-DAN, USE-Transformer, SPE
    "MRPC": (60.9, 63.5, 67.4),
    "SICK-Adjusted": (39.1, 38.1, 55.2),
    "DCUS-RT": (57.7, 60.4, 65.9),
    "DCUS-Offensive": (53.7, 62.8, 64.4),
    "DCUS-Hate": (54.9, 54.9, 71.4),
}


def larger_class(labels: list) -> str:
    return f"{100 * np.unique(labels, return_counts=True)[1].max() / len(labels):.1f}"


def main() -> None:
    args = files.parser(__doc__).parse_args()
    seven = Seven(args.data, args.work, args.seed)

    rows: list[list[object]] = []
    for name, recipe in RECIPES.items():
        texts, labels = map(list, zip(*examples(args.data, recipe.source, recipe.held_out), strict=True))
        answers = [answer[0] for answer in seven.models[name].predict(texts)[0]]
        trained = len(files.rows(args.data, f"papers/{recipe.source}/train"))
        right = percent(np.equal(answers, labels))
        rows.append([name, f"{trained:,}", f"{len(texts):,}", recipe.published, right, larger_class(labels)])
    show(
        "Table 6.1, accuracy %",
        ["Task", "Trained on", "Tested on", "Published", "Rerun", "Larger class"],
        rows,
    )
    print(f"\nThe seven files take {sum(path.stat().st_size for path in seven.files.values()) / 1e6:.1f} MB.")

    measures = encoders(seven, args.work)
    rows = []
    for name, found in pairs.published(args.data).items():
        threshold = 0.95 if name in pairs.DCUS else 0.85
        same = pairs.preserved(found)
        right_answers = [percent((measure(found) >= threshold) == same) for measure in measures.values()]
        rows.append([name, f"{len(found):,}", *PUBLISHED[name], *right_answers, larger_class(list(same))])
    published = [f"{name}, published" for name in ("USE-DAN", "USE-Transformer", "SPE")]
    show(
        "Table 6.2, accuracy % at his thresholds",
        ["Set", "Pairs", *published, *measures, "Larger class"],
        rows,
    )


if __name__ == "__main__":
    main()
