"""What the commands that edit the server's store share."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click

from clearpost.store import EntryError

if TYPE_CHECKING:
    from clearpost.server.settings import Settings
    from clearpost.store.database import Database


@contextmanager
def opened() -> Iterator[tuple["Settings", "Database"]]:
    """The settings and the database that `clearpost serve` would use."""
    from clearpost.server.settings import Settings

    settings = Settings.from_environment()
    database = settings.open_database()
    try:
        yield settings, database
    except EntryError as error:
        raise click.ClickException(str(error)) from error
    finally:
        database.close()
