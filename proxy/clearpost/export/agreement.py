"""Does an exported graph give the original's scores?"""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from clearpost.export.source import Source
from clearpost.runtime import open_session

# Written for this check: short and long, kind and rude, plain and awkward.
PROBES = (
    "Thanks, that fixed it!",
    "No.",
    "You are an idiot and nobody here wants to read your garbage.",
    "What a wonderful, moving film. I would gladly watch it again.",
    "A dull, clumsy mess that wastes two hours of your life.",
    "Post that again and I will find you and hurt you.",
    "WIN a FREE phone today, click http://example.com/prize now!!!",
    "Has anyone got the 2.4 firmware to boot from an SD card? Mine stops at `mount /dev/sda1`.",
    "I disagree, though I can see why you read it that way.",
    "Shut up, you pathetic moron.",
    "The café's crème brûlée was lovely 😀",
    "Only an 1d10t would wire it that way.",
    "The parcel came late, the box was crushed and support never answered.",
    "Welcome aboard!\nThe rules are pinned at the top.\nEnjoy your stay.",
    "Damn, this is a good guitar.",
    "We meet on Thursday at six, in the usual room.",
)


@dataclass(frozen=True)
class Agreement:
    """Differences between the original's scores and a graph's, over all the probes and labels."""

    largest: float
    mean: float


class Reference:
    """The original's scores for the probes, one of which fills the model's whole window."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.batches = [list(PROBES[:8]), list(PROBES[8:]), [" ".join(PROBES * 4)]]
        self.expected = np.array([source.scores(text) for batch in self.batches for text in batch])

    def compare(self, graph: Path) -> Agreement:
        """Runs `graph` as a server would: with the saved tokenizer, in padded batches."""
        tokenizer = Tokenizer.from_file(str(graph.with_name("tokenizer.json")))
        tokenizer.enable_truncation(self.source.max_tokens)
        tokenizer.enable_padding(pad_id=self.source.tokenizer.pad_token_id)
        session = open_session(graph, "cpu")
        outputs = []
        for batch in self.batches:
            encoded = tokenizer.encode_batch(batch)
            inputs = {
                "input_ids": np.array([text.ids for text in encoded], np.int64),
                "attention_mask": np.array([text.attention_mask for text in encoded], np.int64),
            }
            outputs.append(session.run(["logits"], inputs)[0])
        odds = np.exp(np.concatenate(outputs).astype(np.float64))
        scores = odds / (odds.sum(axis=1, keepdims=True) if self.source.exclusive else 1 + odds)
        differences = np.abs(scores - self.expected)
        return Agreement(float(differences.max()), float(differences.mean()))
