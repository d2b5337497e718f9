"""Build an SPE from your own labelled files. Load it with Encoder.load(FOLDER)."""

import argparse
import importlib.util
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from spe_edge.labelled import label_of, read_examples, read_pairs
from spe_edge.training import Task, build, calibrate, check_pairs


def main(arguments: Sequence[str] | None = None) -> None:
    options = argparse.ArgumentParser(prog="python -m spe_edge.train", description=__doc__)
    add = options.add_argument
    add(
        "files",
        type=Path,
        nargs="+",
        metavar="FILE",
        help="a task: CSV, TSV or JSON Lines with text and label",
    )
    add("--out", type=Path, required=True, metavar="FOLDER", help="a new or empty folder")
    add(
        "--score",
        action="append",
        default=[],
        metavar="TASK=LABEL",
        help="score this label of a two-label task",
    )
    add(
        "--pairs",
        type=Path,
        metavar="FILE",
        help="text, text2 and label (1: same meaning), for the threshold",
    )
    add("--seed", type=int, default=0)
    args = options.parse_args(arguments)
    if importlib.util.find_spec("fasttext") is None:
        sys.exit('Training needs fastText. In a clone, run: pip install "./spe_edge[train]"')
    try:
        _run(args.files, args.out, args.score, args.pairs, args.seed)
    except (ValueError, OSError) as error:
        sys.exit(f"Error: {error}")


def _run(files: list[Path], out: Path, scored: list[str], pairs_file: Path | None, seed: int) -> None:
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise ValueError(f"{out} already exists. Name a new or empty folder.")
    wanted = {name: label_of(label) for name, _, label in (option.partition("=") for option in scored)}
    if unknown := wanted.keys() - {path.stem for path in files}:
        raise ValueError(
            f"--score names {min(unknown)!r}, but a task is named after its file, less the ending."
        )
    tasks = [_task(path, wanted.get(path.stem)) for path in files]
    pairs = check_pairs(read_pairs(pairs_file)) if pairs_file else None

    model = build(tasks, seed=seed)
    if pairs:
        model = calibrate(model, pairs)
    model.save(out)
    source = f"fitted on {len(pairs)} pairs" if pairs else "the thesis's; fit your own with --pairs"
    print(
        f"Scores: {', '.join(model.scores) or 'none (see --score)'}. Threshold: {model.threshold} ({source})."
    )
    print(f"Saved in {out}.")


def _task(path: Path, scored: str | None) -> Task:
    examples = read_examples(path)
    counts = Counter(label for _, label in examples)
    print(f"{path.stem}: {len(examples)} texts, labels {dict(sorted(counts.items()))}")
    if scored is None and counts.keys() == {"0", "1"}:
        scored = "1"
    return Task(path.stem, examples, scored)


if __name__ == "__main__":
    main()
