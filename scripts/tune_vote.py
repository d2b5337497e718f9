"""Fit the swap head, then try settings of the vote, all on attacks and posts that are not reported.

The chosen settings go in `vote.json`.
"""

from dataclasses import replace
from typing import Any
from unittest.mock import patch

import numpy as np

from clearpost import Chain
from clearpost.prepare import MODELS
from clearpost.swaps import guess
from scripts.attack_logs import Reported, logged, swapped_sentences
from scripts.bench.sets import Sets
from scripts.bench.vote import attacks, judges, sentiment_chain, toxic_attacks
from scripts.build_letters import save
from scripts.calibrate import fit
from scripts.data import Row, parser

_OTHER: tuple[dict[str, Any], ...] = ({}, {"believed": -1.0}, {"believed": -2.0}, {"swapped": -2.5})
_DEFAULT: tuple[dict[str, Any], ...] = ({}, {"believed": 0.0}, {"hiding": -4.5}, {"swapped": -1.0})


def fit_head(chain: Chain, pairs: list[tuple[str, str]]) -> dict[str, float]:
    samples = []
    for text, original in pairs:
        seen = chain.encoder.read([text])[0]
        reader = chain.reader(seen)
        for word in chain.voter.suspects(reader, seen, [], chain.classifier([text])[0], chain.classifier):
            samples.append(
                (guess(reader, seen, word, chain.masked_lm).evidence, word[0] not in original.split())
            )
    return fit(samples)


def try_other(chain: Chain, attacked: list[Row], plain: list[Row]) -> None:
    groups = {
        "attacked": [(row["perturbed"], row["label"]) for row in attacked],
        "originals": [(row["original"], row["label"]) for row in attacked],
        "plain": [(row["text"], row["label"]) for row in plain],
    }
    for change in (None, *_OTHER):
        with patch.object(chain.voter, "rules", replace(chain.voter.rules, **change or {})):
            judge = judges(chain)[change is not None]
            right = {name: f"{np.mean([judge(t) == y for t, y in g]):.1%}" for name, g in groups.items()}
        print("bare" if change is None else change, right, flush=True)


def try_default(sets: Sets) -> None:
    chain = Chain(device="cpu")
    attacked, ordinary = (
        toxic_attacks(sets, chain),
        sets.texts("forum/reddit_posts/all", "forum/goemotions/train"),
    )
    for change in _DEFAULT:
        with patch.object(chain.voter, "rules", replace(chain.voter.rules, **change)):
            caught = [s.defended["toxicity"] >= 0.5 for text in attacked if (s := chain.check(text).scores)]
            votes = [vote.changed for text in ordinary if (vote := chain.check(text).vote)]
        print(
            change,
            f"caught {np.mean(caught):.1%}; {len(votes)} votes in {len(ordinary)}, {sum(votes)} changed",
        )


def main() -> None:
    options = parser(__doc__).parse_args()
    sets, work = Sets(options.data, True, 2000, options.seed), options.work
    attacked, plain = attacks(sets, "textfooler", sets.size), sets.whole("papers/sst2/dev", "")
    pairs = [(row["perturbed"], row["original"]) for row in attacked] + [
        (row["text"], row["text"]) for row in plain
    ]
    others = swapped_sentences(logged(options.data, Reported(options.data), tuning=True))
    pairs += [(text, original) for original, text, _ in others[:: len(others) // 200]]
    save("swap", fit_head(sentiment_chain(work), pairs), MODELS / "encoder")
    try_other(sentiment_chain(work), attacked, plain)  # a new chain, to load the new head
    try_default(sets)


if __name__ == "__main__":
    main()
