"""`clearpost words`: the community's lists. A running server follows each change at once."""

from pathlib import Path
from typing import BinaryIO

import click

from clearpost.cli.stored import opened
from clearpost.files.visible import visible
from clearpost.store import KINDS, Kind

kind_argument = click.argument("kind", type=click.Choice(KINDS))
BY = "command line"


@click.group()
def words() -> None:
    """Edit the watched words and the allowed forms."""


@words.command("list")
@kind_argument
def list_(kind: Kind) -> None:
    """Show a list, with who added each entry."""
    from clearpost.store import words as stored

    with opened() as (_, database):
        for entry in stored.entries(database, kind):
            click.echo(f"{visible(entry.text)}\t{visible(entry.by)}\t{entry.created:%Y-%m-%d}")


@words.command()
@kind_argument
@click.argument("texts", nargs=-1, required=True)
def add(kind: Kind, texts: tuple[str, ...]) -> None:
    """Add entries. In a watched word, * stands for any letters."""
    from clearpost.store import words as stored

    with opened() as (_, database):
        changes = stored.add_all(database, kind, texts, BY)
    click.echo(f"{changes.added} added, {changes.kept} already there.")


@words.command()
@kind_argument
@click.argument("texts", nargs=-1, required=True)
def remove(kind: Kind, texts: tuple[str, ...]) -> None:
    """Remove entries."""
    from clearpost.store import words as stored
    from clearpost.store.entries import identity, tidy

    with opened() as (_, database):
        present = {identity(kind, entry.text): entry.id for entry in stored.entries(database, kind)}
        ids = {text: present.get(identity(kind, tidy(kind, text))) for text in texts}
        if missing := [visible(text) for text, found in ids.items() if found is None]:
            raise click.ClickException(f"Not in the {kind} list: {', '.join(missing)}. Nothing was removed.")
        click.echo(f"{stored.remove(database, kind, [found for found in ids.values() if found])} removed.")


@words.command("import")
@kind_argument
@click.argument("file", type=click.File("rb"))
@click.option("--replace", is_flag=True, help="Also remove the entries that the file does not have.")
def import_(kind: Kind, file: BinaryIO, replace: bool) -> None:
    """Add every entry of a plain list or a CSV file, or none if a line is at fault."""
    from clearpost.store import wordfile
    from clearpost.store import words as stored

    found = wordfile.parse(file.read(wordfile.MAX_BYTES + 1), kind)
    with opened() as (_, database):
        changes = stored.add_all(database, kind, found.words, BY, replace)
    for note in found.notes:
        click.echo(note, err=True)
    click.echo(f"{changes.added} added, {changes.kept} already there, {changes.removed} removed.")


@words.command()
@kind_argument
@click.argument("file", type=click.Path(dir_okay=False, allow_dash=True, path_type=Path), default="-")
def export(kind: Kind, file: Path) -> None:
    """Write a list as CSV, or with one entry a line if FILE ends in .txt."""
    from clearpost.store import wordfile
    from clearpost.store import words as stored

    with opened() as (_, database):
        texts = [entry.text for entry in stored.entries(database, kind)]
        data = wordfile.render(texts, kind, "txt" if file.suffix.lower() == ".txt" else "csv")
    with click.open_file(file, "wb", atomic=True) as out:
        if out.isatty():
            data = "".join(f"{visible(text)}\n" for text in texts).encode()
        out.write(data)
