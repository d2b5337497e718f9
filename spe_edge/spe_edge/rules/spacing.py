"""Words broken up by spaces: `m o r o n` and `id iot`."""

import re
from collections.abc import Iterator
from operator import add

from spe_edge.lexicon import HEAVY
from spe_edge.reader import LONGEST_WORD, Reader
from spe_edge.shapes import SHAPES
from spe_edge.suspect import Means, Reading, Suspect

# On a text's shape: three or more lone characters, with the same gap between them.
_SPACED = re.compile(r"(?<![a1~])(?<!a\.)[a1$]~*+(\.? \.? ?|\n)[a1$]~*+(?:\1[a1$]~*+)+(?![a1~]|\.a)")
_SPACING_COST = 2.0
_SPLITTING_COST = 5.0


def spaced_letters(reader: Reader, text: str) -> Iterator[Suspect]:
    for run in _SPACED.finditer(text.translate(SHAPES)):
        places = [letter.span() for letter in re.compile(r"[a1$]~*").finditer(run.string, *run.span())]
        letters = [text[a:b] for a, b in places]
        if len(letters) == 3 and text[places[0][1]] == ",":
            continue  # a list
        # The run may begin or end with a word of one letter: "a l o s e r".
        options = []
        for first in (0, 1) if letters[0].lower() in "aiu" else (0,):
            for last in (
                (len(letters), len(letters) - 1) if letters[-1].lower() in "aiu!" else (len(letters),)
            ):
                if last - first > 2 and (readings := _read(reader, "".join(letters[first:last]))):
                    outside = letters[:first] + letters[last:]
                    score = readings[0].score + sum(
                        reader.lexicon.as_typed(x.lower()) for x in outside if x != "!"
                    )
                    options.append((score, first, last, readings))
        if options:
            _, first, last, readings = max(options)
            start, end = places[first][0], places[last - 1][1]
            yield Suspect(
                start,
                end,
                text[start:end],
                readings,
                -9.0 - 2.5 * min(last - first, 30) - 6 * readings[0].word.count(" "),
            )


def _read(reader: Reader, letters: str) -> list[Reading]:
    if sum(letter.isalpha() or not letter.isascii() for letter in letters) < 2:
        return []
    found = []
    if len(letters) <= LONGEST_WORD:
        found = reader.read(letters, exact=True) or (reader.read(letters) if len(letters) > 4 else [])
    if len(letters) > 5 and letters.isalpha():
        words, score = reader.lexicon.segment(letters.lower())
        if score > -3.2 * len(letters):
            found = sorted(
                [*found, reader.reading(" ".join(words), 0, (), Means.DELIBERATE)], key=lambda r: -r.score
            )
    return [
        r._replace(cost=r.cost + _SPACING_COST, tricks=("spaced", *r.tricks), means=Means.DELIBERATE)
        for r in found
    ]


def split_words(reader: Reader, text: str, words: list[str], odd: list[int]) -> Iterator[Suspect]:
    """`words` are the text's chunks in lower case, without punctuation; `odd` indexes the unknown ones."""
    pairs = list(map(add, words, words[1:]))
    known = reader.weights.keys() & pairs | reader.words.spelt.intersection(pairs)
    places = {(index, 2) for index, pair in enumerate(pairs) if pair in known} if known else set()
    for index in odd:
        if len(words[index]) < 10 and words[index].isalpha():
            around = ((index - 1, 2), (index, 2), (index - 2, 3), (index - 1, 3), (index, 3))
            places.update([(i, count) for i, count in around if reader.knows("".join(words[i : i + count]))])
    chunks = None
    for index, count in sorted(places):
        parts = words[max(index, 0) : index + count]
        word = "".join(parts)
        if index < 0 or len(parts) < count or not all(parts) or len(word) < 4 or not reader.knows(word):
            continue
        weight = reader.weight(word)
        # "bull shit" hides nothing that "bullshit" would show.
        if (
            not (reader.thorough or weight)
            or len(set(parts)) == 1
            or max(map(reader.weight, parts)) >= max(HEAVY, weight - 0.1)
        ):
            continue
        means = Means.DELIBERATE if weight >= HEAVY else Means.SLIP
        reading = reader.reading(word, _SPLITTING_COST, ("split",), means)
        if reading.score <= (as_typed := sum(map(reader.lexicon.as_typed, parts)) + 2 * count):
            continue
        chunks = chunks or [chunk.span() for chunk in re.finditer(r"\S+", text)]
        typed = re.compile(" ".join(map(re.escape, parts)), re.IGNORECASE)
        if found := typed.search(text, chunks[index][0], chunks[index + count - 1][1]):
            yield Suspect(*found.span(), found[0], [reading], as_typed)
