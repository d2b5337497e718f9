"""Routes declared by typed functions. Access, validation and the OpenAPI description all read them."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import Any, TypeVar, get_type_hints

from flask import Response, request
from gunicorn.http.errors import ParseException
from pydantic import BaseModel, ConfigDict, ValidationError

from clearpost.server.errors import ApiError
from clearpost.store import Role

# The longest request within the limits: 200,000 emoji, each escaped as 12 bytes.
MAX_BODY_BYTES = 3_000_000
MAX_PUBLIC_BODY_BYTES = 4_000
# Fits every database's integers.
ID = "<int(max=2147483647):id>"

View = TypeVar("View", bound=Callable[..., Any])
Model = TypeVar("Model", bound=BaseModel)


class Body(BaseModel):
    """A JSON request. A value of the wrong type is refused, not converted."""

    model_config = ConfigDict(strict=True)


@dataclass(frozen=True)
class Route:
    """The view's `body` and `query` parameters and its return type say what goes in and out.

    `role` is the lowest that may call it, and None for anyone. `media` are the types of a reply that the
    view builds itself.
    """

    method: str
    path: str
    role: Role | None
    view: Callable[..., Any]
    types: dict[str, Any]
    media: tuple[str, ...]

    def answer(self, **arguments: Any) -> Response:
        if query := self.types.get("query"):
            arguments["query"] = _validated(query, request.args.to_dict())
        if body := self.types.get("body"):
            data = _bytes(MAX_BODY_BYTES if self.role else MAX_PUBLIC_BODY_BYTES)
            arguments["body"] = data if body is bytes else _validated(body, _json(data))
        reply = self.view(**arguments)
        if reply is None:
            return Response(status=204)
        return reply if isinstance(reply, Response) else json_response(reply)


class Routes(list[Route]):
    """One module's routes."""

    def add(
        self, method: str, path: str, *, role: Role | None, media: tuple[str, ...] = ()
    ) -> Callable[[View], View]:
        def register(view: View) -> View:
            self.append(Route(method, path, role, view, get_type_hints(view), media))
            return view

        return register


def _plain(value: Any) -> Any:
    if isinstance(value, datetime):
        return value.isoformat()
    return {name: getattr(value, name) for name in value.__dataclass_fields__}


# The output is ASCII, so a lone surrogate in a post comes back as it was sent.
encode = json.JSONEncoder(default=_plain, separators=(",", ":"), check_circular=False).encode


def json_response(value: Any, status: int = 200, headers: dict[str, str] | None = None) -> Response:
    return Response(encode(value), status, headers, content_type="application/json")


def _bytes(limit: int) -> bytes:
    if (request.content_length or 0) <= limit:
        try:
            # A chunked body states no length, so one byte more is the only proof that it is too long.
            data = request.stream.read(limit + 1)
        except (OSError, ParseException):
            data = None
        if data is None or len(data) < (request.content_length or 0):
            raise ApiError(400, "incomplete_body", "The request's body broke off.")
        if len(data) <= limit:
            return data
    raise ApiError(413, "too_large", f"A request's body can have {limit:,} bytes.")


def _json(data: bytes) -> dict[str, Any]:
    try:
        value = json.loads(data)
    except (ValueError, RecursionError) as error:
        cause = "it is nested too deeply" if isinstance(error, RecursionError) else error
        raise ApiError(400, "invalid_json", f"The body is not JSON in UTF-8: {cause}.") from None
    if not isinstance(value, dict):
        raise ApiError(400, "invalid_request", "The body must be a JSON object.")
    return value


def _validated(model: type[Model], value: dict[str, Any]) -> Model:
    try:
        return model.model_validate(value)
    except ValidationError as error:
        first = error.errors(include_url=False, include_input=False)[0]
        place = ".".join(map(str, first["loc"]))
        if first["type"] == "too_long":
            message = f"A request can hold {first['ctx']['max_length']} {place}."
            raise ApiError(413, "too_large", message) from None
        cause = "Input should be an object" if first["type"] == "model_type" else first["msg"]
        raise ApiError(400, "invalid_request", f"{place}: {cause}.") from None
