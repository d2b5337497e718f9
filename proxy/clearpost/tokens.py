"""Tokenizing any string, and running a graph on rows of token ids."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from tokenizers import Encoding, Tokenizer

from clearpost.runtime import Session

_SURROGATE = re.compile("[\ud800-\udfff]")
_CUDA_BATCH = 64


def load_tokenizer(path: Path) -> Tokenizer:
    tokenizer = Tokenizer.from_file(str(path))
    tokenizer.no_truncation()
    tokenizer.no_padding()
    tokenizer.encode_special_tokens = True  # a typed [MASK] is just text
    return tokenizer


def encode(tokenizer: Tokenizer, text: str) -> Encoding:
    """Without special tokens. A lone surrogate is legal in JSON but not in UTF-8."""
    return tokenizer.encode(_SURROGATE.sub(" ", text), add_special_tokens=False)


def padded(rows: Sequence[Sequence[int]], pad_id: int = 0) -> dict[str, np.ndarray]:
    ids = np.full((len(rows), max(map(len, rows))), pad_id, np.int64)
    mask = np.zeros_like(ids)
    for index, row in enumerate(rows):
        ids[index, : len(row)] = row
        mask[index, : len(row)] = 1
    return {"input_ids": ids, "attention_mask": mask}


def run(session: Session, device: str, rows: Sequence[Sequence[int]], pad_id: int = 0) -> list[np.ndarray]:
    """Each row's output. On the CPU a row runs alone: in int8, its batch-mates would change its scores."""
    size = _CUDA_BATCH if device == "cuda" else 1
    batches = (padded(rows[start : start + size], pad_id) for start in range(0, len(rows), size))
    return [output for batch in batches for output in session.run(["logits"], batch)[0]]
