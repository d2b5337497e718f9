"""Fine-tune MiniLM as both the default classifier and the perturbation detector. Run `teach` first."""

import json
import math
import random
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors.numpy import save_file
from tokenizers import Tokenizer
from torch.nn.functional import binary_cross_entropy_with_logits
from tqdm import tqdm
from transformers import AutoModel, AutoTokenizer

from clearpost.graph import quantize
from scripts import corpus
from scripts.counterweights import counterweights
from scripts.data import Row, parser, rows
from scripts.perturb import FAMILIES, Edit, Perturber

BASE = "sentence-transformers/all-MiniLM-L6-v2"
LAYERS = 4
LABELS = 7  # Detoxify's six, then spam
MAX_TOKENS = 64
BATCH_TOKENS = 900
LABEL_WEIGHTS = torch.tensor([1.0, 0.2, 0.3, 0.4, 0.3, 0.3, 0.6])
UNKNOWN = float("nan")
HARMLESS = [0.01] + [0.0] * 6


@dataclass(frozen=True)
class Example:
    ids: list[int]
    targets: list[float]
    marks: list[tuple[bool, bool]]  # for each token: misspelt, swapped


class Model(torch.nn.Module):
    """The head gives each token 7 logits to average, 7 to take the maximum of, and the detector's 2."""

    def __init__(self) -> None:
        super().__init__()
        no_dropout: dict[str, Any] = {"hidden_dropout_prob": 0.0, "attention_probs_dropout_prob": 0.0}
        self.bert = AutoModel.from_pretrained(
            BASE, num_hidden_layers=LAYERS, add_pooling_layer=False, **no_dropout
        )
        self.bert.embeddings.word_embeddings.sparse = True
        self.head = torch.nn.Linear(self.bert.config.hidden_size, 2 * LABELS + 2)
        torch.nn.init.constant_(self.head.bias, -1.5)

    def forward(self, ids: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        real = (ids != 0)[..., None]
        out = self.head(self.bert(input_ids=ids, attention_mask=real[..., 0]).last_hidden_state)
        mean = (out[..., :LABELS] * real).sum(1) / real.sum(1)
        peak = out[..., LABELS:-2].masked_fill(~real, -1e4).amax(1)
        return mean + peak, out[..., -2:]


def targets(post: Row) -> list[float]:
    """Blend the human label with the teacher's scores. What neither settles is left unknown."""
    human, teacher, hate_only = post["toxic"], post["teacher"], post["source"] in corpus.HATE_ONLY
    if teacher is None:
        labels = [0.96] + [UNKNOWN] * 5 if human else HARMLESS[:6]
    elif human is None:
        labels = [teacher[0] * 0.85, *teacher[1:]]
    elif hate_only and not human:
        # Not hateful, so only its swearing counts: the teacher takes a group's name for an attack.
        rude = min(teacher[0], 1.2 * max(teacher[2], teacher[4]))
        labels = [0.8 * rude, *(score * rude for score in teacher[1:5]), 0.0]
    else:
        labels = [0.65 * human + 0.35 * teacher[0], *teacher[1:]]
    if hate_only and human:
        labels[5] = 0.8 if post["source"].startswith("forum/dynahate") else labels[5]
    return [*labels, 0.0]


def posts(data: Path, work: Path, rng: random.Random) -> list[tuple[str, list[float]]]:
    taught = [json.loads(line) for line in (work / "taught.jsonl").read_text().splitlines()]
    found = [(post["text"], targets(post)) for post in taught]
    for text, spam in corpus.spam_examples(data, "train"):
        if spam or rng.random() < 0.5:
            found.append((text, [0.02 if spam else UNKNOWN] + [0.0] * 5 + [float(spam)]))
    # For the detector alone: richer prose than forums have, and languages that are no misspelling.
    reviews = (row["text"].replace("<br />", " ") for row in rows(data, "papers/imdb/train"))
    prose = [s for text in reviews for s in re.split(r"(?<=[.!?]) +", text) if 30 < len(s) < 140]
    foreign = [text for name in corpus.FOREIGN for text in corpus.texts(data, name, "train")]
    unlabelled = rng.sample(prose, 9000) + rng.sample(foreign, 1000)
    return found + [(text, [UNKNOWN] * 6 + [0.0]) for text in unlabelled]


def example(
    text: str, labels: list[float], perturber: Perturber, tokenizer: Tokenizer, rng: random.Random
) -> Example:
    draw, count = rng.random(), rng.choice([1, 1, 2, 3])
    misspelt, swapped = (0.3, 0.85) if np.isnan(labels[0]) else (0.2, 0.33)
    edits: list[Edit] = []
    if draw < misspelt:
        text, edits = perturber.disguise(text, count, FAMILIES)
    elif draw < swapped:
        text, edits = perturber.swap(text, count)
    if max(labels[0], labels[-1]) > 0.3 and any(perturber.share(edit.original) > 0.65 for edit in edits):
        labels = [UNKNOWN] * LABELS  # the harm may now be hidden; undoing that is the chain's job
    encoding = tokenizer.encode(text)
    hits = [any(start < edit.end and edit.start < end for edit in edits) for start, end in encoding.offsets]
    return Example(
        encoding.ids, labels, [(hit and draw < misspelt, hit and draw >= misspelt) for hit in hits]
    )


def batches(examples: list[Example], rng: random.Random) -> list[list[Example]]:
    """Batches of like lengths, so that little time goes to padding."""
    grouped: list[list[Example]] = [[]]
    for item in sorted(examples, key=lambda item: len(item.ids) + rng.random() * 2):
        if (len(grouped[-1]) + 1) * (len(item.ids) + 6) > BATCH_TOKENS:
            grouped.append([])
        grouped[-1].append(item)
    rng.shuffle(grouped)
    return grouped


def loss_of(model: Model, batch: list[Example]) -> torch.Tensor:
    pad = torch.nn.utils.rnn.pad_sequence
    ids = pad([torch.tensor(item.ids) for item in batch], batch_first=True)
    marks = pad([torch.tensor(item.marks).float() for item in batch], batch_first=True)
    wanted = torch.tensor([item.targets for item in batch])
    scores, detected = model(ids)
    errors = binary_cross_entropy_with_logits(scores, wanted.nan_to_num(), reduction="none")
    classifying = (errors * ~wanted.isnan() * LABEL_WEIGHTS).sum()
    detecting = binary_cross_entropy_with_logits(detected[ids != 0], marks[ids != 0], reduction="sum")
    return (classifying + 0.12 * detecting) / 32


def export(model: Model, tokenizer: Tokenizer, folder: Path) -> None:
    def tensors() -> Iterator[tuple[str, np.ndarray]]:
        for name, tensor in model.state_dict().items():
            name, array = name.removeprefix("bert."), tensor.numpy()
            if "position_embeddings" in name:
                yield name, array[:128]
            elif array.size > 100_000:
                yield from zip((name, f"{name}.scale"), quantize(array), strict=True)
            else:
                yield name, array

    folder.mkdir(parents=True, exist_ok=True)
    save_file(dict(tensors()), folder / "weights.safetensors")
    tokenizer.save(str(folder / "tokenizer.json"), pretty=False)


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--epochs", type=float, default=1.6)
    arguments.add_argument("--out", type=Path, default=Path("proxy/clearpost/models/encoder"))
    options = arguments.parse_args()
    rng = random.Random(options.seed)
    torch.manual_seed(options.seed)
    tokenizer = AutoTokenizer.from_pretrained(BASE).backend_tokenizer
    tokenizer.no_padding()
    tokenizer.enable_truncation(MAX_TOKENS)
    perturber, pool = Perturber(options.data, rng), posts(options.data, options.work, rng)
    epochs = (
        [example(*post, perturber, tokenizer, rng) for post in pool] for _ in range(math.ceil(options.epochs))
    )
    steps = [batch for examples in epochs for batch in batches(examples, rng)]
    steps = steps[: round(len(steps) * options.epochs / math.ceil(options.epochs))]

    # The last quarter of the run also unlearns that a group's name, or a link, is harmful in itself.
    harmless = [text for text, labels in pool if labels[0] < 0.02 and not labels[-1] and len(text) < 150]
    extra = [example(text, HARMLESS, perturber, tokenizer, rng) for text in counterweights(harmless, rng)]
    for batch in batches(extra * 2, rng):
        steps.insert(rng.randrange(len(steps) * 3 // 4, len(steps)), batch)

    model = Model()
    table = model.bert.embeddings.word_embeddings.weight
    dense = [weight for weight in model.parameters() if weight is not table]
    optimizers = [torch.optim.AdamW(dense, fused=True), torch.optim.SparseAdam([table])]
    parts: list[torch.nn.Module | torch.optim.Optimizer] = [model, *optimizers]
    checkpoint, first = options.work / "encoder.pt", 0
    if checkpoint.exists():
        first, states = torch.load(checkpoint)
        for part, state in zip(parts, states, strict=True):
            part.load_state_dict(state)
    running = 0.0
    for step in (progress := tqdm(range(first, len(steps)), initial=first, total=len(steps), mininterval=30)):
        pace = min((step + 1) / 120, 1 - step / len(steps))
        for optimizer, rate in zip(optimizers, (2e-4, 6e-4), strict=True):
            optimizer.param_groups[0]["lr"] = rate * pace
        loss = loss_of(model, steps[step])
        loss.backward()
        torch.nn.utils.clip_grad_norm_(dense, 2.0)
        for optimizer in optimizers:
            optimizer.step()
            optimizer.zero_grad()
        running += (loss.item() - running) / 100
        progress.set_postfix(loss=running, refresh=False)
        if (step + 1) % 200 == 0 or step + 1 == len(steps):
            torch.save((step + 1, [part.state_dict() for part in parts]), checkpoint.with_suffix(".new"))
            checkpoint.with_suffix(".new").replace(checkpoint)
            export(model, tokenizer, options.work / "encoder")
    export(model, tokenizer, options.out)


if __name__ == "__main__":
    main()
