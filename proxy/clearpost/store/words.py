"""The community's watched words and allowed forms."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

import sqlalchemy as sa

from clearpost.store import EntryError, Kind
from clearpost.store.database import Database
from clearpost.store.entries import MAX_ENTRIES, identity, tidy
from clearpost.store.tables import now, words
from spe_edge import WordLists


@dataclass(frozen=True, slots=True)
class Entry:
    """A watched word or an allowed form, with the name of whoever added it."""

    id: int
    text: str
    by: str
    created: datetime


@dataclass(frozen=True, slots=True)
class Changes:
    """How many entries were added, were there already, and were removed."""

    added: int
    kept: int
    removed: int


def entries(database: Database, kind: Kind) -> list[Entry]:
    with database.transaction() as connection:
        return list(_entries(connection, kind).values())


def word_lists(database: Database) -> WordLists:
    """Both lists, compiled for the chain."""
    rows = database.rows(sa.select(words.c.kind, words.c.text).order_by(words.c.id))
    return WordLists(
        watched=[text for kind, text in rows if kind == "watched"],
        allowed=[text for kind, text in rows if kind == "allowed"],
    )


def add(database: Database, kind: Kind, text: str, by: str) -> Entry:
    """The new entry, or the one that was there already."""
    text = tidy(kind, text)
    with database.change(words) as connection:
        _merge(connection, kind, [text], by, replace=False)
        return _entries(connection, kind)[identity(kind, text)]


def add_all(database: Database, kind: Kind, texts: Iterable[str], by: str, replace: bool = False) -> Changes:
    """Add all of these or none. With `replace`, every other entry goes."""
    tidied = [tidy(kind, text) for text in texts]
    with database.change(words) as connection:
        return _merge(connection, kind, tidied, by, replace)


def remove(database: Database, kind: Kind, ids: list[int]) -> int:
    """Returns how many of these entries there were."""
    with database.change(words) as connection:
        return connection.execute(words.delete().where(words.c.kind == kind, words.c.id.in_(ids))).rowcount


def _entries(connection: sa.Connection, kind: Kind) -> dict[str, Entry]:
    columns = sa.select(words.c.id, words.c.text, words.c.added_by, words.c.created)
    rows = connection.execute(columns.where(words.c.kind == kind).order_by(words.c.id))
    return {identity(kind, row.text): Entry(*row) for row in rows}


def _merge(connection: sa.Connection, kind: Kind, texts: list[str], by: str, replace: bool) -> Changes:
    present = _entries(connection, kind)
    wanted: dict[str, str] = {}
    for text in texts:
        wanted.setdefault(identity(kind, text), text)
    new = [{"text": text} for key, text in wanted.items() if key not in present]
    stale = [{"stale": entry.id} for key, entry in present.items() if replace and key not in wanted]
    if len(present) + len(new) - len(stale) > MAX_ENTRIES:
        raise EntryError(f"A list can hold {MAX_ENTRIES:,} entries.")
    if stale:
        connection.execute(words.delete().where(words.c.id == sa.bindparam("stale")), stale)
    if new:
        connection.execute(words.insert().values(kind=kind, added_by=by, created=now()), new)
    return Changes(added=len(new), kept=len(wanted) - len(new), removed=len(stale))
