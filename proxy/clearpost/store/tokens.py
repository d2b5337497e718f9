"""Named tokens, and the one-use links that hand them out. Only digests are stored."""

import hashlib
import secrets
import unicodedata
from dataclasses import dataclass, fields
from datetime import datetime, timedelta
from typing import Any

import sqlalchemy as sa

from clearpost.store import EntryError, Role
from clearpost.store.database import Database
from clearpost.store.tables import now, tokens

MAX_NAME = 64
PAIRING_LINK_LIFE = timedelta(hours=24)  # long enough to reach a volunteer in another time zone
SIGN_IN_LINK_LIFE = timedelta(minutes=15)
SIGN_IN_LIFE = timedelta(hours=12)


@dataclass(frozen=True, slots=True)
class Holder:
    """Whom a token belongs to. A `sign_in` is a browser's visit to the admin page, which ends by itself."""

    id: int
    name: str
    role: Role
    unused_link: bool
    sign_in: bool
    created: datetime
    expires: datetime | None


_HOLDER = [tokens.c[field.name] for field in fields(Holder)]


def new_secret() -> str:
    # The prefix keeps a token from starting with "-", and lets secret scanners find a leaked one.
    return f"cp_{secrets.token_urlsafe(32)}"


def digest(secret: str) -> str:
    """Secrets are random and long, so a slow hash would add nothing."""
    return hashlib.sha256(secret.encode(errors="surrogatepass")).hexdigest()


def create(database: Database, name: str, role: Role) -> tuple[Holder, str]:
    """A new token, which cannot be shown again."""
    return _insert(database, name, role, unused_link=False, sign_in=False)


def create_link(
    database: Database, address: str, name: str, role: Role, *, sign_in: bool, life: timedelta | None = None
) -> tuple[Holder, str]:
    """A link that pairs an extension or, with `sign_in`, opens the admin page."""
    expires = now() + (life or (SIGN_IN_LINK_LIFE if sign_in else PAIRING_LINK_LIFE))
    holder, code = _insert(database, name, role, unused_link=True, sign_in=sign_in, expires=expires)
    # Browsers keep what follows "#" to themselves, so the code reaches no proxy's log.
    return holder, f"{address}/{'admin' if sign_in else 'pair'}#code={code}"


def redeem(database: Database, code: str) -> tuple[Holder, str] | None:
    """Trade a link's code for a token. None if the code is unknown, used or too old."""
    waiting = sa.and_(tokens.c.digest == digest(code), tokens.c.unused_link, _current())
    # Anyone may try a code, so a wrong one must not cost a write.
    if not (found := database.rows(sa.select(tokens.c.sign_in).where(waiting))):
        return None
    token, expires = new_secret(), now() + SIGN_IN_LIFE if found[0].sign_in else None
    claim = tokens.update().where(waiting).values(digest=digest(token), unused_link=False, expires=expires)
    with database.change(tokens) as connection:
        row = connection.execute(claim.returning(*_HOLDER)).first()
    return (Holder(*row), token) if row else None


def holders(database: Database) -> list[Holder]:
    """Every token and unused link that has not expired."""
    return [Holder(*row) for row in database.rows(sa.select(*_HOLDER).where(_current()).order_by("id"))]


def by_digest(database: Database) -> dict[str, Holder]:
    """The tokens that open the API. A link's code is not one."""
    rows = database.rows(sa.select(tokens.c.digest, *_HOLDER).where(~tokens.c.unused_link))
    return {row[0]: Holder(*row[1:]) for row in rows}


def revoke(database: Database, ids: list[int]) -> int:
    """Returns how many of these tokens and links there were."""
    with database.change(tokens) as connection:
        return connection.execute(tokens.delete().where(tokens.c.id.in_(ids))).rowcount


def _current() -> sa.ColumnElement[bool]:
    return sa.or_(tokens.c.expires.is_(None), tokens.c.expires > now())


def _insert(database: Database, name: str, role: Role, **more: Any) -> tuple[Holder, str]:
    name = name.strip()
    if not 0 < len(name) <= MAX_NAME:
        raise EntryError(f"A name must have 1 to {MAX_NAME} characters.")
    if any(unicodedata.category(character) in ("Cc", "Cs") for character in name):
        raise EntryError("A name cannot hold line breaks or control characters.")
    secret = new_secret()
    row = tokens.insert().values(name=name, role=role, digest=digest(secret), created=now(), **more)
    with database.change(tokens) as connection:
        connection.execute(tokens.delete().where(~_current()))
        return Holder(*connection.execute(row.returning(*_HOLDER)).one()), secret
