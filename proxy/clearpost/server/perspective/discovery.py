"""The discovery document, from which Google's client libraries build their calls."""

from functools import cache
from typing import Any

from pydantic import TypeAdapter

from clearpost.server.perspective import VERSION, comments
from clearpost.server.routes import Route, Routes
from clearpost.server.service import service

routes = Routes()


@routes.add("GET", "/$discovery/rest", role=None)
def discovery() -> dict[str, Any]:
    """Describe the Perspective API to Google's client libraries, with this server's address."""
    root = f"{service().address()}/"
    return {
        "kind": "discovery#restDescription",
        "discoveryVersion": "v1",
        "protocol": "rest",
        "id": f"commentanalyzer:{VERSION}",
        "name": "commentanalyzer",
        "version": VERSION,
        "title": "Clearpost's Perspective API",
        "rootUrl": root,
        "baseUrl": root,
        "servicePath": "",
        "basePath": "",
        "batchPath": "batch",
        "parameters": {
            "key": {"type": "string", "location": "query", "description": "A Clearpost token."},
            "alt": {"type": "string", "location": "query", "enum": ["json"], "default": "json"},
        },
        "resources": {"comments": {"methods": {r.view.__name__: _method(r) for r in comments.routes}}},
        "schemas": _schemas(),
    }


def _method(route: Route) -> dict[str, Any]:
    return {
        "id": f"commentanalyzer.comments.{route.view.__name__}",
        "path": route.path.lstrip("/"),
        "flatPath": route.path.lstrip("/"),
        "httpMethod": route.method,
        "description": route.view.__doc__,
        "parameters": {},
        "parameterOrder": [],
        "request": {"$ref": route.types["body"].__name__},
        "response": {"$ref": route.types["return"].__name__},
    }


@cache
def _schemas() -> dict[str, Any]:
    types = [shape for route in comments.routes for shape in route.types.values()]
    _, found = TypeAdapter.json_schemas(
        [(shape, "validation", TypeAdapter(shape)) for shape in types], ref_template="{model}"
    )
    return {name: {"id": name, **_google(schema)} for name, schema in found["$defs"].items()}


def _google(schema: dict[str, Any]) -> dict[str, Any]:
    """The part of JSON Schema that discovery documents use."""
    schema = schema.get("anyOf", [schema])[0]
    kept = {key: schema[key] for key in ("$ref", "type", "enum", "description") if key in schema}
    kept |= {key: _google(schema[key]) for key in ("items", "additionalProperties") if key in schema}
    if "properties" in schema:
        kept["properties"] = {name: _google(value) for name, value in schema["properties"].items()}
    return kept
