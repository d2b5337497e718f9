"""MiniLM's sentence vectors, which stand in for the Universal Sentence Encoder's."""

from functools import cache

import numpy as np
import torch
from transformers import AutoModel, AutoTokenizer

from scripts.theses.pairs import Encode
from spe_edge.spe_model import Floats

MINILM = "sentence-transformers/all-MiniLM-L6-v2"


@cache
def sentence_vectors() -> Encode:
    tokenizer, model = AutoTokenizer.from_pretrained(MINILM), AutoModel.from_pretrained(MINILM).eval()

    @torch.inference_mode()
    def encode(texts: list[str]) -> Floats:
        ids = tokenizer(texts, truncation=True, max_length=256)["input_ids"]
        order = np.argsort([len(row) for row in ids], kind="stable")
        vectors = np.empty((len(texts), model.config.hidden_size), np.float32)
        for start in range(0, len(texts), 64):
            places = order[start : start + 64]
            batch = tokenizer.pad({"input_ids": [ids[i] for i in places]}, return_tensors="pt")
            mask = batch["attention_mask"][..., None]
            vectors[places] = ((model(**batch).last_hidden_state * mask).sum(1) / mask.sum(1)).numpy()
        return vectors

    return encode
