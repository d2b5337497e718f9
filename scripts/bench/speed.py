"""Speed through each interface, beside the peers on the same core. It needs an idle machine."""

import compileall
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

import psutil

import spe_edge
from clearpost import Chain
from clearpost.classifiers import FolderClassifier
from clearpost.runtime import Session
from scripts import corpus
from scripts.bench import peers
from scripts.bench.load import caller
from scripts.bench.sets import Sets
from scripts.perturb import FAMILIES, Perturber
from scripts.teach import TEACHER
from scripts.theses.tables import show
from spe_edge.result import MAX_CHARACTERS
from tests.serving import CLEARPOST, serving

Way = Callable[[str], object]
_COLD_START = """import time
began = time.perf_counter()
import spe_edge
spe_edge.check('You are an 1d10t, stoopid.')
print(time.perf_counter() - began, open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"""


def milliseconds(ways: Sequence[Way], texts: list[str]) -> list[float]:
    """Each way's mean time for a text. They take turns, so that a slow spell falls on all of them."""
    spent = [0.0] * len(ways)
    for way in ways:
        way("The f1rst call is not timedd.")
    for start in range(0, len(texts), 25):
        for index, way in enumerate(ways):
            began = time.perf_counter()
            for text in texts[start : start + 25]:
                way(text)
            spent[index] += time.perf_counter() - began
    return [1000 * total / len(texts) for total in spent]


@contextmanager
def one_core() -> Iterator[None]:
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


def report(sets: Sets, work: Path) -> None:
    chain = Chain(device="cpu")
    disguised = [row["perturbed"] for name in ("NoisyHate", "HateCheck") for row in sets.disguised()[name]]
    groups = {
        "Reddit comments": sets.texts("forum/goemotions/train")[:250],
        "Reddit posts": sets.texts("forum/reddit_posts/all")[:100],
        "Disguised posts": random.Random(sets.seed).sample(disguised, 200),
    }
    with one_core():
        _one_at_a_time(chain, groups, work)
        _edge(sets)
        _long_posts(chain, sets)
    _audit(sets, work)
    _scan(sets, work)


def _one_at_a_time(chain: Chain, groups: dict[str, list[str]], work: Path) -> None:
    from clearpost.export.folder import export_classifier

    if not (work / "detoxify").exists():
        export_classifier(TEACHER, work / "detoxify", [])
    int8, lines, began = FolderClassifier(work / "detoxify", "cpu"), [], time.perf_counter()
    with serving() as server:
        starting = time.perf_counter() - began
        ways = [caller(server), chain.check, lambda text: peers.detoxify()([text]), lambda text: int8([text])]
        for name, texts in groups.items():
            http, local, torch, onnx = milliseconds(ways, texts)
            outside = 1 - _model_milliseconds(chain, texts) / http
            figures = [f"{value:.1f}" for value in (http, local, torch, onnx, torch / http, onnx / http)]
            lines.append([name, len(texts), *figures, f"{outside:.0%}"])
    header = [
        "Set",
        "Posts",
        "HTTP",
        "Python API",
        "Detoxify",
        "Detoxify int8",
        "× Detoxify",
        "× int8",
        "Outside the models",
    ]
    show("One post at a time on one core, ms", header, lines)
    began = time.perf_counter()
    subprocess.run([*CLEARPOST, "check", "Only an 1d10t would."], capture_output=True, check=False)
    show(
        "Starting, s",
        ["`serve`, until ready", "`check`, whole"],
        [[f"{starting:.1f}", f"{time.perf_counter() - began:.1f}"]],
    )


def _model_milliseconds(chain: Chain, texts: list[str]) -> float:
    spent, run = [], Session.run

    def timed(*arguments: object) -> object:
        began = time.perf_counter()
        outputs = run(*arguments)
        spent.append(time.perf_counter() - began)
        return outputs

    with patch.object(Session, "run", timed):
        for text in texts:
            chain.check(text)
    return 1000 * sum(spent) / len(texts)


def _edge(sets: Sets) -> None:
    lines = []
    for name in ("goemotions/train", "reddit_posts/all", "ubuntu_irc/train"):
        ours, theirs = milliseconds([spe_edge.check, peers.symspell], sets.texts(f"forum/{name}"))
        lines.append(
            [name.partition("/")[0], f"{1000 * ours:.0f}", f"{1000 * theirs:.0f}", f"{theirs / ours:.1f}"]
        )
    show("`spe_edge.check`, µs a post", ["Set", "`check`", "SymSpell", "× SymSpell"], lines)
    compileall.compile_dir(Path(spe_edge.__file__).parent, quiet=1)  # as an install does
    runs = sorted(subprocess.check_output([sys.executable, "-c", _COLD_START]).split() for _ in range(5))
    show(
        "`spe_edge`, import and first answer",
        ["s", "MB"],
        [[f"{float(runs[2][0]):.2f}", int(runs[2][1]) // 1024]],
    )


def _long_posts(chain: Chain, sets: Sets) -> None:
    rng, prose = random.Random(sets.seed), " ".join(sets.texts("forum/reddit_posts/all")[:200])
    abuse = " ".join([text for text, label in corpus.toxicity_examples(sets.data, sets.part) if label][:300])
    posts = {
        "Prose": prose,
        "Abuse, every word disguised": Perturber(sets.data, rng).disguise(abuse, len(abuse), FAMILIES)[0],
        "One word": "".join(rng.choices("abcdeilnorst", k=MAX_CHARACTERS)),
        "A wall of marks": "a" + "".join(rng.choices("\u0351\u0316\u034b\u0357", k=MAX_CHARACTERS)),
        "Random letters, digits and symbols": "".join(rng.choices("aeiostn10$!.* ", k=MAX_CHARACTERS)),
        "Symbols at both edges of each word": "idiot "
        + " ".join(
            "$$" + "".join(rng.choices("aeist", k=4) + rng.choices("$*!@#", k=7)) for _ in range(1500)
        ),
        "Letters and full stops in turn": "".join(
            letter + "." for letter in rng.choices("aeiostn", k=MAX_CHARACTERS)
        ),
        "Chinese characters": "".join(chr(rng.randrange(0x4E00, 0x5200)) for _ in range(MAX_CHARACTERS)),
    }
    lines = []
    for name, text in posts.items():
        size = MAX_CHARACTERS // 10
        tenths = [text[start : start + size] for start in range(0, MAX_CHARACTERS, size)]
        if name == "A wall of marks":  # marks with no letter under them are not read at all
            tenths = [f"a{tenth[1:]}" for tenth in tenths]
        short, long = (
            milliseconds([chain.check, spe_edge.check], ts) for ts in (tenths, [text[:MAX_CHARACTERS]])
        )
        lines.append(
            [name, *(cell for a, b in zip(short, long, strict=True) for cell in (f"{b:.0f}", f"{b / a:.1f}"))]
        )
    show(
        "Posts of 20,000 characters",
        ["Post", "Chain, ms", "× a tenth of it", "`spe_edge`, ms", "× a tenth of it"],
        lines,
    )


def _audit(sets: Sets, work: Path) -> None:
    posts = corpus.toxicity_examples(sets.data, sets.part)
    lines = (json.dumps({"text": text, "label": label}) for text, label in posts if len(text) < 280)
    (work / "labelled.jsonl").write_text("\n".join(lines))
    times = []
    for count in (10, 50):
        command = [*CLEARPOST, "audit", str(work / "labelled.jsonl"), "--posts", str(count)]
        with tempfile.TemporaryDirectory() as folder:
            began = time.perf_counter()
            subprocess.run([*command, "--out", f"{folder}/audit"], capture_output=True, check=True)
            times.append([count, f"{time.perf_counter() - began:.0f}"])
    show("`audit` with its four attacks, on all cores", ["Posts", "s"], times)


def _scan(sets: Sets, work: Path, count: int = 100_000) -> None:
    import torch

    found = {
        t
        for name in corpus.ORDINARY[:4]
        for part in ("validation", "test")
        for t in corpus.texts(sets.data, name, part)
    }
    texts = random.Random(sets.seed).sample(sorted(found), count)
    (work / "posts.jsonl").write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
    command = [*CLEARPOST, "scan", str(work / "posts.jsonl"), "--out", str(work / "report.jsonl")]
    (work / "report.jsonl").unlink(missing_ok=True)
    began, process, memory = time.perf_counter(), psutil.Popen(command, stdout=subprocess.DEVNULL), []
    while psutil.wait_procs([process], timeout=10)[1]:
        memory.append(sum(p.memory_full_info().pss for p in (process, *process.children())) // 2**20)
    ours = count / (time.perf_counter() - began)
    if not (work / "report.jsonl").exists():
        raise SystemExit("The scan failed.")
    predict, sample, rates = peers.detoxify(), sorted(texts[:256], key=len), {}
    torch.set_num_threads(len(os.sched_getaffinity(0)))
    for size in (4, 16, 64):
        began = time.perf_counter()
        for start in range(0, len(sample), size):
            predict(sample[start : start + size])
        rates[size] = len(sample) / (time.perf_counter() - began)
    best = max(rates, key=lambda size: rates[size])
    header = [
        "`scan`",
        f"Detoxify, batches of {best}, sorted by length",
        "× Detoxify",
        "MB after 10 s",
        "MB at the end",
    ]
    show(
        f"{count:,} posts on all cores, posts a second",
        header,
        [[f"{ours:.0f}", f"{rates[best]:.1f}", f"{ours / rates[best]:.1f}", memory[0], memory[-1]]],
    )
