"""Build the vote's table of synonyms: for a word, those that an attacker might have swapped it for."""

from collections import defaultdict

from clearpost.prepare import MODELS
from scripts.build_letters import save
from scripts.data import parser, rows
from spe_edge.lexicon import lexicon

_MOST = 40


def main() -> None:
    data = parser(__doc__).parse_args().data
    near: dict[str, set[str]] = defaultdict(set)
    opposite: dict[str, set[str]] = defaultdict(set)
    sources = {"counter_fitted_neighbors": near, "ppdb_synonyms": near, "wordnet_antonyms": opposite}
    for name, table in sources.items():
        for row in rows(data, f"papers/synonyms/{name}"):
            for other in row["neighbors"]:  # in both directions: a rare word is seldom listed for itself
                table[row["word"]].add(other)
                table[other].add(row["word"])
    frequency, found = lexicon().as_typed, {}
    for word in [word for word in near if word.isalpha() and len(word) > 2 and frequency(word) < -8.5]:
        # Attacks reach 50 neighbours away and the lists hold 8, so neighbours' neighbours count too.
        further = {far for other in near[word] for far in near[other]}
        options = [o for o in near[word] | further if o in lexicon().plain and frequency(o) > frequency(word)]
        options = sorted(
            set(options) - opposite[word], key=lambda o: (-frequency(o) - 3 * (o in near[word]), o)
        )
        if options:
            found[word] = " ".join(options[:_MOST])
    (MODELS / "synonyms").mkdir(exist_ok=True)
    save("synonyms", found, MODELS / "synonyms")


if __name__ == "__main__":
    main()
