"""Choose the encoder's training posts, and have Detoxify label those that it can teach most about."""

import json
import random
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from tokenizers import Tokenizer
from tqdm import tqdm

from clearpost.cores import usable_cores
from clearpost.graph import Graph
from clearpost.runtime import open_session
from scripts import corpus
from scripts.counterweights import GROUP_NAME
from scripts.data import Row, parser

TEACHER = "unitary/toxic-bert"
MAX_WORDS = 45  # a short post teaches as much as a long one, at a fraction of the cost
# Posts kept from each source, and how many of them the teacher labels.
SIZES = {
    "forum/jigsaw_six_labels/all": (2500, 1200),
    "forum/jigsaw_binary/all": (7000, 5000),
    "forum/jigsaw_sentences/dev": (9000, 4500),
    "forum/jigsaw_sentences/test": (13000, 5000),
    "forum/wiki_context_toxicity/all": (5000, 500),
    "forum/civil_comments_toxic/all": (6000, 2000),
    "forum/davidson/all": (3500, 800),
    "forum/dynahate/train": (19000, 5000),
    "forum/measuring_hate_speech/all": (7000, 4000),
    "forum/conda/train": (4000, 1000),
    "forum/reddit_posts/all": (12000, 3000),
    "forum/reddit_titles/all": (10000, 3000),
    "forum/goemotions/train": (12000, 5000),
    "forum/ubuntu_irc/train": (4000, 600),
    "forum/stackoverflow/train": (700, 30),
    "forum/github_issues/train": (400, 10),
}
# Sources of everyday talk about groups of people, and the excerpts taken from each.
ABOUT_GROUPS = {
    "forum/jigsaw_six_labels/all": 1000,
    "forum/jigsaw_binary/all": 1000,
    "forum/wiki_context_toxicity/all": 1500,
    "forum/reddit_posts/all": 3500,
    "forum/reddit_titles/all": 2000,
    "forum/goemotions/train": 1000,
}


class Teacher:
    def __init__(self) -> None:
        tensors = load_file(hf_hub_download(TEACHER, "model.safetensors"))
        graph = Graph({name.removeprefix("bert."): tensor for name, tensor in tensors.items()}, int8=True)
        first = graph.node("Gather", graph.encoder(heads=12), np.array(0), axis=1)
        pooled = graph.node("Tanh", graph.dense(first, *graph.layer("pooler.dense"), exact=True))
        scores = graph.node("Sigmoid", graph.dense(pooled, *graph.layer("classifier"), exact=True))
        self._session = open_session(graph.finish(scores).SerializeToString(), "cpu")
        self._tokenizer = Tokenizer.from_file(
            hf_hub_download("google-bert/bert-base-uncased", "tokenizer.json")
        )
        self._tokenizer.enable_truncation(96)

    def __call__(self, text: str) -> list[float]:
        ids = np.array([self._tokenizer.encode(text).ids])
        scores = self._session.run(None, {"input_ids": ids, "attention_mask": np.ones_like(ids)})[0]
        return [round(float(score), 4) for score in scores[0]]


def choose(data: Path, rng: random.Random) -> list[Row]:
    """Sample each source. A word model finds the posts near the boundary, which go to the teacher."""
    known = corpus.toxicity_examples(data, "train")
    words = TfidfVectorizer(min_df=3, sublinear_tf=True)
    quick = LogisticRegression(C=5, solver="liblinear")
    quick.fit(words.fit_transform([text for text, _ in known]), [label for _, label in known])
    labelled = corpus.labelled(data, "train")
    chosen = []
    for name, (size, taught) in SIZES.items():
        pool: list[tuple[str, int | None]]
        if name in labelled:
            pool = [post for post in labelled[name] if len(post[0].split()) <= MAX_WORDS]
        else:
            found = corpus.texts(data, name, "train")
            pool = [(" ".join(text.split()[: rng.randint(15, MAX_WORDS)]), None) for text in found]
        pool = rng.sample(pool, min(len(pool), size if name in labelled else size * 3))
        guesses = quick.predict_proba(words.transform([text for text, _ in pool]))[:, 1]
        if name not in labelled:
            # Unlabelled posts that the teacher will not see must be safe to call harmless.
            order = np.argsort(-guesses)
            hard = rng.sample(list(order[: taught * 2]), taught)
            rest = order[taught * 2 :]
            keep = hard + rng.sample(list(rest), min(len(rest), size - taught))
        elif name in corpus.HATE_ONLY:
            keep = sorted(range(len(pool)), key=lambda i: -guesses[i] * (0.6 if pool[i][1] else 1))
        else:
            keep = sorted(range(len(pool)), key=lambda i: -rng.random() * (0.15 + guesses[i]))
        chosen += [
            {"text": pool[i][0], "source": name, "toxic": pool[i][1], "teach": rank < taught}
            for rank, i in enumerate(keep)
        ]
    for name, size in ABOUT_GROUPS.items():
        known_harmless = [text for text, toxic in labelled.get(name, ()) if not toxic]
        excerpts = _about_groups(known_harmless or corpus.texts(data, name, "train"), rng)[:size]
        toxic = 0 if known_harmless else None
        chosen += [
            {"text": text, "source": name, "toxic": toxic, "teach": toxic is None} for text in excerpts
        ]
    rng.shuffle(chosen)
    return chosen


def _about_groups(texts: list[str], rng: random.Random) -> list[str]:
    """The words around each name of a group. Such talk is mostly in posts too long to be chosen whole."""
    excerpts = set()
    for words in map(str.split, texts):
        places = [index for index, word in enumerate(words) if GROUP_NAME.search(word)]
        for place in rng.sample(places, min(len(places), 2)):
            start = max(0, place - rng.randrange(25))
            excerpts.add(" ".join(words[start : start + rng.randint(25, MAX_WORDS)]))
    return rng.sample(sorted(excerpts), len(excerpts))


def main() -> None:
    options = parser(__doc__).parse_args()
    options.work.mkdir(exist_ok=True)
    posts, path = choose(options.data, random.Random(options.seed)), options.work / "taught.jsonl"
    done = len(path.read_text().splitlines()) if path.exists() else 0
    teacher = Teacher()
    with path.open("a", buffering=1) as saved, ThreadPoolExecutor(usable_cores()) as pool:
        answers = pool.map(lambda post: teacher(post["text"]) if post.pop("teach") else None, posts[done:])
        for post, scores in zip(tqdm(posts[done:], mininterval=20), answers, strict=True):
            print(json.dumps(post | {"teacher": scores}), file=saved)


if __name__ == "__main__":
    main()
