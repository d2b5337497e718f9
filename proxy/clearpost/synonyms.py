"""The words that an attacker may have replaced with a given one."""

import functools
import heapq
import math
from collections import defaultdict
from operator import itemgetter

from clearpost.prepare import MODELS
from spe_edge import tables
from spe_edge.lexicon import lexicon

_STEPS = 3  # attacks reach 50 neighbours away, and the table lists about 8
_FOLLOWED = 40
_MOST = 90


@functools.cache
def neighbours() -> dict[str, str]:
    return tables.load("neighbours", MODELS / "synonyms")


@functools.lru_cache(maxsize=512)
def origins(word: str) -> dict[str, float]:
    """For each, the log-probability of reaching it in a short random walk from the word."""
    table, here = neighbours(), {word: 1.0}
    visits: dict[str, float] = defaultdict(float)
    for _ in range(_STEPS):
        reached: dict[str, float] = defaultdict(float)
        for source, chance in here.items():
            near = table.get(source, "").split()
            for other in near:
                reached[other] += chance / len(near)
                visits[other] += chance / len(near)
        here = _likeliest(reached, _FOLLOWED)
    return {
        other: math.log(chance / _STEPS)
        for other, chance in _likeliest(visits, _MOST).items()
        if other != word and other in lexicon().standard
    }


def _likeliest(chances: dict[str, float], count: int) -> dict[str, float]:
    return dict(heapq.nlargest(count, chances.items(), key=itemgetter(1)))
