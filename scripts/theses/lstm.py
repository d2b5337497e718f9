"""The victim of Lin's attacks (his 4.1.3): an LSTM on IMDb. He gives no sizes, so these are ours."""

import random
from collections import Counter
from pathlib import Path

import torch
from torch import nn

from scripts import data as files
from scripts.theses.saved import saved
from spe_edge.encoder import tokens

LABELS = ("negative", "positive")
WORDS = 20_000
PAD, UNKNOWN = 0, 1
EPOCHS = 2
BATCH = 32

Review = tuple[str, str]  # text, label


def reviews(data: Path, split: str) -> list[Review]:
    rows = files.rows(data, f"papers/imdb/{split}")
    return [(" ".join(row["text"].replace("<br />", " ").split()), row["label"]) for row in rows]


class Lstm(nn.Module):
    def __init__(self, words: list[str]) -> None:
        super().__init__()
        self.ids = {word: place for place, word in enumerate(words, UNKNOWN + 1)}
        self.embedding = nn.Embedding(len(words) + 2, 50)
        self.lstm = nn.LSTM(50, 64, batch_first=True)
        self.head = nn.Linear(64, 1)

    def forward(self, texts: list[str]) -> torch.Tensor:
        rows = [[self.ids.get(word, UNKNOWN) for word in tokens(text)] or [UNKNOWN] for text in texts]
        longest = max(map(len, rows))
        ids = torch.tensor([row + [PAD] * (longest - len(row)) for row in rows])
        states, _ = self.lstm(self.embedding(ids))
        return self.head(states.masked_fill((ids == PAD)[..., None], -1).amax(1))[:, 0]

    @torch.inference_mode()
    def classify(self, texts: list[str]) -> list[dict[str, float]]:
        """The black box that attacks and defences see."""
        batches = (texts[start : start + BATCH] for start in range(0, len(texts), BATCH))
        # Doubles, or a sure review rounds to 1.0 with and without any word, and no word can be ranked.
        chances = [p for batch in batches for p in self(batch).double().sigmoid().tolist()]
        return [dict(zip(LABELS, (1 - p, p), strict=True)) for p in chances]


def trained(data: Path, work: Path, seed: int) -> Lstm:
    return saved(work, "lstm", (WORDS, EPOCHS, seed), lambda: _train(data, seed))


def _train(data: Path, seed: int) -> Lstm:
    torch.manual_seed(seed)
    examples = sorted(reviews(data, "train"), key=lambda review: len(review[0]))
    counts = Counter(word for text, _ in examples for word in tokens(text))
    model = Lstm([word for word, _ in counts.most_common(WORDS)])
    with torch.no_grad():
        model.embedding.weight.mul_(0.1)
        for row in files.rows(data, "papers/glove/6b_50d_top50k"):
            if row["word"] in model.ids:
                model.embedding.weight[model.ids[row["word"]]] = torch.tensor(row["vector"])

    batches = [examples[start : start + BATCH] for start in range(0, len(examples), BATCH)]
    optimizer = torch.optim.Adam(model.parameters(), 4e-3, fused=True)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0, EPOCHS * len(batches))
    chance = random.Random(seed)
    for _ in range(EPOCHS):
        for batch in chance.sample(batches, len(batches)):
            targets = torch.tensor([float(LABELS.index(label)) for _, label in batch])
            nn.functional.binary_cross_entropy_with_logits(model([t for t, _ in batch]), targets).backward()
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()
    return model.eval()
