"""What a scan tells the person who ran it."""

from collections import Counter
from collections.abc import Iterator, Sequence

from clearpost.cli.display import verdict_label
from clearpost.files.posts import BadRow
from clearpost.files.visible import visible
from clearpost.scanning import Scanned

HARMFUL = 0.5
_EXCERPT = 160  # characters
_LINES = {
    "disguised": "disguised",
    "suspicious": "suspicious",
    "clean": "not disguised",
    "harmful": f"harmful (a harm score of {HARMFUL} or more)",
    "unmasked": "of those, harmful only once unmasked",
    "watched": "with a watched word",
    "empty": "with no text",
    "unsupported_language": "not scored: not in English",
    "too_long": "not checked: too long",
    "bad": "not checked: the row could not be read",
}
_ALWAYS = ("disguised", "suspicious", "clean")


class Summary:
    def __init__(self, harm_labels: Sequence[str]) -> None:
        self._harm_labels = harm_labels
        self.counts: Counter[str] = Counter()

    def add(self, row: Scanned | BadRow) -> None:
        self.counts["rows"] += 1
        if isinstance(row, BadRow):
            self.counts["bad"] += 1
            return
        result = row.result
        self.counts.update([result.status, result.verdict or "none"])
        self.counts["watched"] += bool(result.watched)
        self.counts["empty"] += not row.text.strip()
        if result.scores and self._harm(result.scores.defended):
            self.counts["harmful"] += 1
            self.counts["unmasked"] += not self._harm(result.scores.original)

    def notice(self, row: Scanned) -> str | None:
        """One line for a post that a moderator should look at."""
        result = row.result
        scores = result.scores.defended if result.scores else {}
        reasons = [f"{label} {scores[label]:.2f}" for label in self._harm(scores)]
        reasons += [f"watched: {word}" for word in result.watched]
        if result.verdict == "clean" and not reasons:
            return None
        text = result.recovered
        start = max(0, result.spans[0].start - _EXCERPT // 2) if result.spans and len(text) > _EXCERPT else 0
        excerpt = f"{'…' * (start > 0)}{text[start : start + _EXCERPT]}{'…' * (len(text) > start + _EXCERPT)}"
        why = f" ({visible(', '.join(reasons))})" if reasons else ""
        label = "PLAIN" if result.verdict == "clean" else verdict_label(result)
        return f"line {row.line}: {label}{why} {visible(excerpt)}"

    def lines(self) -> Iterator[str]:
        total = f"{self.counts['rows']:,}"
        yield f"{total} {'row' if total == '1' else 'rows'}"
        for key, words in _LINES.items():
            if self.counts[key] or key in _ALWAYS:
                yield f"  {self.counts[key]:{len(total)},} {words}"

    def _harm(self, scores: dict[str, float]) -> list[str]:
        return [label for label in self._harm_labels if scores.get(label, 0) >= HARMFUL]
