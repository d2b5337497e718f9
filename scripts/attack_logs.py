"""Attacks that other people logged, cut into sentences, less every original that a benchmark reports on."""

import re
from collections.abc import Iterator
from pathlib import Path

from scripts.data import Row, part_of, rows
from scripts.perturb import Edit

_LOGS = ("adv_robustexperiment/imdb", "adv_yoo2022/imdb", "adv_search_benchmark/rotten_tomatoes")
_REPORTED = ("adv_robustexperiment/sst2", "sst2/dev", "sst2/test", "imdb/test")
_RUN = 7  # words in a row that mark two texts as the same
_WORD = re.compile(r"[A-Za-z][A-Za-z'-]*")
_LONGEST = 40


class Reported:
    """The sets tokenize the same review in different ways, so texts are compared by runs of words."""

    def __init__(self, data: Path) -> None:
        found = (
            row.get("original") or row["text"] for name in _REPORTED for row in rows(data, f"papers/{name}")
        )
        self._runs = {run for text in found for run in _runs(text)}

    def holds(self, text: str) -> bool:
        runs = _runs(text)
        return 4 * len(runs & self._runs) >= len(runs)


def _runs(text: str) -> set[int]:
    words = re.findall("[a-z]+", re.sub("<br />|-[lr]rb-|n't", " ", text.lower()))
    return {hash(tuple(words[start : start + _RUN])) for start in range(max(1, len(words) - _RUN + 1))}


def logged(data: Path, reported: Reported, tuning: bool = False) -> list[Row]:
    """The word attacks to learn from or, with `tuning`, the fifth that is kept for tuning the vote."""
    return [
        row
        for name in _LOGS
        for row in rows(data, f"papers/{name}")
        if "bug" not in row["attack"]
        and (part_of(row["original"]) == "test") == tuning
        and not reported.holds(row["original"])
    ]


def swapped_sentences(attacks: list[Row]) -> list[tuple[str, str, list[Edit]]]:
    """Each sentence in which a word attack changed something: as written, as attacked, and the swaps."""
    found = {}
    for row in attacks:
        before, after = (row[key].replace("<br />", " ").split() for key in ("original", "perturbed"))
        for start, end in _sentences(before) if len(before) == len(after) else ():
            if edits := list(_swaps(before[start:end], after[start:end])):
                found[" ".join(after[start:end])] = " ".join(before[start:end]), edits
    return [(original, text, edits) for text, (original, edits) in found.items()]


def _sentences(words: list[str]) -> Iterator[tuple[int, int]]:
    start = 0
    for end, word in enumerate(words, 1):
        if end == len(words) or end - start == _LONGEST or (word[-1] in ".!?" and end - start > 4):
            yield start, end
            start = end


def _swaps(before: list[str], after: list[str]) -> Iterator[Edit]:
    position = 0
    for old, new in zip(before, after, strict=True):
        for was, now in zip(_WORD.finditer(old), _WORD.finditer(new), strict=False):
            if was[0].lower() != now[0].lower():
                yield Edit(position + now.start(), position + now.end(), was[0], "synonym")
        position += len(new) + 1
