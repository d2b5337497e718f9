"""What a check returns. The JSON and the OpenAPI description derive from these types."""

from dataclasses import dataclass
from typing import Any, Literal

MAX_CHARACTERS = 20_000

Status = Literal["checked", "unsupported_language", "too_long"]
Verdict = Literal["clean", "suspicious", "disguised"]
Evidence = Literal["harmless", "guess", "firm"]


@dataclass(frozen=True, slots=True)
class Span:
    """One altered stretch of a post. Offsets count code points: `post[start:end] == text`."""

    start: int
    end: int
    text: str
    recovered: str
    kind: str
    evidence: Evidence
    confidence: float
    explanation: str


@dataclass(frozen=True, slots=True)
class Scores:
    """The classifier's scores by label: as sent, as recovered, and the chain's answer."""

    original: dict[str, float]
    recovered: dict[str, float]
    defended: dict[str, float]


@dataclass(frozen=True, slots=True)
class Swap:
    """A word that may have been swapped in, with the synonyms tried in its place."""

    start: int
    end: int
    text: str
    synonyms: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Vote:
    """A majority vote over variants of the post. `tally` counts the variants that gave each answer."""

    tally: dict[str, int]
    winner: str
    changed: bool
    swaps: tuple[Swap, ...]


@dataclass(frozen=True, slots=True)
class Result:
    """Whether a post was disguised, what it really says, and how harmful that is."""

    status: Status
    verdict: Verdict | None
    recovered: str
    spans: tuple[Span, ...] = ()
    scores: Scores | None = None
    similarity: float | None = None
    vote: Vote | None = None
    watched: tuple[str, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        """The result as JSON's own types."""
        return _plain(self)


def _plain(value: Any) -> Any:
    # dataclasses.asdict deep-copies every leaf and keeps tuples.
    if isinstance(value, tuple):
        return [_plain(item) for item in value]
    if isinstance(value, dict):
        return dict(value)
    if fields := getattr(value, "__dataclass_fields__", None):
        return {name: _plain(getattr(value, name)) for name in fields}
    return value


def refusal(text: str) -> Result | None:
    """The result for a text that is too long to check. Anything but a string is an error."""
    if not isinstance(text, str):
        raise TypeError(f"A post must be a string, not {type(text).__name__}.")
    return Result("too_long", None, text) if len(text) > MAX_CHARACTERS else None
