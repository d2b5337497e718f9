"""Try settings of the vote on the attacks that are not reported. The chosen ones go in `vote.json`."""

from dataclasses import replace
from typing import Any
from unittest.mock import patch

import numpy as np

from scripts.bench.sets import Sets
from scripts.bench.vote import attacks, judges, sentiment_chain
from scripts.data import parser

_CHANGES: tuple[dict[str, Any], ...] = (
    {},
    {"swapped": -3.0},
    {"swapped": -1.0},
    {"gain": 0.0},
    {"gain": 3.0},
    {"spread": 4.0},
    {"similarity": 0.9},
)


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--size", type=int, default=250)
    options = arguments.parse_args()
    sets, chain = Sets(options.data, True, options.size, options.seed), sentiment_chain(options.work)
    found = attacks(sets, "textfooler", options.size)
    plain = sets.some(sets.whole("papers/sst2/dev", ""))
    groups = {
        "attacked": [(r["perturbed"], r["label"]) for r in found],
        "plain": [(r["text"], r["label"]) for r in plain],
    }
    for change in _CHANGES:
        with patch.object(chain.voter, "rules", replace(chain.voter.rules, **change)):
            for title, judge in zip(("bare", "defended"), judges(chain), strict=True):
                if title == "defended" or not change:
                    print(
                        change,
                        title,
                        {n: np.mean([judge(t) == y for t, y in g]).round(3) for n, g in groups.items()},
                    )


if __name__ == "__main__":
    main()
