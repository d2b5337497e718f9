"""`clearpost scan`."""

import itertools
import sys
from contextlib import ExitStack
from pathlib import Path

import click

from clearpost.cli.options import (
    classifier_option,
    device_option,
    file_options,
    word_list_options,
    word_lists,
)
from clearpost.cli.progress import SOME_ROWS_SKIPPED, progress_bar, report_bad_row
from clearpost.files.output import whole_file
from clearpost.files.posts import BadRow, Post
from clearpost.files.report import CsvReport, JsonLinesReport

_STANDARD_OUTPUT = Path("-")


@click.command()
@click.option(
    "--out",
    "--output",
    "-o",
    type=click.Path(path_type=Path),
    help="Write a report of every row: a .csv or .jsonl file, or - for JSON Lines on standard output.",
)
@click.option("--keep", metavar="COLUMN", multiple=True, help="Copy this column to the report. Repeatable.")
@file_options
@word_list_options
@classifier_option
@device_option
def scan(
    file: Path,
    out: Path | None,
    keep: tuple[str, ...],
    text_column: str | None,
    format: str | None,
    workers: int | None,
    watched: Path | None,
    allowed: Path | None,
    classifier: Path | None,
    device: str,
) -> None:
    """Check every post in a CSV, JSON Lines or plain text file.

    Without --out, it lists the posts that need a look. The exit status is 3 if a row could not be read.
    """
    from clearpost.chain import Chain
    from clearpost.cli.summary import Summary
    from clearpost.scanning import check_rows, read_rows

    as_csv = _is_csv(out)
    words = word_lists(watched, allowed)
    # Faults in the file or the report's name come before the wait for the models.
    rows, ahead = itertools.tee(read_rows(file, text_column, keep, format))
    columns = next((list(row.columns) for row in ahead if isinstance(row, Post)), [])
    del ahead  # a tee keeps every row that one of its branches has yet to read

    with ExitStack() as stack:
        # Without the byte-order mark, Excel misreads every letter outside ASCII.
        encoding = "utf-8-sig" if as_csv else "utf-8"
        to_file = out is not None and out != _STANDARD_OUTPUT
        stream = (
            stack.enter_context(whole_file(out, [file, watched, allowed], encoding))
            if out and to_file
            else sys.stdout
        )
        chain = Chain(classifier, device)
        report = CsvReport(stream, columns, chain.classifier.labels) if as_csv else JsonLinesReport(stream)
        summary = Summary(chain.classifier.harm_labels)
        bar = stack.enter_context(progress_bar(_count_lines(file), "lines"))
        for row in check_rows(rows, chain, words, workers):
            summary.add(row)
            if out:
                report.write(row)
            if isinstance(row, BadRow):
                report_bad_row(row)
            elif not out and (notice := summary.notice(row)):
                with bar.external_write_mode():
                    click.echo(notice)
            bar.update(row.line - bar.n)

    click.echo("\n".join(summary.lines()), err=out == _STANDARD_OUTPUT)
    if to_file:
        click.echo(f"The report is in {click.format_filename(str(out))}")
    if summary.counts["bad"]:
        sys.exit(SOME_ROWS_SKIPPED)


def _is_csv(out: Path | None) -> bool:
    if out is None or out == _STANDARD_OUTPUT:
        return False
    if out.suffix.lower() not in (".csv", ".jsonl", ".ndjson"):
        raise click.BadParameter("the report's name must end in .csv or .jsonl.", param_hint="--out")
    return out.suffix.lower() == ".csv"


def _count_lines(file: Path) -> int | None:
    if not file.is_file():  # a pipe can be read only once
        return None
    with file.open(encoding="latin-1") as lines:
        return sum(1 for _ in lines)
