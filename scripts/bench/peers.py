"""The tools that people use today, run as their own docs show."""

import functools
import re
from collections.abc import Callable
from importlib.resources import files

import decancer_py
from symspellpy import SymSpell, Verbosity

from scripts.teach import TEACHER


@functools.cache
def _symspell() -> SymSpell:
    speller = SymSpell(max_dictionary_edit_distance=2)
    speller.load_dictionary(str(files("symspellpy") / "frequency_dictionary_en_82_765.txt"), 0, 1)
    return speller


def symspell(text: str) -> str:
    def corrected(word: re.Match[str]) -> str:
        return _symspell().lookup(word[0].lower(), Verbosity.TOP, include_unknown=True)[0].term

    return re.sub(r"[\w'@$]+", corrected, text)


def decancer(text: str) -> str:
    return str(decancer_py.parse(text))


@functools.cache
def detoxify() -> Callable[[list[str]], list[float]]:
    """Detoxify's `original` model and its way of predicting, in torch on one thread: each text's toxicity."""
    import torch
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    torch.set_num_threads(1)
    tokenizer = AutoTokenizer.from_pretrained(TEACHER)
    model = AutoModelForSequenceClassification.from_pretrained(TEACHER).eval()

    @torch.inference_mode()
    def predict(texts: list[str]) -> list[float]:
        inputs = tokenizer(texts, return_tensors="pt", truncation=True, padding=True)
        return torch.sigmoid(model(**inputs).logits)[:, 0].tolist()

    return predict
