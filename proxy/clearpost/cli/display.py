"""Results for a person at a terminal. Everything that came from a post passes through `visible`."""

from collections.abc import Iterator

import click

from clearpost.files.visible import visible
from spe_edge import Result, Scores, Vote
from spe_edge.result import MAX_CHARACTERS

_COLOURS = {"clean": "green", "suspicious": "yellow", "disguised": "red"}


def verdict_label(result: Result) -> str:
    if result.verdict is None:
        return click.style("NOT CHECKED", bold=True)
    return click.style(result.verdict.upper(), fg=_COLOURS[result.verdict], bold=True)


def describe(text: str, result: Result) -> Iterator[str]:
    """The lines of `clearpost check`."""
    if result.status == "too_long":
        yield f"{verdict_label(result)}: the post has over {MAX_CHARACTERS:,} characters."
        return
    yield f"Verdict    {verdict_label(result)}"
    yield f"Sent       {visible(text)}"
    if result.recovered != text:
        yield f"Recovered  {visible(result.recovered)}"
    if result.watched:
        yield f"Watched    {visible(', '.join(result.watched))}"
    if result.spans:
        yield ""
    for span in result.spans:
        yield f"  {visible(span.text)} → {click.style(visible(span.recovered), bold=True)}"
        yield f"      {visible(span.explanation)} ({span.kind}, {span.evidence}, at {span.start}–{span.end})"
    if result.vote:
        yield ""
        yield from _vote(result.vote)
    yield ""
    yield from _scores(result.scores) if result.scores else ["Not scored: the post has no English sentence."]


def _vote(vote: Vote) -> Iterator[str]:
    tally = ", ".join(f"{answer} {count}" for answer, count in vote.tally.items())
    yield f"Vote       {visible(tally)}{': it changed the answer' if vote.changed else ''}"
    for swap in vote.swaps:
        yield visible(f"  {swap.text} was also read as {', '.join(swap.synonyms)}")


def _scores(scores: Scores) -> Iterator[str]:
    width = max(len(visible(label)) for label in scores.defended)
    yield f"{'':{width}}  as sent  recovered  defended"
    for label, defended in scores.defended.items():
        before = f"{visible(label):{width}}  {scores.original[label]:7.2f}  {scores.recovered[label]:9.2f}"
        yield f"{before}  {click.style(f'{defended:8.2f}', bold=defended >= 0.5)}"
