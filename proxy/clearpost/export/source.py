"""Loading the model to export, and refusing one that Clearpost could not run faithfully."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from transformers import AutoConfig, AutoModelForSequenceClassification, AutoTokenizer

from clearpost.export import ExportError

MAX_TOKENS = 512  # longer posts are read in windows, which is cheaper than one long pass
MAX_WEIGHT_BYTES = 2_000_000_000  # protobuf's limit on one ONNX file


@dataclass(frozen=True)
class Source:
    model: Any
    tokenizer: Any
    labels: list[str]
    exclusive: bool
    max_tokens: int

    def scores(self, text: str) -> np.ndarray:
        """The original's own answer, by its own tokenizer."""
        inputs = self.tokenizer(text, truncation=True, max_length=self.max_tokens, return_tensors="pt")
        with torch.inference_mode():
            logits = self.model(**inputs).logits[0]
        return (logits.softmax(0) if self.exclusive else logits.sigmoid()).numpy()


def load_source(name: str, multi_label: bool = False) -> Source:
    """The classifier at a hub name or in a folder. Code that comes with a model is never run."""
    if name.startswith((".", "/")) and not Path(name).is_dir():
        raise ExportError(f"There is no folder {name}.")
    try:
        config = AutoConfig.from_pretrained(name, trust_remote_code=False)
        model, loading = AutoModelForSequenceClassification.from_pretrained(
            name,
            trust_remote_code=False,
            attn_implementation="eager",
            dtype=torch.float32,
            output_loading_info=True,
        )
        tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
    except Exception as error:  # transformers, the hub and safetensors share no base class
        reason = str(error).strip().partition("\n")[0]
        raise ExportError(f"{name} cannot be loaded as a sequence classifier: {reason}") from error

    if loading["missing_keys"]:
        raise ExportError(
            f"{name} is not a trained sequence classifier: it has no weights for "
            f"{', '.join(sorted(loading['missing_keys'])[:4])}, so its scores would be random."
        )
    if config.problem_type == "regression":
        raise ExportError(f"{name} is a regression model: its output is not a score between 0 and 1.")
    if sum(weight.nbytes for weight in model.parameters()) > MAX_WEIGHT_BYTES:
        raise ExportError(f"{name} has over 2 GB of weights, which is more than one ONNX file holds.")
    if getattr(tokenizer, "backend_tokenizer", None) is None:
        raise ExportError(f"{name} has a tokenizer that cannot be saved as tokenizer.json.")
    if len(tokenizer) <= len(tokenizer.all_special_ids):  # transformers makes an empty one without a word
        raise ExportError(f"{name} has no tokenizer files. Save the tokenizer beside the model.")
    if tokenizer.pad_token_id is None:
        raise ExportError(f"{name} has no padding token, so it cannot score texts in batches.")
    labels = [str(config.id2label[index]) for index in range(config.num_labels)]
    if len(set(labels)) < len(labels):
        raise ExportError(f"{name} gives two outputs the same label: {', '.join(labels)}.")

    independent = multi_label or len(labels) == 1 or config.problem_type == "multi_label_classification"
    return Source(model.eval(), tokenizer, labels, not independent, _max_tokens(config, tokenizer))


def _max_tokens(config: Any, tokenizer: Any) -> int:
    positions = getattr(config, "max_position_embeddings", None) or MAX_TOKENS
    if tokenizer.model_max_length <= positions:
        return min(tokenizer.model_max_length, MAX_TOKENS)
    return min(positions - 2, MAX_TOKENS)  # RoBERTa and its kin keep two positions for themselves
