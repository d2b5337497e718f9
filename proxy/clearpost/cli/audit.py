"""`clearpost audit`."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from clearpost.cli.options import FILE, classifier_option, device_option, file_options
from clearpost.cli.progress import SOME_ROWS_SKIPPED, progress_bar, report_bad_row
from clearpost.files.output import whole_file
from clearpost.files.visible import visible

ATTACKS = ("herel", "lin-character", "lin-word", "lin-mixed")
_COUNT = click.IntRange(min=1)


def _renames(context: click.Context, option: click.Parameter, pairs: tuple[str, ...]) -> dict[str, str]:
    if any("=" not in pair for pair in pairs):
        raise click.BadParameter("write it as VALUE=LABEL, as in toxic=toxicity.")
    return {value: label for value, _, label in (pair.rpartition("=") for pair in pairs)}


@click.command()
@click.option(
    "--out",
    "--output",
    "-o",
    metavar="NAME",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write NAME.json and NAME.html. [default: FILE's name with .audit, in this folder]",
)
@click.option(
    "--attack", "names", type=click.Choice(ATTACKS), multiple=True, help="Repeatable. [default: all]"
)
@click.option("--posts", type=_COUNT, default=50, show_default=True, help="The size of the sample.")
@click.option(
    "--budget", type=_COUNT, default=200, show_default=True, help="Queries for each attack on a post."
)
@click.option("--seed", default=0, show_default=True)
@click.option(
    "--vectors", type=FILE, help="Word vectors in GloVe's text format. [default: a small GloVe table]"
)
@click.option("--label-column", metavar="NAME", help="The labels' column, if it has an unusual name.")
@click.option(
    "--map",
    "renames",
    metavar="VALUE=LABEL",
    multiple=True,
    callback=_renames,
    help="What a value in the label column means to the classifier. Repeatable.",
)
@file_options
@classifier_option
@device_option
def audit(
    file: Path,
    out: Path | None,
    names: tuple[str, ...],
    posts: int,
    budget: int,
    seed: int,
    vectors: Path | None,
    label_column: str | None,
    renames: dict[str, str],
    text_column: str | None,
    format: str | None,
    workers: int | None,
    classifier: Path | None,
    device: str,
) -> None:
    """Attack a classifier with and without the defence.

    FILE is CSV or JSON Lines, with a text and a label in each row.
    """
    from clearpost.audit.attacks import published_attacks
    from clearpost.audit.figures import attack_figures
    from clearpost.audit.page import render
    from clearpost.audit.sample import read_sample
    from clearpost.audit.trials import Target, judge_of, run_trials
    from clearpost.audit.vectors import WordVectors
    from clearpost.chain import Chain

    sample = read_sample(file, posts, seed, report_bad_row, text_column, label_column, format)
    published = published_attacks(WordVectors.read(vectors) if vectors else WordVectors.shipped())
    attacks = {name: published[name] for name in names or ATTACKS}
    chain = Chain(classifier, device)
    truths = judge_of(chain).truths(sample.values, renames)
    click.echo(visible(f"Labels: {', '.join(f'{value} = {truths[value]}' for value in sorted(truths))}"))
    targets = [Target(post.line, post.text, truths[post.columns["label"]]) for post in sample.posts]

    json_path, html_path = _report_paths(out or Path(f"{file.stem}.audit"))
    with (
        progress_bar(len(targets) * len(attacks), "attacks") as bar,
        whole_file(json_path, [file, vectors]) as json_file,
        whole_file(html_path, [file, vectors]) as html_file,
    ):
        trials = []
        for trial in run_trials(chain, targets, attacks, budget, seed, workers):
            trials.append(trial)
            bar.update()
        report = {
            "file": file.name,
            "classifier": classifier.resolve().name if classifier else "default",
            "models": chain.version,
            "vectors": vectors.name if vectors else "shipped",
            "seed": seed,
            "budget": budget,
            "rows": sample.values.total(),
            "skipped_rows": sample.skipped,
            "posts": len(targets),
            "labels": truths,
            "attacks": attack_figures(trials),
        }
        json_file.write(json.dumps(report, indent=2) + "\n")
        html_file.write(render(report))

    click.echo(f"{len(targets):,} of {sample.values.total():,} posts, at most {budget:,} queries each\n")
    click.echo("\n".join(_table(report)))
    click.echo(visible(f"The report is in {html_path} and {json_path}"))
    if sample.skipped:
        sys.exit(SOME_ROWS_SKIPPED)


def _report_paths(name: Path) -> tuple[Path, Path]:
    stem = name.with_suffix("") if name.suffix.lower() in (".json", ".html") else name
    return Path(f"{stem}.json"), Path(f"{stem}.html")


def _table(report: dict[str, Any]) -> Iterator[str]:
    from clearpost.audit.page import percent

    row = "{:15}{:10}{:>7}{:>7}{:>15}{:>9}{:>9}".format
    yield row("attack", "victim", "before", "after", "words changed", "queries", "seconds")
    for name, victims in report["attacks"].items():
        for victim, each in victims.items():
            shares = (
                percent(each[key]) for key in ("accuracy_before", "accuracy_after", "modification_rate")
            )
            yield row(name, victim, *shares, round(each["queries"] or 0), f"{each['seconds']:.1f}")
    yield ""
