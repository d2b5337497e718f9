"""A comment's sentences, each as sent and as recovered."""

import math
from bisect import bisect_right
from dataclasses import dataclass
from itertools import pairwise

from spe_edge import Result
from spe_edge.scan import sentences

# Each costs a pass through the classifier. Past this many, neighbours are scored together.
MAX_SENTENCES = 200


@dataclass(frozen=True, slots=True)
class Sentence:
    """`begin` and `end` count UTF-16 units."""

    begin: int
    end: int
    original: str
    recovered: str


def split(text: str, result: Result) -> list[Sentence]:
    """The sentences, which together cover the comment. No cut falls inside an altered word."""
    span_starts = [span.start for span in result.spans]

    def cuts_a_span(place: int) -> bool:
        before = bisect_right(span_starts, place - 1)
        return before > 0 and result.spans[before - 1].end > place

    starts = [0, *(start for start, _ in sentences(text)[1:] if not cuts_a_span(start))]
    starts = starts[:: math.ceil(len(starts) / MAX_SENTENCES)]
    found, units, shift = [], 0, 0
    for start, end in pairwise([*starts, len(text)]):
        growth = sum(len(s.recovered) - len(s.text) for s in result.spans if start <= s.start < end)
        length = len(text[start:end].encode("utf-16-le", "surrogatepass")) // 2
        recovered = result.recovered[start + shift : end + shift + growth]
        found.append(Sentence(units, units + length, text[start:end], recovered))
        units, shift = units + length, shift + growth
    return found
