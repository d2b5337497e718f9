"""The OpenAPI description, derived from the routes and their types."""

import inspect
from importlib.metadata import version
from typing import Any

from pydantic import TypeAdapter

from clearpost.server.errors import ErrorReply
from clearpost.server.perspective import PREFIX
from clearpost.server.perspective.errors import GoogleErrorReply
from clearpost.server.routes import ID, Route

Schema = dict[str, Any]


def describe(routes: list[Route]) -> Schema:
    shapes = {ErrorReply, GoogleErrorReply} | {shape for route in routes for shape in _json_shapes(route)}
    references, found = TypeAdapter.json_schemas(
        [(shape, "validation", TypeAdapter(shape)) for shape in shapes],
        ref_template="#/components/schemas/{model}",
    )
    content = {shape: {"application/json": {"schema": schema}} for (shape, _), schema in references.items()}
    paths: dict[str, Schema] = {}
    for route in routes:
        paths.setdefault(route.path.replace(ID, "{id}"), {})[route.method.lower()] = _operation(
            route, content
        )
    return {
        "openapi": "3.1.0",
        "info": {
            "title": "Clearpost",
            "version": version("clearpost"),
            "description": "Was a post disguised, what does it really say, and how harmful is it.",
        },
        "paths": paths,
        "components": {
            "schemas": found["$defs"],
            "securitySchemes": {
                "token": {"type": "http", "scheme": "bearer"},
                "key": {"type": "apiKey", "in": "query", "name": "key"},
            },
        },
    }


def _json_shapes(route: Route) -> list[Any]:
    shapes = [route.types.get("body"), None if route.media else route.types["return"]]
    return [shape for shape in shapes if shape not in (None, type(None), bytes)]


def _operation(route: Route, content: dict[Any, Schema]) -> Schema:
    google = route.path.startswith(PREFIX)
    error = content[GoogleErrorReply if google else ErrorReply]
    schemes = [] if route.role is None else ["token", "key"] if google else ["token"]
    words = [word for word in route.path.split("/")[1:3] if word in ("watched", "allowed")]
    operation: Schema = {
        "operationId": "_".join([*words, route.view.__name__]),
        "summary": inspect.getdoc(route.view),
        "description": f"Lowest role: {route.role}." if route.role else "Needs no token.",
        "security": [{scheme: []} for scheme in schemes],
        "parameters": _parameters(route),
        "responses": _success(route, content)
        | {str(status): {"description": why, "content": error} for status, why in _refusals(route).items()},
    }
    if body := route.types.get("body"):
        file = {"text/plain": {"schema": {"type": "string"}}}
        operation["requestBody"] = {"required": True, "content": file if body is bytes else content[body]}
    return operation


def _parameters(route: Route) -> list[Schema]:
    if ID in route.path:
        return [{"name": "id", "in": "path", "required": True, "schema": {"type": "integer", "minimum": 0}}]
    options = route.types["query"].model_json_schema()["properties"] if "query" in route.types else {}
    return [
        {"name": name, "in": "query", "description": schema["description"], "schema": schema}
        for name, schema in options.items()
    ]


def _success(route: Route, content: dict[Any, Schema]) -> Schema:
    if route.types["return"] is type(None):
        return {"204": {"description": "Done."}}
    files = {media: {"schema": {"type": "string"}} for media in route.media}
    return {"200": {"description": "The answer.", "content": files or content[route.types["return"]]}}


def _refusals(route: Route) -> dict[int, str]:
    possible = [
        (400, {"body", "query"} & route.types.keys(), "The request is at fault. The message says how."),
        (401, route.role or route.method == "POST", "The token or code is missing, wrong or revoked."),
        (403, route.role in ("moderator", "admin"), "The token's role may not do this."),
        (404, ID in route.path, "Nothing has this id."),
        (413, "body" in route.types and not route.path.startswith(PREFIX), "The request is too large."),
        (429, route.role, "The token's rate limit is used up. See Retry-After."),
        (503, True, "The server is loading or busy, or its database cannot be used. See Retry-After."),
    ]
    return {status: why for status, applies, why in possible if applies}
