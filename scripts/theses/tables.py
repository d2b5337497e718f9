"""Markdown tables, and the 95% intervals that go in them."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.stats import binomtest

RESAMPLES = 1000


def show(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    lines = [header, ["---", *["---:"] * (len(header) - 1)], *rows]
    print(f"\n{title}\n", *("| " + " | ".join(map(str, line)) + " |" for line in lines), sep="\n", flush=True)


def wilson(right: Sequence[bool] | NDArray[np.bool_]) -> tuple[float, float, float]:
    """A percentage, and the two ends of its interval."""
    test = binomtest(int(np.sum(right)), len(right))
    low, high = test.proportion_ci(method="wilson")
    return 100 * test.statistic, 100 * low, 100 * high


def percent(right: Sequence[bool] | NDArray[np.bool_], digits: int = 1) -> str:
    return interval(*wilson(right), digits=digits)


def bootstrap(figure: Callable[..., float], *sizes: int) -> tuple[float, float, float]:
    """A figure and its interval. `figure` takes the chosen rows of each sample."""
    chance = np.random.default_rng(0)
    draws = [figure(*(chance.integers(size, size=size) for size in sizes)) for _ in range(RESAMPLES)]
    low, high = np.nanpercentile(draws, [2.5, 97.5])
    return figure(*map(np.arange, sizes)), low, high


def won_back(defended: np.ndarray, bare: np.ndarray, condition: int) -> tuple[float, float, float]:
    """The share of the accuracy lost to an attack that a defence restores, in percent.

    The arrays say whether each review (a row) was labelled right in each condition, no attack first.
    """

    def share(rows: np.ndarray) -> float:
        lost = bare[rows, 0].sum() - bare[rows, condition].sum()
        return (
            100 * (defended[rows, condition].sum() - bare[rows, condition].sum()) / lost if lost else np.nan
        )

    return bootstrap(share, len(defended))


def interval(value: Any, low: Any, high: Any, digits: int = 1) -> str:
    return f"{value:.{digits}f} ({low:.{digits}f} to {high:.{digits}f})"
