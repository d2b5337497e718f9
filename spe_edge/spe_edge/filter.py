"""The on-device check: the scan, with SPE as its classifier and no neural network."""

from collections.abc import Iterable

from spe_edge.confidence import features, head
from spe_edge.encoder import Encoder
from spe_edge.lexicon import lexicon
from spe_edge.reader import THOROUGH_FROM, Reader
from spe_edge.result import Result, Scores, Span, refusal
from spe_edge.scan import scan
from spe_edge.verdict import spans_of, verdict_of, watched_in
from spe_edge.wordlists import WordLists


class Filter:
    """Checks posts against a community's watched words and allowlist. Threads may share one."""

    def __init__(
        self, watched: Iterable[str] = (), allowed: Iterable[str] = (), encoder: Encoder | None = None
    ) -> None:
        self._words = WordLists(watched, allowed)
        self._encoder = encoder or Encoder.load()
        self._head = head("spelling")

    def check(self, text: str) -> Result:
        if refused := refusal(text):
            return refused
        before = after = self._encoder.scores(text)
        thorough = max(before.values(), default=0.0) >= THOROUGH_FROM
        reader = Reader(lexicon(), self._words, weighted=True, thorough=thorough)
        found = scan(reader, text)
        spans: list[Span] = []
        recovered, similarity = text, 1.0
        if kept := [s for s in found.suspects if self._head.believes(s, features(reader, text, s))]:
            spans, recovered = spans_of(reader, text, kept, self._scores)
        if spans:
            after, similarity = self._encoder.scores(recovered), self._encoder.similarity(text, recovered)
        verdict, watched = verdict_of(spans), watched_in(reader, text, recovered)
        if not found.english and verdict == "clean":
            return Result(
                "unsupported_language", verdict, recovered, tuple(spans), None, similarity, None, watched
            )
        scores = Scores(
            before, dict(after), {label: max(score, after[label]) for label, score in before.items()}
        )
        return Result("checked", verdict, recovered, tuple(spans), scores, similarity, None, watched)

    def _scores(self, texts: list[str]) -> list[dict[str, float]]:
        return [self._encoder.scores(text) for text in texts]
