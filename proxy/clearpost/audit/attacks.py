"""The two theses' attacks, as configurations of the search."""

from collections.abc import Callable

from clearpost.audit import edits
from clearpost.audit.search import Attack, Constraint
from clearpost.audit.vectors import WordVectors
from spe_edge.encoder import Encoder

Similarity = Callable[[str, str], float]


def published_attacks(vectors: WordVectors, similarity: Similarity | None = None) -> dict[str, Attack]:
    """Herel 4.4 and Lin 4.1.2, by name. SPE stands in for Lin's Universal Sentence Encoder."""
    measure = similarity or Encoder.load().similarity

    def at_least(threshold: float) -> Constraint:
        return lambda original, candidate: measure(original, candidate) >= threshold

    letters = (edits.insert, edits.repeat, edits.delete, edits.swap, edits.look_alike, edits.next_key)
    lin = {"character": letters, "word": (vectors.swaps(5),), "mixed": (*letters, vectors.swaps(5))}
    return {
        "herel": Attack((edits.insert, edits.delete, edits.swap, vectors.swaps(10)), at_least(0.95)),
        **{
            f"lin-{level}": Attack(transformations, at_least(0.7), constrain_every_step=True, top_words=5)
            for level, transformations in lin.items()
        },
    }
