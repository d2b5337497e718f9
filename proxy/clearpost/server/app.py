"""The Flask application."""

import time
from pathlib import Path

from flask import Flask, Response, request

from clearpost import pages
from clearpost.server import checking, site, team, wordlists
from clearpost.server.access import require_tokens
from clearpost.server.errors import ApiError, explain
from clearpost.server.perspective import PREFIX, comments, discovery
from clearpost.server.perspective.errors import as_google
from clearpost.server.rates import limit_rates
from clearpost.server.routes import json_response
from clearpost.server.service import service
from clearpost.server.settings import Settings
from clearpost.store import Role

ROUTES = [*checking.routes, *wordlists.routes, *team.routes, *comments.routes, *discovery.routes]
PUBLIC_PAGES = (pages.blueprint, site.blueprint)

_POLICY = (
    "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'none'"
)


def create_app(settings: Settings, scratch: Path) -> Flask:
    """The routes and their guards. It answers once `app.extensions["clearpost"]` is a Service."""
    app = Flask(__name__, static_folder=None, template_folder=None)
    app.config["PROVIDE_AUTOMATIC_OPTIONS"] = False
    app.url_map.merge_slashes = False
    app.extensions["routes"] = ROUTES

    for blueprint in PUBLIC_PAGES:
        app.register_blueprint(blueprint)
    roles: dict[str, Role | None] = dict.fromkeys(app.view_functions)
    for route in ROUTES:
        endpoint = f"{route.method} {route.path}"
        app.add_url_rule(route.path, endpoint, route.answer, methods=[route.method])
        roles[endpoint] = route.role

    app.before_request(_start_clock)
    require_tokens(app, roles)
    limit_rates(app, settings, scratch)
    app.after_request(_finish)
    app.register_error_handler(Exception, lambda error: refusal(explain(error), request.path))
    return app


def refusal(error: ApiError, path: str) -> Response:
    """The reply for an error, in the shape that this path's clients read."""
    if path.startswith(PREFIX):
        body = as_google(error)
        return json_response(body, body.error.code, error.headers)
    return json_response(error.body, error.status, error.headers)


def _start_clock() -> None:
    request.environ["clearpost.started"] = time.perf_counter()


def _finish(response: Response) -> Response:
    rule, headers = request.url_rule, response.headers
    headers.add("X-Content-Type-Options", "nosniff")
    if request.blueprint:
        headers.setdefault("Content-Security-Policy", _POLICY)
        headers.setdefault("Referrer-Policy", "no-referrer")
    else:
        headers.add("Cache-Control", "no-store")
    seconds = time.perf_counter() - request.environ["clearpost.started"]
    service().metrics.count_request(rule.rule if rule else "unknown", response.status_code, seconds)
    return response
