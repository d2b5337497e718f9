"""What a file's labels ask of a classifier, and how far a set of scores is from failing that."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from clearpost.files import FileError

HARMFUL, HARMLESS = "any", "none"
THRESHOLD = 0.5
_YES_OR_NO = dict.fromkeys(("1", "true", "yes", HARMFUL), HARMFUL)
_YES_OR_NO |= dict.fromkeys(("0", "false", "no", HARMLESS), HARMLESS)


@dataclass(frozen=True)
class Judge:
    """A truth is one of the classifier's labels or, where each label is scored alone, `any` or `none`."""

    labels: Sequence[str]
    harm_labels: Sequence[str]
    exclusive: bool

    def margin(self, truth: str, scores: Mapping[str, float] | None) -> float:
        """Below zero, the scores give the wrong answer. A post that got no scores raised no alarm."""
        if self.exclusive:
            if scores is None:
                return -1.0
            return scores[truth] - max(score for label, score in scores.items() if label != truth)
        watched = [truth] if truth in self.labels else self.harm_labels or self.labels
        excess = (max(scores[label] for label in watched) if scores else 0.0) - THRESHOLD
        return -excess if truth == HARMLESS and truth not in self.labels else excess

    def truths(self, values: Iterable[str], renames: Mapping[str, str]) -> dict[str, str]:
        """The truth behind each of the file's label values."""
        known = (
            {str(index): label for index, label in enumerate(self.labels)} if self.exclusive else _YES_OR_NO
        )
        known = known | {_key(label): label for label in self.labels}
        renamed = {_key(old): new for old, new in renames.items()}
        wanted = {value: renamed.get(_key(value), value) for value in values}
        if unknown := sorted({name for name in wanted.values() if _key(name) not in known}):
            choices = [*self.labels] if self.exclusive else [*self.labels, HARMFUL, HARMLESS]
            listed = ", ".join(f'"{name[:40]}"' for name in unknown[:10]) + ", …" * (len(unknown) > 10)
            raise FileError(
                f"The classifier has no label {listed}. It takes: {', '.join(choices)}. "
                f"Say what each value means, as in --map '{unknown[0][:40]}={choices[0]}'."
            )
        return {value: known[_key(name)] for value, name in wanted.items()}


def _key(value: str) -> str:
    """A spreadsheet may have changed the case, and pandas writes 1 as 1.0."""
    key = value.strip().casefold()
    whole, point, decimals = key.replace(",", ".").partition(".")
    return whole if point and whole.isdigit() and not decimals.strip("0") else key
