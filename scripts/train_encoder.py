"""Fine-tune MiniLM as both the default classifier and the perturbation detector. Run `teach` first."""

import random
from collections.abc import Iterator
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
from scripts.data import parser
from scripts.encoder_examples import LABELS, Example, lessons

BASE = "sentence-transformers/all-MiniLM-L6-v2"
LAYERS = 4
MARKS = 3
MAX_TOKENS = 64
LABEL_WEIGHTS = torch.tensor([1.0, 0.2, 0.3, 0.4, 0.3, 0.3, 0.6])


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


def schedule(steps: int, warm_up: int, peak: float) -> list[float]:
    return [peak * min((step + 1) / warm_up, 1 - step / steps) for step in range(steps)]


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
    main_steps, last = lessons(options.data, options.work, options.epochs, tokenizer, rng)
    steps, paces = main_steps + last, schedule(len(main_steps), 120, 1.0) + schedule(len(last), 40, 0.5)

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
        if step == len(main_steps):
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
