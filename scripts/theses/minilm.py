"""MiniLM's sentence vectors, which stand in for the Universal Sentence Encoder's."""

from functools import cache, lru_cache
from pathlib import Path

import numpy as np
import torch
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer
from transformers import AutoModel, AutoTokenizer

from clearpost.audit.attacks import Similarity
from clearpost.runtime import open_session
from scripts.theses.pairs import Encode
from spe_edge.spe_model import Floats

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
MINILM_ONNX = "Xenova/all-MiniLM-L6-v2"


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


def fast_similarity() -> Similarity:
    """The cosine of one pair at a time, as an attack asks for it. In int8, where MiniLM is fastest."""
    tokenizer = Tokenizer.from_file(hf_hub_download(MINILM, "tokenizer.json"))
    tokenizer.no_padding()
    session = open_session(Path(hf_hub_download(MINILM_ONNX, "onnx/model_quantized.onnx")), "cpu")

    @lru_cache(2)  # the original is one side of every pair
    def vector(text: str) -> Floats:
        ids = np.array([tokenizer.encode(text).ids])
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        mean = session.run(None, inputs)[0][0].mean(axis=0)
        return mean / np.linalg.norm(mean)

    return lambda a, b: float(vector(a) @ vector(b))
