"""Pairs for choosing SPE's settings: neighbour swaps in development posts that DCUS does not use.

The posts stay in their data sets. Only the labels, which are model-labelled, are kept here.
"""

import random
import re
import zlib
from pathlib import Path

from scripts import data as files
from scripts.theses.pairs import DCUS, FOLDER
from spe_edge.encoder import tokens
from spe_edge.training import Pair

SOURCES = {"rotten_tomatoes": 160, "tweeteval_hate": 100, "tweeteval_offensive": 100}
SWAPS = (1, 1, 1, 2, 2, 3, 3, 4, 6)


def swapped(data: Path) -> list[tuple[str, str]]:
    """Posts with a few words replaced by near and less near counter-fitted neighbours, as TextFooler does."""
    near = {r["word"]: r["neighbors"] for r in files.rows(data, "papers/synonyms/counter_fitted_neighbors")}
    reported = {" ".join(tokens(row["text"])) for name in DCUS.values() for row in files.rows(data, name)}
    chance = random.Random(0)
    pairs = []
    for name, count in SOURCES.items():
        posts = [row["text"] for row in files.rows(data, f"papers/{name}/dev")]
        posts = [p for p in posts if 5 <= len(p.split()) <= 32 and " ".join(tokens(p)) not in reported]
        for post in chance.sample(posts, count):
            parts = re.split(r"((?<![@#'’\w])[A-Za-z]{4,}\b(?!['’]))", post)
            places = [i for i in range(1, len(parts), 2) if parts[i].lower() in near]
            for place in chance.sample(places, min(len(places), chance.choice(SWAPS))):
                word = parts[place].lower()
                other = chance.choice(near[word])
                if chance.random() < 0.5:
                    other = chance.choice([w for w in near.get(other, []) if w != word] or [other])
                parts[place] = other
            if places:
                pairs.append((post, "".join(parts)))
    return pairs


def labelled(data: Path) -> list[Pair]:
    pairs = swapped(data)
    checksum, *lines = (FOLDER / "tuning_labels.txt").read_text(encoding="utf-8").split()
    if int(checksum) != zlib.crc32(repr(pairs).encode()):
        raise ValueError("the development sets differ from the ones that the tuning labels were given for")
    return [(a, b, label == "1") for (a, b), label in zip(pairs, "".join(lines), strict=True)]
