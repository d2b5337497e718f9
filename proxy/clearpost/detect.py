"""Step 2 (Lin 3.1.1): the encoder's view of each word adds suspects, and vetoes the scan's doubtful ones."""

import re

import numpy as np

from clearpost.encoder import Pass
from clearpost.prepare import MODELS
from spe_edge.confidence import features, head
from spe_edge.lexicon import FILTERED
from spe_edge.reader import Reader
from spe_edge.scan import Scan, placed
from spe_edge.suspect import Reading, Suspect

MAY_HIDE = -3.0  # the logit from which a word may stand for a harmful one
_HIDES = -1.5  # and from which a believed reading matters for that alone
_OUT_OF_PLACE = -1.0  # the logit from which a real word is read as a misspelling of another
_HEAVIER = 0.14
_MOST_ADDED = 8
_WORD = re.compile(r"(?<![\w'’-])[A-Za-z]{2,}(?![\w'’-]| n['’]t)")  # "ca n't" is one word, tokenized


def evidence(reader: Reader, text: str, suspect: Suspect, seen: Pass) -> dict[str, float]:
    found = features(reader, text, suspect)
    found["slip_detector" if "slip" in found else "trick_detector"] = max(
        -6.0, seen.misspelt(suspect.start, suspect.end)
    )
    found["hiding"] = max(-7.0, seen.hiding(suspect.start, suspect.end)) + 7 if reader.weights else 0.0
    found["any_classifier"] = not reader.weights
    return found


def candidates(reader: Reader, text: str, found: Scan, seen: Pass) -> list[Suspect]:
    """The scan's suspects, and the words that only their context gives away: "I hat them"."""
    logits = seen.marks[:, 0]
    if reader.weights:
        logits = np.maximum(logits, seen.marks[:, 2] + _OUT_OF_PLACE - MAY_HIDE)
    if not found.english or logits.max(initial=-9) < _OUT_OF_PLACE:
        return found.suspects
    added: dict[int, Suspect] = {}
    for token in np.argsort(-logits, kind="stable")[: 4 * _MOST_ADDED]:
        start, _end = seen.offsets[token]
        if logits[token] < _OUT_OF_PLACE or len(added) == _MOST_ADDED:
            break
        word = _WORD.match(text, start)
        if not word or any(s.start < word.end() and start < s.end for s in found.suspects):
            continue
        if readings := _hidden_by(reader, word[0].lower()):
            added[start] = Suspect(
                start, word.end(), word[0], readings, reader.lexicon.as_typed(word[0].lower())
            )
    if not added:
        return found.suspects
    return placed(reader, text, [*found.suspects, *added.values()]).suspects


def _hidden_by(reader: Reader, typed: str) -> list[Reading]:
    """A real word hides only a heavier one. "filth" is in plain sight, whatever it resembles."""
    weight = reader.weight(typed)
    readings = reader.read(typed) if weight < FILTERED else []
    if not reader.weights or not reader.lexicon.is_common(typed):
        return readings
    return [reading for reading in readings if reader.weight(reading.word) >= weight + _HEAVIER]


def detect(reader: Reader, text: str, found: Scan, seen: Pass) -> list[Suspect]:
    """The suspects that are worth recovering, each with its confidence so far."""
    detector = head("detector", MODELS / "encoder")
    kept = []
    for suspect in candidates(reader, text, found, seen):
        suspect.hides_harm = seen.hiding(suspect.start, suspect.end) >= _HIDES
        if detector.believes(suspect, evidence(reader, text, suspect, seen)) or needs_context(
            reader, suspect
        ):
            kept.append(suspect)
    return kept


def needs_context(reader: Reader, suspect: Suspect) -> bool:
    """A real word that is out of place, and one slip from a heavier one. Spelling cannot settle that."""
    typed = suspect.text.lower()
    return reader.lexicon.is_common(typed) and reader.weight(suspect.best.word) >= reader.weight(typed) + 0.2
