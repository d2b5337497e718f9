"""An audit as one HTML page that needs no other file and runs no script."""

from collections.abc import Iterator
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from clearpost.files.visible import visible

EXAMPLES = 4  # for each attack and victim; the JSON has them all
VICTIMS = {"bare": "Bare classifier", "defended": "With Clearpost"}


def percent(share: float | None) -> str:
    return "–" if share is None else f"{share:.0%}"


def render(audit: dict[str, Any]) -> str:
    loader = PackageLoader(__package__, ".")
    templates = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    templates.filters.update(percent=percent, visible=visible, pieces=_pieces)
    return templates.get_template("page.html").render(audit, victims=VICTIMS, shown=EXAMPLES)


def _pieces(example: dict[str, Any]) -> Iterator[tuple[str, str | None]]:
    """The original in stretches, each with what replaced it, if anything did."""
    text, place = example["original"], 0
    for change in example["changes"]:
        yield text[place : change["start"]], None
        yield text[change["start"] : change["end"]], change["replacement"]
        place = change["end"]
    yield text[place:], None
