"""What a community keeps: its tokens and its word lists. Posts are never stored."""

from typing import Literal, get_args

from clearpost.errors import SetupError

# Each role may do the work of those before it.
Role = Literal["checker", "moderator", "admin"]
ROLES: tuple[Role, ...] = get_args(Role)

Kind = Literal["watched", "allowed"]
KINDS: tuple[Kind, ...] = get_args(Kind)


class StoreError(SetupError):
    """The database cannot be read or written. `cause` is fit for a client: it does not say where that is."""

    def __init__(self, place: str | None, reason: str) -> None:
        super().__init__(f"The database {place} cannot be used: {reason}")
        # PostgreSQL's reasons for a failed connection name its host and user.
        shown = "no connection" if "connection" in reason else reason
        self.cause = f"The server's database cannot be used: {shown}"


class EntryError(ValueError):
    """A word or a name that cannot be stored. The message says why, and does not repeat it."""
