"""The defence chain: scan, detect, recover, classify, vote, decide."""

import functools
import hashlib
import os
from collections.abc import Iterable
from pathlib import Path

from clearpost.classifiers import Classifier, FolderClassifier, FunctionClassifier, ScoreFunction
from clearpost.detect import MAY_HIDE, detect
from clearpost.encoder import ForumEncoder, Pass
from clearpost.masked_lm import MaskedLM
from clearpost.prepare import MODELS
from clearpost.recover import recover
from clearpost.runtime import choose_device
from clearpost.vote import Rules, Voter, defended
from spe_edge import Encoder, Result, Scores, WordLists, tables
from spe_edge.lexicon import lexicon
from spe_edge.reader import THOROUGH_FROM, Reader
from spe_edge.result import refusal
from spe_edge.scan import scan
from spe_edge.verdict import Scorer, spans_of, verdict_of, watched_in
from spe_edge.wordlists import NO_WORDS


class Chain:
    """Defends a classifier: the default one, an exported folder, or any function from texts to scores.

    Threads may share a chain, and a CPU chain survives a fork.
    """

    def __init__(
        self,
        classifier: str | os.PathLike[str] | ScoreFunction | None = None,
        device: str = "auto",
        *,
        harm_labels: Iterable[str] | None = None,
        exclusive: bool | None = None,
    ) -> None:
        if not callable(classifier) and (harm_labels is not None or exclusive is not None):
            raise ValueError(
                "harm_labels and exclusive describe a function. An exported folder names its own."
            )
        self.device = choose_device(device)
        self.encoder = ForumEncoder(self.device.name)
        self.classifier: Classifier = self.encoder
        if callable(classifier):
            self.classifier = FunctionClassifier(classifier, harm_labels, exclusive)
        elif classifier is not None:
            self.classifier = FolderClassifier(Path(classifier), self.device.name)
        self._is_default = classifier is None
        self.masked_lm = MaskedLM(self.device.name, self.encoder.tokenizer)
        rules = tables.load("vote", MODELS / "encoder")["default" if self._is_default else "other"]
        self.voter = Voter(self.classifier, self.masked_lm, Rules(**rules))
        self._spe = Encoder.load()
        lexicon().warm()  # before any fork, so that workers share the indexes

    def check(self, text: str, words: WordLists | None = None, *, vote: bool = True) -> Result:
        """Whether the post was disguised, what it really says, and how harmful that is."""
        if refused := refusal(text):
            return refused
        seen = self.encoder.read([text])[0]
        reader = self.reader(seen, words or NO_WORDS)
        found = scan(reader, text)
        suspects = detect(reader, text, found, seen)
        suspects = recover(reader, text, suspects, seen, self.masked_lm)
        classify = self._remembering(seen)
        spans, recovered = spans_of(reader, text, suspects, classify) if suspects else ([], text)
        similarity, watched = self._spe.similarity(text, recovered), watched_in(reader, text, recovered)
        if not found.english and verdict_of(spans) == "clean":
            return Result(
                "unsupported_language", "clean", recovered, tuple(spans), None, similarity, None, watched
            )
        before, after = classify([text, recovered])
        ballot, majority = None, after
        if vote:
            seen = self.encoder.read([recovered], seen)[0] if spans else seen
            ballot, majority = self.voter.vote(reader, seen, spans, classify)
        scores = Scores(before, dict(after), defended(self.classifier, majority, before, after))
        verdict = verdict_of(spans, vote_changed=ballot is not None and ballot.changed)
        return Result("checked", verdict, recovered, tuple(spans), scores, similarity, ballot, watched)

    def reader(self, seen: Pass, words: WordLists = NO_WORDS) -> Reader:
        """The word weights are the default classifier's. Behind another, any word may matter."""
        leans = max(seen.scores.values()) >= THOROUGH_FROM or seen.marks[:, 2].max(initial=-9) >= MAY_HIDE
        return Reader(lexicon(), words, weighted=self._is_default, thorough=leans or not self._is_default)

    @functools.cached_property
    def version(self) -> str:
        """Changes when a model or a table does."""
        files = sorted(path for folder in (MODELS, tables.FOLDER.parent) for path in folder.rglob("*.*"))
        if isinstance(self.classifier, FolderClassifier):
            files.append(self.classifier.graph)
        digest = hashlib.sha256()
        for path in files:
            with path.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
        return digest.hexdigest()[:12]

    def _remembering(self, seen: Pass) -> Scorer:
        """The classifier for one post. It is never asked the same thing twice."""
        known = {seen.text: seen.scores} if self._is_default else {}

        def classify(texts: list[str]) -> list[dict[str, float]]:
            if new := [text for text in dict.fromkeys(texts) if text not in known]:
                scores = (
                    [p.scores for p in self.encoder.read(new, seen)]
                    if self._is_default
                    else self.classifier(new)
                )
                known.update(zip(new, scores, strict=True))
            return [known[text] for text in texts]

        return classify
