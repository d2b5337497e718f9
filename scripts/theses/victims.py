"""The victims of Herel's attacks (his 5.3.2): MiniLM, fine-tuned on each set and exported for the CPU."""

import random
import tempfile
from collections.abc import Callable
from pathlib import Path

import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer, get_linear_schedule_with_warmup

from clearpost.classifiers import FolderClassifier
from clearpost.export.folder import export_classifier
from scripts import data as files
from scripts.theses.minilm import MINILM
from scripts.theses.saved import place

POSTS = 3000
BATCH = 16


def margin_of(folder: Path) -> Callable[[str, str], float]:
    """How far a two-label victim is on the right side, given a text and its label."""
    classifier = FolderClassifier(folder, "cpu")
    return lambda text, label: 2 * classifier([text])[0][label] - 1


def victim_folder(data: Path, work: Path, name: str, seed: int) -> Path:
    folder = place(work, f"victim-{name}", (POSTS, seed))
    if not folder.exists():
        rows = files.rows(data, f"papers/{name}/train")
        with tempfile.TemporaryDirectory() as tuned:
            _fine_tune(random.Random(seed).sample(rows, POSTS), tuned, seed)
            export_classifier(tuned, folder)
    return folder


def _fine_tune(rows: list[files.Row], out: str, seed: int) -> None:
    torch.manual_seed(seed)
    labels = sorted({row["label"] for row in rows})
    tokenizer = AutoTokenizer.from_pretrained(MINILM)
    model = AutoModelForSequenceClassification.from_pretrained(MINILM, id2label=dict(enumerate(labels)))
    model.train().bert.embeddings.requires_grad_(False)  # half the weights, and one epoch barely moves them

    rows = sorted(rows, key=lambda row: len(tokenizer.tokenize(row["text"])))
    batches = [rows[start : start + BATCH] for start in range(0, len(rows), BATCH)]
    random.Random(seed).shuffle(batches)
    optimizer = torch.optim.AdamW([p for p in model.parameters() if p.requires_grad], 1e-4, fused=True)
    schedule = get_linear_schedule_with_warmup(optimizer, len(batches) // 10, len(batches))
    for batch in batches:
        texts, targets = [row["text"] for row in batch], [labels.index(row["label"]) for row in batch]
        inputs = tokenizer(texts, padding=True, truncation=True, max_length=64, return_tensors="pt")
        model(**inputs, labels=torch.tensor(targets)).loss.backward()
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
    model.save_pretrained(out)
    tokenizer.save_pretrained(out)
