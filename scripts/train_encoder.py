"""Fine-tune MiniLM as both the default classifier and the perturbation detector. Run `teach` first."""

import json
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
from scripts.attack_logs import Reported, logged, swapped_sentences
from scripts.counterweights import GROUP_NAME, counterweights
from scripts.data import Row, parser, rows
from scripts.perturb import FAMILIES, Edit, Perturber

BASE = "sentence-transformers/all-MiniLM-L6-v2"
LAYERS = 4
LABELS = 7  # Detoxify's six, then spam
MARKS = 3
MAX_TOKENS = 64
BATCH_TOKENS = 1400
LABEL_WEIGHTS = torch.tensor([1.0, 0.2, 0.3, 0.4, 0.3, 0.3, 0.6])
UNKNOWN = float("nan")
HARMLESS = [0.01] + [0.0] * 6
UNLABELLED = [UNKNOWN] * 6 + [0.0]
TRAINED_FAMILIES = [*FAMILIES, "real_word", "real_word", "insert", "replace"]


@dataclass(frozen=True)
class Example:
    ids: list[int]
    targets: list[float]
    marks: list[tuple[bool, bool, bool]]  # for each token: misspelt, swapped, and whether that hides harm


class Model(torch.nn.Module):
    """The head gives each token 7 logits to average, 7 to take the maximum of, and the detector's 3."""

    def __init__(self) -> None:
        super().__init__()
        no_dropout: dict[str, Any] = {"hidden_dropout_prob": 0.0, "attention_probs_dropout_prob": 0.0}
        self.bert = AutoModel.from_pretrained(
            BASE, num_hidden_layers=LAYERS, add_pooling_layer=False, attn_implementation="eager", **no_dropout
        )
        self.bert.embeddings.word_embeddings.sparse = True
        self.head = torch.nn.Linear(self.bert.config.hidden_size, 2 * LABELS + MARKS)
        torch.nn.init.constant_(self.head.bias, -1.5)

    def forward(self, ids: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        real = (ids != 0)[..., None]
        with torch.autocast(
            "cpu", torch.bfloat16, enabled=bool(torch.cpu.get_capabilities().get("avx512_bf16"))
        ):
            embeddings = self.bert(input_ids=ids, attention_mask=real[..., 0]).last_hidden_state
        out = self.head(embeddings.float())
        mean = (out[..., :LABELS] * real).sum(1) / real.sum(1)
        peak = out[..., LABELS:-MARKS].masked_fill(~real, -1e4).amax(1)
        return mean + peak, out[..., -MARKS:]


def targets(post: Row, trust: float) -> list[float]:
    """Blend the teacher's scores with the human label, by `trust`. What neither settles is left unknown."""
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
        labels = [trust * human + (1 - trust) * teacher[0], *teacher[1:]]
    if hate_only and human:
        labels[5] = 0.8 if post["source"].startswith("forum/dynahate") else labels[5]
    return [*labels, 0.0]


def posts(
    data: Path, taught: list[Row], reported: Reported, rng: random.Random
) -> list[tuple[str, list[float]]]:
    found = [(post["text"], targets(post, trust=0.65)) for post in taught]
    for text, spam in corpus.spam_examples(data, "train"):
        if spam or rng.random() < 0.5:
            found.append((text, [0.02 if spam else UNKNOWN] + [0.0] * 5 + [float(spam)]))
    # For the detector alone: richer prose than forums have, and languages that are no misspelling.
    reviews = (row["text"].replace("<br />", " ") for row in rows(data, "papers/imdb/train"))
    prose = [s for text in reviews for s in re.split(r"(?<=[.!?]) +", text) if 30 < len(s) < 140]
    foreign = [text for name in corpus.FOREIGN for text in corpus.texts(data, name, "train")]
    critics = [row["text"] for row in rows(data, "papers/rotten_tomatoes/train")]
    unlabelled = rng.sample(prose, 9000) + critics + rng.sample(foreign, 1000)
    return found + [(text, UNLABELLED) for text in unlabelled if not reported.holds(text)]


def _is_everyday(post: Row, rng: random.Random) -> bool:
    """Every harmless post that names a group, and a few of the others."""
    return post["source"] not in corpus.HATE_ONLY and (
        bool(GROUP_NAME.search(post["text"])) or rng.random() < 0.1
    )


def example(
    text: str, labels: list[float], perturber: Perturber, tokenizer: Tokenizer, rng: random.Random
) -> Example:
    draw, count = rng.random(), rng.choice([1, 1, 2, 3])
    misspelt, swapped = (0.2, 0.6) if np.isnan(labels[0]) else (0.22, 0.35)
    edits: list[Edit] = []
    if draw < misspelt:
        text, edits = perturber.disguise(text, count, TRAINED_FAMILIES)
    elif draw < swapped:
        text, edits = perturber.swap(text, count)
    harmful = labels[0] > 0.3 or labels[-1] > 0.3
    hiding = [edit for edit in edits if harmful and max(map(perturber.share, edit.original.split())) > 0.6]
    # Where harm may now be hidden, undoing that is the chain's job.
    return marked(text, [UNKNOWN] * LABELS if hiding else labels, edits, hiding, tokenizer)


def marked(
    text: str, labels: list[float], edits: list[Edit], hiding: list[Edit], tokenizer: Tokenizer
) -> Example:
    encoding, marks = tokenizer.encode(text), []
    for start, end in encoding.offsets:
        edit = next((edit for edit in edits if start < edit.end and edit.start < end), None)
        swapped = edit is not None and edit.family == "synonym"
        marks.append((edit is not None and not swapped, swapped, edit in hiding))
    return Example(encoding.ids, labels, marks)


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
    return (classifying + 0.2 * detecting) / 48


def blend(model: Model, earlier: dict[str, torch.Tensor]) -> None:
    """Average in the weights from before the last pass, and the pretrained ones, which generalise."""
    pretrained, blended = Model().state_dict(), {}
    for name, last in model.state_dict().items():
        tuned = (last + earlier[name]) / 2
        blended[name] = tuned if name.startswith("head") else tuned.lerp(pretrained[name], 0.2)
    model.load_state_dict(blended)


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
    arguments.add_argument("--epochs", type=int, default=3)
    arguments.add_argument("--out", type=Path, default=Path("proxy/clearpost/models/encoder"))
    options = arguments.parse_args()
    rng = random.Random(options.seed)
    torch.manual_seed(options.seed)
    tokenizer = AutoTokenizer.from_pretrained(BASE).backend_tokenizer
    tokenizer.no_padding()
    tokenizer.enable_truncation(MAX_TOKENS)
    reported, perturber = Reported(options.data), Perturber(options.data, rng)
    taught = [json.loads(line) for line in (options.work / "taught.jsonl").read_text().splitlines()]
    pool = posts(options.data, taught, reported, rng)
    attacks = swapped_sentences(logged(options.data, reported))
    harmless = [text for text, labels in pool if labels[0] < 0.02 and not labels[-1] and len(text) < 150]
    steps = []
    for _ in range(options.epochs):
        written = [(text, HARMLESS) for text in counterweights(harmless, rng)]
        examples = [example(*post, perturber, tokenizer, rng) for post in pool + written]
        attacked = rng.sample(attacks, len(attacks) * 4 // 5)
        examples += [marked(text, UNLABELLED, edits, [], tokenizer) for _, text, edits in attacked]
        steps += batches(examples, rng)
    paces = [min((step + 1) / 120, 1 - step / len(steps)) for step in range(len(steps))]

    # Those epochs make a good detector, but the classifier learns the human labels' noise by heart. A last,
    # short pass draws it back to the teacher's smoother scores.
    scored = [(post["text"], targets(post, trust=0.3)) for post in taught if post["teacher"]]
    written = [(text, HARMLESS) for _ in range(2) for text in counterweights(harmless, rng)]
    others = [post for post in pool[len(taught) :] if rng.random() < 0.25] + [
        (post["text"], HARMLESS) for post in taught if post["toxic"] == 0 and _is_everyday(post, rng)
    ]
    examples = [
        example(text, labels, perturber, tokenizer, rng) for text, labels in scored + written + others
    ]
    examples += [marked(text, UNLABELLED, edits, [], tokenizer) for _, text, edits in attacks[::3]]
    last = batches(examples, rng)
    steps += last
    paces += [0.5 * min((step + 1) / 40, 1 - step / len(last)) for step in range(len(last))]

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
        for optimizer, rate in zip(optimizers, (2e-4, 6e-4), strict=True):
            optimizer.param_groups[0]["lr"] = rate * paces[step]
        if step == len(steps) - len(last):
            torch.save(model.state_dict(), options.work / "epochs.pt")
        loss = loss_of(model, steps[step])
        loss.backward()
        torch.nn.utils.clip_grad_norm_(dense, 2.0)
        for optimizer in optimizers:
            optimizer.step()
            optimizer.zero_grad()
        running += (loss.item() - running) / 100
        progress.set_postfix(loss=running, refresh=False)
        if (step + 1) % 500 == 0 or step + 1 == len(steps):
            torch.save((step + 1, [part.state_dict() for part in parts]), checkpoint.with_suffix(".new"))
            checkpoint.with_suffix(".new").replace(checkpoint)
    blend(model, torch.load(options.work / "epochs.pt"))
    export(model, tokenizer, options.out)


if __name__ == "__main__":
    main()
