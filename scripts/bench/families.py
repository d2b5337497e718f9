"""Recovery of whole families of disguise that neither the encoder nor the confidence heads learnt from."""

import random
from contextlib import ExitStack
from pathlib import Path
from unittest.mock import patch

from clearpost import Chain
from clearpost.prepare import MODELS
from scripts import calibrate, corpus
from scripts.bench import peers
from scripts.bench.sets import Sets, same_words
from scripts.perturb import FAMILIES, HELD_OUT, Perturber
from scripts.theses.tables import percent, show
from spe_edge.confidence import head


def report(sets: Sets, work: Path, size: int = 200) -> None:
    rng, chain = random.Random(sets.seed), Chain(device="cpu")
    toxic = [
        text for text, label in corpus.toxicity_examples(sets.data, sets.part) if label and len(text) < 200
    ]
    # A post that already holds a disguise could never come back word for word.
    plain = [text for text in rng.sample(toxic, 3 * size) if not chain.check(text).spans]
    perturber = Perturber(sets.data, rng, "test")
    posts = {}
    for family in (*HELD_OUT, "drop", "swap", "leet"):
        made = ((perturber.disguise(text, 1, [family])[0], text) for text in plain)
        posts[family] = [(sent, meant) for sent, meant in made if sent != meant][:size]

    def recovered(pairs: list[tuple[str, str]]) -> str:
        return percent([same_words(chain.check(sent).recovered, meant) for sent, meant in pairs])

    shipped = {family: recovered(pairs) for family, pairs in posts.items()}
    samples = calibrate.collect(chain, calibrate.posts(sets.data, rng, FAMILIES), rng)
    with ExitStack() as refitted:
        for name, found in samples.items():
            weights = (head(name) if name == "spelling" else head(name, MODELS / "encoder")).weights
            refitted.enter_context(patch.dict(weights, calibrate.fit(found), clear=True))
        lines = [
            [
                family,
                "no" if family in HELD_OUT else "yes",
                len(pairs),
                recovered(pairs),
                shipped[family],
                percent([same_words(peers.symspell(sent), meant) for sent, meant in pairs]),
            ]
            for family, pairs in posts.items()
        ]
    header = ["Family", "Trained on", "Posts", "Heads refitted", "Heads as shipped", "SymSpell"]
    show("Toxic posts with one word disguised by rule, recovered word for word, %", header, lines)
