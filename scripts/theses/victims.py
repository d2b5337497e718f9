"""The victims of Herel's attacks (his 5.3.2): MiniLM, fine-tuned on each set and exported for the CPU."""

import json
import random
import tempfile
from pathlib import Path

import numpy as np
import torch
from tokenizers import Tokenizer
from transformers import AutoModelForSequenceClassification, AutoTokenizer, get_linear_schedule_with_warmup

from clearpost.export.folder import export_classifier
from clearpost.runtime import open_session
from scripts import data as files
from scripts.theses.minilm import MINILM
from scripts.theses.saved import place

POSTS = 3000
BATCH = 16


class Exported:
    """An exported two-label victim. Each text runs alone, since int8 scores depend on their batch-mates."""

    def __init__(self, folder: Path) -> None:
        self._labels = json.loads((folder / "classifier.json").read_bytes())["labels"]
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._session = open_session(min(folder.glob("model*.onnx")), "cpu")  # int8, if there is one

    def margin(self, text: str, label: str) -> float:
        ids = np.array([self._tokenizer.encode(text).ids])
        logits = self._session.run(None, {"input_ids": ids, "attention_mask": np.ones_like(ids)})[0][0]
        right = self._labels.index(label)
        return float(logits[right] - logits[1 - right])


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
