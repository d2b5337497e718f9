"""Connections, migrations, and the rule that makes a change hold in every worker."""

import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from sqlalchemy.exc import ArgumentError, DatabaseError, InterfaceError
from sqlalchemy.exc import TimeoutError as PoolTimeout

from clearpost.errors import SetupError
from clearpost.store import StoreError, tables

MIGRATIONS = Path(__file__).parent / "migrations"

# A worker trusts what it has read for this long, and a writer waits as long before it reports success.
# So a reported change holds in every worker of every replica, and yet requests need no query each.
LEASE_SECONDS = 0.1

_POSTGRESQL_MIGRATION_LOCK = 0x636C656172


class Database:
    """SQLite or PostgreSQL, brought up to date when opened."""

    def __init__(self, url: str | sa.URL) -> None:
        self.engine = _engine(url)
        address = self.engine.url
        self.place = f"{address.host or ''}/{address.database}" if self._is_postgresql else address.database
        self.upgrade()

    @property
    def _is_postgresql(self) -> bool:
        return self.engine.name == "postgresql"

    @contextmanager
    def transaction(self) -> Iterator[sa.Connection]:
        try:
            with self.engine.begin() as connection:
                yield connection
        except (DatabaseError, InterfaceError, PoolTimeout) as error:
            # Later lines may quote the row.
            cause = str(getattr(error, "orig", error)).partition("\n")[0]
            raise StoreError(self.place, cause) from None

    @contextmanager
    def change(self, table: sa.Table) -> Iterator[sa.Connection]:
        """A transaction that changes `table`. Once it ends, the change is on disk and holds everywhere."""
        row = tables.revisions.c.subject == table.name
        with self.transaction() as connection:
            # Comes first because it also makes writers take turns. The value is random, not a count,
            # so that a restored backup cannot repeat a revision that clients have seen.
            connection.execute(tables.revisions.update().where(row).values(value=secrets.token_hex(8)))
            yield connection
        time.sleep(LEASE_SECONDS)

    def rows(self, query: sa.Executable) -> list[Any]:
        with self.transaction() as connection:
            return list(connection.execute(query))

    def revisions(self) -> dict[str, str]:
        """By table name, a value that differs after every change."""
        return {row.subject: row.value for row in self.rows(tables.revisions.select())}

    def upgrade(self) -> None:
        """Run the missing migrations, all or none. Of two processes that start at once, one waits."""
        known = sorted(path.name.partition("_")[0] for path in MIGRATIONS.glob("versions/[0-9]*.py"))
        with self.transaction() as connection:
            found = _version(connection)
            if found == known[-1]:
                return
            if found is not None and found not in known:
                raise SetupError(
                    f"The database {self.place} was written by a newer Clearpost. "
                    "Upgrade Clearpost, or restore a backup that this version made."
                )
            if self._is_postgresql:
                connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_POSTGRESQL_MIGRATION_LOCK)))
            else:
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            _migrate(connection)

    def close(self) -> None:
        """Drop the open connections, which must not cross a fork. Later calls open new ones."""
        self.engine.dispose()


def _engine(url: str | sa.URL) -> sa.Engine:
    try:
        address = sa.make_url(url)
    except (ArgumentError, ValueError):
        address = sa.URL.create("unknown")
    if address.get_backend_name() == "sqlite":
        # The default rollback journal keeps the data in one file, which stays readable on a full disk.
        return sa.create_engine(address, hide_parameters=True, connect_args={"timeout": 15})
    if address.get_backend_name() not in ("postgres", "postgresql"):
        raise SetupError("CLEARPOST_DATABASE_URL must look like postgresql://USER:PASSWORD@HOST/NAME.")
    try:
        return sa.create_engine(
            address.set(drivername="postgresql+psycopg"),
            hide_parameters=True,
            pool_pre_ping=True,
            connect_args={"connect_timeout": 3, "tcp_user_timeout": 5000},
        )
    except ImportError:
        raise SetupError("PostgreSQL needs the `replicas` extra: pip install '.[replicas]'") from None


def _version(connection: sa.Connection) -> str | None:
    if not sa.inspect(connection).has_table("alembic_version"):
        return None
    return connection.scalar(sa.text("SELECT version_num FROM alembic_version"))


def _migrate(connection: sa.Connection) -> None:
    # Imported late: most starts have nothing to migrate, and Alembic is slow to load.
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    command.upgrade(config, "head")
