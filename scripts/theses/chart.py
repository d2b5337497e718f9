"""The chart of how much accuracy each defence wins back."""

from collections.abc import Sequence
from pathlib import Path

import matplotlib
import numpy as np
from matplotlib.figure import Figure

COLOURS = ("#b8bec7", "#e69f00", "#0072b2")


def draw(
    path: Path,
    attacks: Sequence[str],
    bars: dict[str, list[tuple[float, float, float]]],
    published: Sequence[float],
) -> None:
    """`bars` holds, for each defence and attack, a figure and its interval."""
    figure = Figure(figsize=(8, 4), layout="constrained")
    axes = figure.subplots()
    centres, width = np.arange(len(attacks)), 0.78 / len(bars)
    for place, (name, shares) in enumerate(bars.items()):
        value, low, high = np.array(shares).T
        where = centres + (place - (len(bars) - 1) / 2) * width
        errors = {"yerr": (value - low, high - value), "ecolor": "#444", "capsize": 3}
        axes.bar(where, value, width * 0.92, label=name, color=COLOURS[place], **errors)  # type: ignore[arg-type, unused-ignore]
    axes.hlines(published, centres - 0.44, centres + 0.44, "black", "dashed", label="Lin's published figure")
    axes.axhline(0, color="#444", linewidth=0.8)
    axes.set_xticks(centres, [f"{attack} attack" for attack in attacks])
    axes.set_ylabel("Lost accuracy won back, % (95% interval)")
    axes.set_title("An LSTM on IMDb under Lin's attacks", loc="left")
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside lower center", ncols=2, frameon=False)
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "chart"}):
        figure.savefig(path, metadata={"Date": None})
