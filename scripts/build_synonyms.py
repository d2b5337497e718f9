"""Build the vote's table of neighbours: listed synonyms, and the swaps that logged attacks made."""

from collections import defaultdict

from clearpost.prepare import MODELS
from scripts.attack_logs import Reported, logged, swapped_sentences
from scripts.build_letters import save
from scripts.data import parser, rows


def main() -> None:
    data = parser(__doc__).parse_args().data
    pairs = [
        (row["word"], other)
        for name in ("counter_fitted_neighbors", "ppdb_synonyms")
        for row in rows(data, f"papers/synonyms/{name}")
        for other in row["neighbors"]
    ]
    pairs += [
        (edit.original.lower(), text[edit.start : edit.end].lower())
        for _, text, edits in swapped_sentences(logged(data, Reported(data)))
        for edit in edits
    ]
    near: dict[str, set[str]] = defaultdict(set)
    for word, other in pairs:
        if word != other and (word + other).isalpha() and (word + other).isascii():
            near[word].add(other)
            near[other].add(word)  # a rare word is seldom listed for itself
    save("neighbours", {word: " ".join(sorted(others)) for word, others in near.items()}, MODELS / "synonyms")


if __name__ == "__main__":
    main()
