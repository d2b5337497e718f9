"""Who is calling, and whether their role may."""

from flask import Flask, g, request

from clearpost.server.community import Caller
from clearpost.server.errors import ApiError
from clearpost.server.perspective import PREFIX
from clearpost.server.service import service
from clearpost.store import ROLES, Role


def caller() -> Caller:
    return g.caller


def require_tokens(app: Flask, roles: dict[str, Role | None]) -> None:
    """`roles` has each endpoint's lowest role, or None if it is public. Any other is for admins only."""

    @app.before_request
    def authenticate() -> None:
        endpoint = request.endpoint
        if endpoint is None or (needed := roles.get(endpoint, "admin")) is None:
            return
        if not (token := _token()):
            raise ApiError(401, "missing_token", "Send a token, as the header `Authorization: Bearer TOKEN`.")
        if (found := service().community.caller(token)) is None:
            raise ApiError(401, "invalid_token", "The token is wrong, revoked or expired.")
        if ROLES.index(found.role) < ROLES.index(needed):
            raise ApiError(
                403, "forbidden", f"This needs the role {needed}, and the token's is {found.role}."
            )
        g.caller = found


def _token() -> str | None:
    scheme, _, token = request.environ.get("HTTP_AUTHORIZATION", "").partition(" ")
    # Only Perspective's clients may put a token in the address, where other servers would log it.
    if request.path.startswith(PREFIX) and (
        key := request.args.get("key") or request.headers.get("X-Goog-Api-Key")
    ):
        return key.strip()
    return token.strip() if scheme.lower() == "bearer" else None
