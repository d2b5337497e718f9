"""Progress that outlives a run. Files are named after their inputs, so other inputs start afresh."""

import hashlib
import json
import pickle
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

from tqdm import tqdm

T = TypeVar("T")


def place(work: Path, name: str, inputs: object) -> Path:
    folder = work / "theses"
    folder.mkdir(parents=True, exist_ok=True)
    return folder / f"{name}-{hashlib.sha256(repr(inputs).encode()).hexdigest()[:10]}"


def saved(work: Path, name: str, inputs: object, make: Callable[[], T]) -> T:
    """What `make` returns, made only once."""
    path = place(work, name, inputs).with_suffix(".pickle")
    if not path.exists():
        partial = path.with_suffix(".partial")
        partial.write_bytes(pickle.dumps(make()))
        partial.replace(path)
    return pickle.loads(path.read_bytes())


def forget(work: Path, name: str, inputs: object) -> None:
    """Drop the answers that `each` has kept."""
    place(work, name, inputs).with_suffix(".jsonl").unlink(missing_ok=True)


def each(work: Path, name: str, inputs: object, items: Sequence[T], answer: Callable[[T], Any]) -> list[Any]:
    """The answer for each item, as JSON holds it. Answers are kept one by one, so a stopped run resumes."""
    path = place(work, name, inputs).with_suffix(".jsonl")
    lines = path.read_text(encoding="utf-8").split("\n") if path.exists() else [""]
    done = dict(map(json.loads, lines[:-1]))
    keys = [hashlib.sha256(repr(item).encode()).hexdigest()[:16] for item in items]
    with path.open("a", encoding="utf-8") as file:
        file.truncate(path.stat().st_size - len(lines[-1]))  # a line that was cut off mid-write
        for key, item in zip(keys, tqdm(items, name, leave=False, disable=None), strict=True):
            if key not in done:
                line = json.dumps([key, answer(item)])
                print(line, file=file, flush=True)
                done[key] = json.loads(line)[1]
    return [done[key] for key in keys]
