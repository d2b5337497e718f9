"""Making, handing out and revoking tokens."""

from dataclasses import dataclass
from datetime import datetime
from typing import Annotated

from pydantic import Field

from clearpost.server.errors import ApiError
from clearpost.server.routes import ID, Body, Routes
from clearpost.server.service import service
from clearpost.store import Role, tokens
from clearpost.store.tokens import Holder

routes = Routes()


class TokenRequest(Body):
    """A person or a program, and what it may do."""

    name: Annotated[str, Field(examples=["night shift"])]
    role: Role


class LinkRequest(TokenRequest):
    """With `sign_in`, the link opens the admin page for a while. Otherwise it pairs an extension."""

    sign_in: bool = False


class PairRequest(Body):
    """What follows `#code=` in a link."""

    code: str


@dataclass(frozen=True, slots=True)
class Team:
    """Every token and unused link, without its secret."""

    tokens: list[Holder]


@dataclass(frozen=True, slots=True)
class NewToken:
    """The server keeps only a digest, so this is the one time that `token` is shown."""

    id: int
    name: str
    role: Role
    token: str


@dataclass(frozen=True, slots=True)
class NewLink:
    """A link that works once, until `expires`."""

    id: int
    link: str
    expires: datetime | None


@routes.add("GET", "/v1/tokens", role="admin")
def list_tokens() -> Team:
    """List the team's tokens and unused links."""
    return Team(tokens.holders(service().community.database))


@routes.add("POST", "/v1/tokens", role="admin")
def create_token(body: TokenRequest) -> NewToken:
    """Make a token."""
    return _shown(*tokens.create(service().community.database, body.name, body.role))


@routes.add("DELETE", f"/v1/tokens/{ID}", role="admin")
def revoke_token(id: int) -> None:
    """Revoke a token or an unused link."""
    if not tokens.revoke(service().community.database, [id]):
        raise ApiError(404, "not_found", "No token has this id.")


@routes.add("POST", "/v1/links", role="admin")
def create_link(body: LinkRequest) -> NewLink:
    """Make a one-use link that hands out a token."""
    server = service()
    holder, link = tokens.create_link(
        server.community.database, server.address(), body.name, body.role, sign_in=body.sign_in
    )
    return NewLink(holder.id, link, holder.expires)


@routes.add("POST", "/v1/pair", role=None)
def pair(body: PairRequest) -> NewToken:
    """Trade a link's code for a token."""
    if redeemed := tokens.redeem(service().community.database, body.code):
        return _shown(*redeemed)
    raise ApiError(401, "invalid_code", "This link is wrong, used or expired. Ask the admin for a new one.")


def _shown(holder: Holder, token: str) -> NewToken:
    return NewToken(holder.id, holder.name, holder.role, token)
