"""Step 1 of a check: find what may be disguised, and propose readings for it."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass

from spe_edge.glyphs import in_case_of
from spe_edge.language import englishness, is_foreign, sentences
from spe_edge.reader import Reader
from spe_edge.regions import Regions
from spe_edge.rules import chunks as chunk_rule
from spe_edge.rules import contacts, encoded, spacing
from spe_edge.suspect import Means, Suspect

__all__ = ["Scan", "placed", "rewrite", "scan", "sentences"]

_PUNCTUATION = ".,;:!?\"'()[]“”‘…-–—"
# Rules that read the whole text, each behind a cheap sign that it could apply.
_TEXT_RULES = (
    (re.compile("\u202e").search, encoded.reversed_direction),
    (re.compile(r"[<\[|](?<=\w.)").search, encoded.markup),
    (re.compile(r"[&%][#4-7szZN]").search, encoded.encoded_letters),
    (re.compile(r"(?i)d[o0]t\b|\.(?<=[\[({< ]\.)[\])}> ]|[。．｡․]|hxxp").search, contacts.links),
    (re.compile(r"[\d①-⑨](?:[^\d]{0,7}\d){4}|(?i:zero|five|nine)").search, contacts.phone_numbers),
)


@dataclass(frozen=True)
class Scan:
    suspects: list[Suspect]  # in the order of the text, with no overlaps
    english: bool  # whether any sentence is


def scan(reader: Reader, text: str) -> Scan:
    chunks = text.split()
    bare = [chunk.strip(_PUNCTUATION) for chunk in text.lower().replace("’", "'").split()]
    plain = reader.lexicon.plain
    odd = [index for index, word in enumerate(bare) if word not in plain]
    found = list(spacing.split_words(reader, text, bare, odd))
    if b"\1\1" in bytes([len(chunk) == 1 for chunk in bare]) or not text.isascii():
        found += spacing.spaced_letters(reader, text)
    if odd or "dot" in bare or "com" in bare or "five" in bare or "zero" in bare:
        found += [suspect for sign, rule in _TEXT_RULES if sign(text) for suspect in rule(reader, text)]
        found += _in_chunks(reader, text, chunks, odd)
    if not found and len(odd) * 4 < len(chunks):
        return Scan([], english=True)
    return placed(reader, text, found)


def rewrite(text: str, suspects: list[Suspect]) -> tuple[str, list[tuple[int, int]]]:
    """The text with each suspect's best reading in its place, and where each reading then stands."""
    pieces, places, done, length = [], [], 0, 0
    for suspect in suspects:
        word = suspect.best.word if suspect.verbatim else in_case_of(suspect.text, suspect.best.word)
        pieces += [text[done : suspect.start], word]
        length += suspect.start - done + len(word)
        places.append((length - len(word), length))
        done = suspect.end
    return "".join(pieces) + text[done:], places


def _in_chunks(reader: Reader, text: str, chunks: list[str], odd: list[int]) -> Iterator[Suspect]:
    read: dict[str, list[Suspect]] = {}
    position, passed = 0, 0
    for index in odd:
        chunk = chunks[index]
        if chunk not in read:
            read[chunk] = chunk_rule.suspects(reader, chunk, 0)
        if read[chunk]:
            for earlier in chunks[passed : index + 1]:
                position = text.index(earlier, position) + len(earlier)
            passed = index + 1
            yield from (suspect.moved(position - len(chunk)) for suspect in read[chunk])


def _without_overlaps(found: list[Suspect]) -> list[Suspect]:
    kept: list[Suspect] = []
    for suspect in sorted(found, key=lambda suspect: suspect.start):
        if not kept or kept[-1].end <= suspect.start:
            kept.append(suspect)
        elif _strength(suspect) > _strength(kept[-1]):
            kept[-1] = suspect
    return kept


def _strength(suspect: Suspect) -> tuple[bool, bool, float]:
    return suspect.verbatim, "spaced" in suspect.best.tricks, suspect.margin


def placed(reader: Reader, text: str, found: list[Suspect]) -> Scan:
    """Judge each sentence's language after unmasking, and note the region that each suspect lies in."""
    suspects, bounds = _without_overlaps(found), sentences(text)
    held: dict[int, list[Suspect]] = {}
    for suspect in suspects:
        held.setdefault(bisect_right(bounds, (suspect.start, len(text))) - 1, []).append(suspect)
    regions = Regions(text if suspects else "")
    english = foreign = False
    for index, (start, end) in enumerate(bounds):
        if english and index not in held:
            continue
        own = held.get(index, [])
        # A word all in another script is unmasked only beside words that are surely disguised.
        exposed = sum(suspect.best.means == Means.DISHONEST for suspect in own) * 4 >= len(
            text[start:end].split()
        )
        sure = [
            s.moved(-start)
            for s in own
            if s.margin > 8 and (exposed or re.search("[A-Za-z]|[^\u0370-\u1cff]", s.text))
        ]
        evidence = englishness(reader.lexicon, rewrite(text[start:end], sure)[0])
        english, foreign = english or evidence > 0, foreign or is_foreign(evidence)
        for suspect in own:
            suspect.englishness = evidence
            suspect.region = "foreign" if is_foreign(evidence) else regions.at(suspect.start, suspect.end)
    return Scan([suspect for suspect in suspects if suspect.region != "colour"], english or not foreign)
