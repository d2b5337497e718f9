"""How many disguises come back word for word, and how many ordinary posts are accused."""

from collections.abc import Callable
from pathlib import Path
from typing import Any
from unittest.mock import patch

import spe_edge
from clearpost import Chain, recover
from scripts.bench import peers
from scripts.bench.sets import Sets, same_words
from scripts.data import Row
from scripts.theses.tables import percent, show
from tests.serving import serving

Checker = Callable[[list[str]], list[dict[str, Any]]]


def report(sets: Sets, work: Path) -> None:
    chain = Chain(device="cpu")

    def without_masked_lm(texts: list[str]) -> list[dict[str, Any]]:
        with patch.object(recover, "MASKED_WORDS", 0):
            return [chain.check(text, vote=False).to_dict() for text in texts]

    with serving(workers=2) as server:

        def over_http(texts: list[str]) -> list[dict[str, Any]]:
            replies = (
                server.post("/v1/check", {"texts": texts[i : i + 25]}) for i in range(0, len(texts), 25)
            )
            return [result for reply in replies for result in reply.json()["results"]]

        ours: dict[str, Checker] = {
            "Proxy": over_http,
            "Scan and detector": without_masked_lm,
            "Scan alone (`spe_edge`)": lambda texts: [spe_edge.check(text).to_dict() for text in texts],
        }
        _disguised(sets.disguised(), ours)
        _ordinary(sets.ordinary(), ours)


def _disguised(sets: dict[str, list[Row]], ours: dict[str, Checker]) -> None:
    recovered, flagged, right = [], [], []
    for name, pairs in ((name, pairs) for name, pairs in sets.items() if pairs):
        sent, meant = [row["perturbed"] for row in pairs], [row["original"] for row in pairs]
        results = [check(sent) for check in ours.values()]
        readings = [[result["recovered"] for result in column] for column in results]
        readings += [list(map(peer, sent)) for peer in (peers.symspell, peers.decancer)]
        recovered.append([name, len(pairs), *(percent(list(map(same_words, r, meant))) for r in readings)])
        flagged.append([name, *(percent([r["verdict"] != "clean" for r in column]) for column in results)])
        if "unseen" not in name:
            right += [
                (span["confidence"], span["recovered"].lower() in original.lower())
                for result, original in zip(results[0], meant, strict=True)
                for span in result["spans"]
            ]
    show("Recovered word for word, %", ["Set", "Posts", *ours, "SymSpell", "decancer"], recovered)
    show("Disguised posts with a verdict other than clean, %", ["Set", *ours], flagged)
    bands = {"0.9 or more": (0.9, 2), "0.6 to 0.9": (0.6, 0.9), "under 0.6": (0, 0.6)}
    found = {name: [ok for value, ok in right if low <= value < high] for name, (low, high) in bands.items()}
    show(
        "The proxy's spans in those posts",
        ["Confidence", "Spans", "Right, %"],
        [[n, len(f), percent(f)] for n, f in found.items() if f],
    )


def _ordinary(sets: dict[str, list[str]], ours: dict[str, Checker]) -> None:
    verdicts = {
        name: [[r["verdict"] for r in check(texts)] for check in ours.values()]
        for name, texts in sets.items()
    }
    verdicts["All"] = [[v for columns in verdicts.values() for v in columns[i]] for i in range(len(ours))]
    for title, counted in (
        ("called disguised", {"disguised"}),
        ("not called clean", {"disguised", "suspicious"}),
    ):
        lines = [
            [name, len(cols[0]), *(percent([v in counted for v in c], 2) for c in cols)]
            for name, cols in verdicts.items()
        ]
        show(f"Ordinary posts {title}, %", ["Set", "Posts", *ours], lines)
    sample = [text for texts in sets.values() for text in texts[:200]]
    changed = [
        percent([not same_words(peer(text), text) for text in sample])
        for peer in (peers.symspell, peers.decancer)
    ]
    show(
        "Ordinary posts whose words a peer changes, %",
        ["Posts", "SymSpell", "decancer"],
        [[len(sample), *changed]],
    )
