"""Checking posts, and the state of the server."""

from dataclasses import dataclass
from typing import Annotated, Literal

from flask import Response
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4
from pydantic import Field

from clearpost.server.access import caller
from clearpost.server.errors import ApiError
from clearpost.server.routes import Body, Routes
from clearpost.server.service import service
from clearpost.store import Role
from spe_edge import Result

MAX_TEXTS = 100
MAX_REQUEST_CHARACTERS = 200_000

routes = Routes()


class CheckRequest(Body):
    """At most 100 texts and 200,000 characters."""

    texts: Annotated[list[str], Field(max_length=MAX_TEXTS, examples=[["Only an 1d10t would wire it so."]])]


@dataclass(frozen=True, slots=True)
class CheckReply:
    """One result a text, in order. `revision` changes when the models or the word lists do."""

    results: list[Result]
    revision: str


@dataclass(frozen=True, slots=True)
class Me:
    """Whose token this is, and the revision that a check would have now."""

    name: str
    role: Role
    revision: str


@dataclass(frozen=True, slots=True)
class Health:
    """Where the models run, and why there."""

    status: Literal["ok"]
    device: str
    device_reason: str


@routes.add("POST", "/v1/check", role="checker")
def check(body: CheckRequest) -> CheckReply:
    """Check posts: was each disguised, what does it really say, and how harmful is it."""
    if (size := sum(map(len, body.texts))) > MAX_REQUEST_CHARACTERS:
        message = f"A request can hold {MAX_REQUEST_CHARACTERS:,} characters, and this one has {size:,}."
        raise ApiError(413, "too_large", message)
    server = service()
    with server.lanes.turn(body.texts):
        words = server.community.words()
        results = [server.chain.check(text, words.lists) for text in body.texts]
    for result in results:
        server.metrics.count_post(result)
    return CheckReply(results, server.revision(words.revision))


@routes.add("GET", "/v1/me", role="checker")
def me() -> Me:
    """Test a token, and learn whether saved results are still current."""
    server = service()
    return Me(caller().name, caller().role, server.revision(server.community.words().revision))


@routes.add("GET", "/health", role=None)
def health() -> Health:
    """Answer 200 once the models are ready, and 503 while they load."""
    device = service().chain.device
    return Health("ok", device.name, device.reason)


@routes.add("GET", "/metrics", role="checker", media=("text/plain",))
def metrics() -> Response:
    """Report Prometheus metrics, summed over this server's workers."""
    return Response(service().metrics.report(), content_type=CONTENT_TYPE_PLAIN_0_0_4)
