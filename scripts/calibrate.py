"""Fit the three confidence heads on validation posts, some left alone and some disguised on purpose."""

import random
from collections import defaultdict
from pathlib import Path

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from tqdm import tqdm

from clearpost import Chain
from clearpost.detect import candidates, evidence, needs_context
from clearpost.prepare import MODELS
from clearpost.recover import reread
from scripts import corpus, pairs
from scripts.build_letters import save
from scripts.data import parser
from scripts.perturb import FAMILIES, HELD_OUT, Perturber
from spe_edge.confidence import features, weigh
from spe_edge.lexicon import HEAVY, lexicon
from spe_edge.reader import Reader
from spe_edge.scan import rewrite, scan
from spe_edge.suspect import Suspect
from spe_edge.wordlists import NO_WORDS

# The detector only has to spare the masked LM the hopeless cases; the other two decide.
THRESHOLDS = {"spelling": 0.25, "detector": 0.05, "context": 0.28}
_FAMILIES = [*FAMILIES, *HELD_OUT, "join", "sound", *["insert", "leet", "real_word", "replace"] * 2]
_WEIGHTY = 0.25
Sample = tuple[dict[str, float], bool]


def posts(data: Path, rng: random.Random, families: list[str]) -> list[tuple[str, str]]:
    """Pairs of a post as sent and as meant."""

    def some(texts: list[str], count: int) -> list[str]:
        return [" ".join(text.split(" ")[:40]) for text in rng.sample(texts, min(count, len(texts)))]

    ordinary = [t for name in corpus.ORDINARY for t in some(corpus.texts(data, name, "validation"), 2500)]
    toxic = some([text for text, label in corpus.toxicity_examples(data, "validation") if label], 5000)
    foreign = [t for name in corpus.FOREIGN for t in some(corpus.texts(data, name, "validation"), 400)]
    perturber = Perturber(data, rng, "valid")
    planted = [
        (perturber.disguise(text, 1, families)[0], text) for text in toxic[1200:] + some(ordinary, 900)
    ]
    return [(text, text) for text in ordinary + toxic[:1200] + foreign] + planted


def label(text: str, meant: str, suspect: Suspect, harmful: bool = False) -> bool | None:
    """Whether the reading is right; None where the writer's own disguise may well have been read rightly."""
    if rewrite(text, [suspect])[0].lower() == meant.lower():
        return True
    untouched = suspect.text in meant
    on_purpose = {"stretched", "mask", "spaced"} & set(suspect.best.tricks)
    weight = lexicon().weights.get(suspect.best.word, 0)
    own_abuse = harmful and weight >= (HEAVY if suspect.text.lower() in lexicon().standard else _WEIGHTY)
    return None if untouched and (on_purpose or own_abuse) else False


def collect(chain: Chain, pairs: list[tuple[str, str]], rng: random.Random) -> dict[str, list[Sample]]:
    samples: dict[str, list[Sample]] = defaultdict(list)
    doubtful = []
    for text, meant in tqdm(pairs, mininterval=20):
        seen = chain.encoder.read([text])[0]
        # One post in five is read as it would be behind another classifier.
        reader = chain.reader(seen) if rng.random() < 0.8 else Reader(lexicon(), NO_WORDS, False, True)
        found = scan(reader, text)
        for suspect in candidates(reader, text, found, seen):
            if (
                suspect.certain
                or suspect.region not in ("", "quote")
                or (right := label(text, meant, suspect, seen.scores["toxicity"] > 0.5)) is None
            ):
                continue
            if any(suspect is scanned for scanned in found.suspects):
                samples["spelling"].append((features(reader, text, suspect), right))
            samples["detector"].append((evidence(reader, text, suspect, seen), right))
            doubtful.append((reader, text, meant, suspect, seen))
    weights = fit(samples["detector"])
    for (found_evidence, _), (reader, text, meant, suspect, seen) in zip(
        samples["detector"], tqdm(doubtful), strict=True
    ):
        if weigh(weights, found_evidence) > -3.2 or needs_context(reader, suspect):
            lifts = reread(reader, suspect, text, (suspect.start, suspect.end), chain.masked_lm)
            samples["context"].append(
                (evidence(reader, text, suspect, seen) | lifts, bool(label(text, meant, suspect)))
            )
    return samples


def fit(samples: list[Sample]) -> dict[str, float]:
    columns = DictVectorizer(sparse=False)
    inputs = columns.fit_transform(
        [{name: float(value) for name, value in row.items()} for row, _ in samples]
    )
    model = LogisticRegression(fit_intercept=False, solver="newton-cholesky").fit(
        inputs, [right for _, right in samples]
    )
    return dict(zip(columns.feature_names_, np.round(model.coef_[0], 3).tolist(), strict=True))


def main() -> None:
    options = parser(__doc__).parse_args()
    rng = random.Random(options.seed)
    studied = pairs.noisyhate(options.data, "study") + pairs.hatecheck(options.data, "study")
    found = posts(options.data, rng, _FAMILIES) + [(row["perturbed"], row["original"]) for row in studied]
    samples = collect(Chain(device="cpu"), found, rng)
    heads = {name: {"weights": fit(samples[name]), "threshold": limit} for name, limit in THRESHOLDS.items()}
    save("heads", {"spelling": heads.pop("spelling")})
    save("heads", heads, MODELS / "encoder")
    print({name: (len(rows), sum(right for _, right in rows)) for name, rows in samples.items()})


if __name__ == "__main__":
    main()
