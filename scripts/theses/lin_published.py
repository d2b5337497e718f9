"""Lin's chain as he published it (his chapter 3)."""

import random
import re
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import torch
from sklearn.linear_model import LogisticRegression
from transformers import AutoModelForMaskedLM, AutoTokenizer

from clearpost.audit.attacks import published_attacks
from clearpost.audit.search import WORD as PLAIN_WORD
from clearpost.audit.vectors import WordVectors
from scripts.theses.lstm import reviews
from scripts.theses.saved import saved

BERT = "google-bert/bert-base-uncased"
TRAINING_SENTENCES = 700
WORDS_REPLACED, FILLS = 3, 5

WORD = re.compile(r"[\w$@](?:[\w$@!+('’]*[\w$@])?")  # with the look-alikes of his attack
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+")

Classify = Callable[[list[str]], list[dict[str, float]]]
Fills = Callable[[str, str], list[str]]  # the text before and after a gap; the likeliest words for it


def winner(scores: dict[str, float]) -> str:
    return max(scores, key=scores.__getitem__)


def variants(sentences: Sequence[str], gaps: Sequence[tuple[int, int, int]], fills: Fills) -> list[str]:
    """Lin 3.2.1: each round fills one more gap (sentence, start, end) in every text of the round before."""
    found: list[str] = []
    level: list[dict[tuple[int, int, int], str]] = [{}]

    def filled(chosen: dict[tuple[int, int, int], str], place: int, start: int, end: int) -> str:
        text = sentences[place][:end]
        for (sentence, first, last), word in sorted(chosen.items(), reverse=True):
            if sentence == place and start <= first < end:
                text = text[:first] + word + text[last:]
        return text[start:]

    for gap in gaps:
        place, start, end = gap
        level = [
            chosen | {gap: word}
            for chosen in level
            for word in fills(
                filled(chosen, place, 0, start), filled(chosen, place, end, len(sentences[place]))
            )
        ]
        found += [" ".join(filled(c, i, 0, len(text)) for i, text in enumerate(sentences)) for c in level]
    return found


class Published:
    """BERT reads a sentence at a time, and never the same one twice until `forget`."""

    def __init__(self, data: Path, work: Path, seed: int, classify: Classify) -> None:
        self._classify = classify
        self._tokenizer: Any = AutoTokenizer.from_pretrained(BERT)
        self._model = AutoModelForMaskedLM.from_pretrained(BERT).eval()
        pieces = self._tokenizer.convert_ids_to_tokens(list(range(len(self._tokenizer))))
        self._not_words = torch.tensor([not piece.isalpha() for piece in pieces])
        self._detector = saved(work, "detector", (TRAINING_SENTENCES, seed), lambda: self._train(data, seed))
        self.forget()

    def forget(self) -> None:
        self._recovered, self._filled = cache(self._recover_sentence), cache(self._fills)

    def recover(self, text: str) -> str:
        """Lin 3.1: each word that the detector flags becomes the language model's top fill."""
        return " ".join(map(self._recovered, _SENTENCE_END.split(text)))

    def vote(self, text: str) -> str:
        """Lin 3.2: the majority of 155 variants, made by replacing the three most important words."""
        sentences = _SENTENCE_END.split(text)
        gaps = [(i, *word.span()) for i, sentence in enumerate(sentences) for word in WORD.finditer(sentence)]
        without = [
            " ".join([*sentences[:i], sentences[i][:start] + sentences[i][end:], *sentences[i + 1 :]])
            for i, start, end in gaps
        ]
        whole, *scores = self._classify([text, *without])
        ranked = sorted(zip((score[winner(whole)] for score in scores), gaps, strict=True))
        texts = variants(sentences, [gap for _, gap in ranked[:WORDS_REPLACED]], self._filled)
        votes = [winner(score) for score in self._classify(texts or [text])]
        return max(sorted(set(votes)), key=votes.count)

    def _recover_sentence(self, sentence: str) -> str:
        spans, embeddings = self._embed(sentence)
        flags = self._detector.predict(embeddings) if spans else []
        for (start, end), perturbed in reversed(list(zip(spans, flags, strict=True))):
            if perturbed:
                sentence = (
                    sentence[:start] + self._filled(sentence[:start], sentence[end:])[0] + sentence[end:]
                )
        return sentence

    @torch.inference_mode()
    def _embed(self, sentence: str) -> tuple[list[tuple[int, int]], Any]:
        """Each word's place, and the mean of its pieces' contextual embeddings."""
        inputs = self._tokenizer(sentence, truncation=True, return_offsets_mapping=True, return_tensors="pt")
        starts, ends = inputs.pop("offset_mapping")[0].T
        states = self._model.bert(**inputs).last_hidden_state[0]
        pieces = {
            word.span(): (starts < word.end()) & (ends > word.start()) for word in WORD.finditer(sentence)
        }
        read = {span: states[mask].mean(0).numpy() for span, mask in pieces.items() if mask.any()}
        return list(read), np.array(list(read.values()))

    @torch.inference_mode()
    def _fills(self, before: str, after: str) -> list[str]:
        tokenizer = self._tokenizer
        left, right = (tokenizer.encode(text, add_special_tokens=False) for text in (before, after))
        left = [tokenizer.cls_token_id, *left[-250:]]
        ids = torch.tensor([[*left, tokenizer.mask_token_id, *right[:250], tokenizer.sep_token_id]])
        logits = self._model.cls(self._model.bert(ids).last_hidden_state[0, len(left)])
        return tokenizer.convert_ids_to_tokens(logits.masked_fill(self._not_words, -1e9).topk(FILLS).indices)

    def _train(self, data: Path, seed: int) -> LogisticRegression:
        """One word of each training sentence gets one of the edits of his attack."""
        dice = random.Random(seed)
        edits = published_attacks(WordVectors.shipped())["lin-character"].transformations
        embeddings, labels = [], []
        for review, _ in dice.sample(reviews(data, "train"), TRAINING_SENTENCES):
            sentence = dice.choice(_SENTENCE_END.split(review))
            if words := [word for word in PLAIN_WORD.finditer(sentence) if len(word[0]) > 2]:
                word = dice.choice(words)
                new = dice.choice([new for edit in edits for new in edit(word[0], dice)])
                spans, found = self._embed(sentence[: word.start()] + new + sentence[word.end() :])
                embeddings += list(found)
                labels += [start < word.start() + len(new) and end > word.start() for start, end in spans]
        return LogisticRegression(max_iter=300).fit(embeddings, labels)
