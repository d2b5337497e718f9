"""Logistic heads that weigh the scan's evidence: how likely is it that a suspect's best reading is right?"""

import functools
import math
from dataclasses import dataclass
from pathlib import Path

from spe_edge import tables
from spe_edge.lexicon import FUNCTION_WORD, HEAVY
from spe_edge.reader import Reader
from spe_edge.suspect import Means, Suspect

_STRICTER = 2.0  # taken from the logit in code, links and mentions; thrice for a token of three characters


def features(reader: Reader, text: str, suspect: Suspect) -> dict[str, float]:
    best, typed = suspect.best, suspect.text
    lower, lexicon = typed.lower(), reader.lexicon
    before = text[max(0, suspect.start - 3) : suspect.start].rstrip(" \"'(*")
    name = typed[0].isupper() and not typed.isupper() and before != "" and before[-1] not in ".!?\n"
    group = "slip" if best.means == Means.SLIP else "trick"
    return {
        group: 1.0,
        f"{group}_margin": max(-8.0, min(suspect.margin, 12.0)),
        f"{group}_cost": best.cost,
        f"{group}_length": min(len(best.word), 9),
        f"{group}_short": len(typed) < 4,
        f"{group}_seen": lower in lexicon.seen,
        f"by_{best.tricks[-1]}": 1.0,
        "stacked": len(best.tricks) > 1 and best.tricks[-1] not in ("separators", "spaced"),
        "far_fetched": max(0.0, best.cost - 7),
        "other_first_letter": lower[0].isalpha() and lower[0].isascii() and lower[0] != best.word[0],
        "few_letters": 2 * sum(map(str.isalpha, typed)) < len(best.word),
        "leading_number": typed[:2].isdigit(),
        "heavy": reader.weight(best.word) >= HEAVY,
        "weight": reader.weight(best.word),
        "share": math.log(suspect.share),
        "standard": lower in lexicon.standard,
        "name": name,
        "name_in_two": name and " " in best.word,  # Penistone
        # Honest compounds join two content words: "killsteal", but not "beburnt".
        "joins_function_word": " " in best.word
        and max(map(lexicon.as_typed, best.word.split())) > FUNCTION_WORD,
        "capitals": typed.isupper() and typed.isalpha(),
        "camel_case": typed.isalpha() and not (typed.istitle() or typed.isupper() or typed.islower()),
        "last_digit": typed[-1].isdigit() and typed.isalnum(),
        "foreignness": max(0.0, min(2.0 - suspect.englishness, 5.0)),
    }


def weigh(weights: dict[str, float], evidence: dict[str, float]) -> float:
    """A logistic head's logit."""
    return sum(weights.get(name, 0.0) * value for name, value in evidence.items())


@dataclass(frozen=True)
class Head:
    """A suspect is kept when its confidence reaches `threshold`."""

    weights: dict[str, float]
    threshold: float

    def believes(self, suspect: Suspect, evidence: dict[str, float]) -> bool:
        """Set the suspect's confidence, and say whether to keep it."""
        logit = weigh(self.weights, evidence)
        if suspect.region not in ("", "quote"):
            logit -= _STRICTER * (3 if len(suspect.text) < 4 else 1)
        suspect.confidence = suspect.share if suspect.certain else 1 / (1 + math.exp(-max(logit, -30.0)))
        return suspect.certain or suspect.confidence >= self.threshold


@functools.cache
def head(name: str, folder: Path = tables.FOLDER) -> Head:
    return Head(**tables.load("heads", folder)[name])
