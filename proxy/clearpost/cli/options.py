"""Options that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import click

from clearpost.files import FileError
from clearpost.files.posts import FORMATS

if TYPE_CHECKING:
    from spe_edge import WordLists

Command = Callable[..., Any]
FILE = click.Path(exists=True, dir_okay=False, path_type=Path)

classifier_option = click.option(
    "--classifier",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A folder made by `clearpost export`, in place of the default classifier.",
)
device_option = click.option(
    "--device", type=click.Choice(["auto", "cpu", "cuda"]), default="auto", show_default=True
)


def word_list_options(command: Command) -> Command:
    watched = click.option("--watched", type=FILE, help="Words to watch for, one a line, with * wildcards.")
    allowed = click.option("--allowed", type=FILE, help="Spellings that are never a disguise, one a line.")
    return watched(allowed(command))


def file_options(command: Command) -> Command:
    file = click.argument("file", type=FILE)
    column = click.option(
        "--text-column", metavar="NAME", help="The posts' column, if it has an unusual name."
    )
    format = click.option(
        "--format", type=click.Choice(FORMATS), help="What FILE holds. [default: by its name]"
    )
    workers = click.option("--workers", type=click.IntRange(min=1), help="Processes. [default: one a core]")
    return file(column(format(workers(command))))


def word_lists(watched: Path | None, allowed: Path | None) -> "WordLists | None":
    from spe_edge import WordLists

    if watched is None and allowed is None:
        return None
    return WordLists(watched=_entries(watched, "watched"), allowed=_entries(allowed, "allowed"))


def _entries(path: Path | None, kind: Literal["watched", "allowed"]) -> list[str]:
    from clearpost.store.wordfile import MAX_BYTES, parse

    if path is None:
        return []
    with path.open("rb") as file:
        try:
            return parse(file.read(MAX_BYTES + 1), kind).words
        except FileError as error:
            raise FileError(f"{path}: {error}") from None
