"""The tables as they are today. A change here needs a file in migrations/versions."""

from datetime import UTC, datetime

from sqlalchemy import Boolean, Column, DateTime, Dialect, Integer, MetaData, Table, Text, TypeDecorator


class Moment(TypeDecorator[datetime]):
    """A time in UTC. SQLite keeps no zone, so none is stored."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


def now() -> datetime:
    return datetime.now(UTC).replace(microsecond=0)


metadata = MetaData()

# A link is a token that nobody holds yet: its digest is of the link's code until the link is used.
# Ids are never used twice, so that a late "undo" cannot remove someone else's row.
tokens = Table(
    "tokens",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("name", Text, nullable=False),
    Column("role", Text, nullable=False),
    Column("digest", Text, nullable=False, unique=True),
    Column("unused_link", Boolean, nullable=False),
    Column("sign_in", Boolean, nullable=False),
    Column("created", Moment, nullable=False),
    Column("expires", Moment),
    sqlite_autoincrement=True,
)

words = Table(
    "words",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("kind", Text, nullable=False),
    Column("text", Text, nullable=False),
    Column("added_by", Text, nullable=False),
    Column("created", Moment, nullable=False),
    sqlite_autoincrement=True,
)

# One row for each table above, with a value that every change to that table replaces.
NEVER_CHANGED = "0"
revisions = Table(
    "revisions",
    metadata,
    Column("subject", Text, primary_key=True),
    Column("value", Text, nullable=False),
)
