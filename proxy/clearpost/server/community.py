"""A worker's copy of the tokens and the word lists, renewed when the database has changed."""

import threading
import time
from typing import NamedTuple

from clearpost.server.settings import ADMIN
from clearpost.store import Role, StoreError, tables, tokens, words
from clearpost.store.database import LEASE_SECONDS, Database
from spe_edge import WordLists


class Caller(NamedTuple):
    """`key` tells the tokens of one name apart."""

    name: str
    role: Role
    key: str


class Words(NamedTuple):
    lists: WordLists
    revision: str


class Community:
    """While the database cannot be read, nothing is answered from the copy: a token may have been revoked."""

    def __init__(self, database: Database, admin_token: str) -> None:
        self.database = database
        self._admin_digest = tokens.digest(admin_token)
        self._holders: dict[str, tokens.Holder] = {}
        self._words = Words(WordLists(), "")
        self._revisions: dict[str, str] = {}
        self._failure: StoreError | None = None
        self._failed_at = self._trusted_until = float("-inf")
        self._renewing = threading.Lock()
        self._renew()

    def caller(self, token: str) -> Caller | None:
        """Digests are compared, not tokens, so the time that it takes gives nothing away."""
        self._renew()
        digest = tokens.digest(token)
        if digest == self._admin_digest:
            return Caller(ADMIN, "admin", ADMIN)
        holder = self._holders.get(digest)
        if holder is None or (holder.expires and holder.expires <= tables.now()):
            return None
        return Caller(holder.name, holder.role, str(holder.id))

    def words(self) -> Words:
        """The lists, at least as new as they were when this request's caller was looked up."""
        return self._words

    def _renew(self) -> None:
        asked = time.monotonic()
        if asked < self._trusted_until:
            return
        with self._renewing:
            if asked < self._trusted_until:
                return
            # Those who queued behind a failed attempt share its failure, rather than each wait for their own.
            if self._failure and asked < self._failed_at:
                raise self._failure
            started = time.monotonic()
            try:
                self._read()
            except StoreError as error:
                self._failure, self._failed_at = error, time.monotonic()
                raise
            self._trusted_until = started + LEASE_SECONDS

    def _read(self) -> None:
        revisions = self.database.revisions()
        if revisions["tokens"] != self._revisions.get("tokens"):
            self._holders = tokens.by_digest(self.database)
        if revisions["words"] != self._revisions.get("words"):
            self._words = Words(words.word_lists(self.database), revisions["words"])
        self._revisions = revisions
