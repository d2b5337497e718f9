"""The server's own public pages: the admin page and the API's description."""

import json
from typing import Any

from flask import Blueprint, Response, current_app, render_template

from clearpost.server.openapi import Schema, describe
from clearpost.server.routes import json_response

blueprint = Blueprint(
    "site", __name__, template_folder="templates", static_folder="static", static_url_path="/server"
)


@blueprint.get("/admin")
def admin() -> str:
    return render_template("server/admin.html")


@blueprint.get("/openapi.json")
def openapi() -> Response:
    return json_response(_description())


@blueprint.get("/docs")
def docs() -> str:
    return render_template("server/docs.html", api=_description(), type_of=_type_of)


def _description() -> Schema:
    made = current_app.extensions
    if "openapi" not in made:
        made["openapi"] = describe(made["routes"])
    return made["openapi"]


def _type_of(schema: Schema) -> list[tuple[str, bool]]:
    """A schema in words, as pieces, each with whether it names another schema."""
    if "$ref" in schema:
        return [(schema["$ref"].rpartition("/")[2], True)]
    if "anyOf" in schema:
        return [piece for option in schema["anyOf"] for piece in (("or", False), *_type_of(option))][1:]
    if "items" in schema:
        return [("list of", False), *_type_of(schema["items"])]
    if isinstance(schema.get("additionalProperties"), dict):
        return [("map of", False), *_type_of(schema["additionalProperties"])]
    values: list[Any] = schema.get("enum") or ([schema["const"]] if "const" in schema else [])
    return [(" or ".join(map(json.dumps, values)) or schema.get("format") or schema["type"], False)]
