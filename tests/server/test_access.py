import re
import sqlite3
from contextlib import closing

import pytest
import requests

from clearpost.server.app import create_app
from clearpost.server.settings import Settings
from clearpost.store import ROLES
from tests.serving import serving

# A new route fails the tests below until it is entered here, with the lowest role that may call it.
LOWEST_ROLE = {
    None: [
        "GET /health",
        "POST /v1/pair",
        "GET /$discovery/rest",
        "GET /",
        "GET /pair",
        "GET /admin",
        "GET /docs",
        "GET /openapi.json",
        "GET /static/1",
        "GET /static/1/1",
        "GET /server/1",
        "GET /extension/1.zip",
    ],
    "checker": [
        "POST /v1/check",
        "GET /v1/me",
        "GET /metrics",
        "POST /v1alpha1/comments:analyze",
        "POST /v1alpha1/comments:suggestscore",
    ],
    "moderator": [
        route.format(kind)
        for kind in ("watched", "allowed")
        for route in ("GET /v1/{}", "POST /v1/{}", "DELETE /v1/{}/1", "GET /v1/{}/export")
    ],
    "admin": [
        "POST /v1/watched/import",
        "POST /v1/allowed/import",
        "GET /v1/tokens",
        "POST /v1/tokens",
        "DELETE /v1/tokens/1",
        "POST /v1/links",
    ],
}


@pytest.fixture(scope="module")
def guarded(route_table):
    """Each route that is not public, with its lowest role."""
    roles = {route: role for role, routes in LOWEST_ROLE.items() for route in routes}
    assert sorted(route_table) == sorted(roles)
    return [(*route.replace("/1", "/999999").split(), role) for route, role in roles.items() if role]


def test_every_route_refuses_a_missing_wrong_or_revoked_token(server, guarded):
    revoked = server.post("/v1/tokens", {"name": "gone", "role": "admin"}).json()
    assert server.get("/v1/tokens", token=revoked["token"]).ok
    assert server.request("DELETE", f"/v1/tokens/{revoked['id']}").status_code == 204
    code = server.pairing_link("not yet", "admin").partition("#code=")[2]
    for method, path, _ in guarded:
        replies = [
            requests.request(method, server.url + path),
            *(server.request(method, path, token=token) for token in ("wrong", "é", revoked["token"], code)),
            requests.request(method, server.url + path, params={"key": revoked["token"]}),
        ]
        assert {reply.status_code for reply in replies} == {401}, path


@pytest.mark.parametrize("role", ROLES)
def test_no_role_can_do_a_higher_ones_work(server, guarded, role):
    token = server.new_token(f"a {role}", role)
    for method, path, lowest in guarded:
        status = server.request(method, path, token=token).status_code
        assert status in ([403] if ROLES.index(role) < ROLES.index(lowest) else [200, 400, 404]), path


def test_a_route_added_without_a_role_is_closed(tmp_path):
    app = create_app(Settings(home=tmp_path), tmp_path)
    app.add_url_rule("/forgotten", "forgotten", lambda: "secret")
    with app.test_request_context("/forgotten"), pytest.raises(Exception, match="Send a token"):
        app.preprocess_request()


def test_only_perspective_takes_a_token_in_the_address(server):
    assert requests.get(f"{server.url}/v1/me", params={"key": server.token}).status_code == 401


def test_a_link_works_once_and_holds_no_token(server):
    link = server.pairing_link("ana")
    code = re.fullmatch(rf"{server.url}/pair#code=(\S+)", link)[1]
    first, second = (requests.post(f"{server.url}/v1/pair", json={"code": code}) for _ in range(2))
    paired = first.json()
    assert (paired["name"], paired["role"]) == ("ana", "moderator")
    assert paired["token"] not in link
    assert server.get("/v1/me", token=paired["token"]).json()["name"] == "ana"
    assert (second.status_code, second.json()["error"]["code"]) == (401, "invalid_code")
    assert requests.post(f"{server.url}/v1/pair", json={"code": paired["token"]}).status_code == 401


def test_links_and_sign_ins_expire(server):
    def sign_in_code():
        link = server.post("/v1/links", {"name": "brief", "role": "admin", "sign_in": True}).json()["link"]
        return {"code": link.removeprefix(f"{server.url}/admin#code=")}

    token, unused = server.post("/v1/pair", sign_in_code()).json()["token"], sign_in_code()
    assert server.get("/v1/tokens", token=token).ok
    with closing(sqlite3.connect(server.home / "clearpost.db")) as database, database:
        database.execute("UPDATE tokens SET expires = datetime(expires, '-13 hours') WHERE name = 'brief'")
    assert server.post("/v1/pair", unused).status_code == 401
    server.new_token("makes the workers read again")
    assert server.get("/v1/me", token=token).status_code == 401


def test_secrets_are_stored_hashed_and_listed_without(server):
    secrets = [server.token, server.new_token("hashed"), server.pairing_link("hashed").partition("=")[2]]
    stored = b"".join(file.read_bytes() for file in server.home.iterdir()) + server.get("/v1/tokens").content
    assert b"hashed" in stored
    assert not [secret for secret in secrets if secret.encode() in stored]


@pytest.mark.parametrize("name", ["", " ", "x" * 65, "two\nlines", "\x1b[31m", "\ud800", "nul\0"])
def test_a_bad_name_is_refused(server, name):
    assert (
        server.post("/v1/tokens", {"name": name, "role": "checker"}).json()["error"]["code"]
        == "invalid_entry"
    )


def test_the_command_line_makes_and_revokes_tokens_in_every_worker(server, command):
    token = command("token", "create", "night shift", "--role", "checker").stdout.strip()
    link = command("token", "link", "night shift").stdout.strip()
    assert link.startswith(f"{server.url}/pair#code=")
    listed = command("token", "list").stdout
    assert (listed.count("night shift"), token in listed) == (2, False)
    with server.connections(6, token) as sessions:
        assert {session.get(f"{server.url}/v1/me").json()["role"] for session in sessions} == {"checker"}
        assert command("token", "revoke", "night shift").stdout == "Revoked 2.\n"
        assert {session.get(f"{server.url}/v1/me").status_code for session in sessions} == {401}
    assert server.post("/v1/pair", {"code": link.partition("=")[2]}).status_code == 401
    assert "No token matches" in command("token", "revoke", "night shift").stderr


def test_the_rate_limit_is_per_token_and_shared_by_the_workers():
    with serving(workers=2, env={"CLEARPOST_RATE_LIMIT": "12/minute"}) as server:
        token = server.new_token("busy")
        with server.connections(6, token) as sessions:
            replies = [session.get(f"{server.url}/v1/me") for session in sessions * 4]
        assert [reply.status_code for reply in replies] == [200] * 12 + [429] * (len(replies) - 12)
        assert replies[-1].json()["error"]["code"] == "rate_limited"
        assert 30 < int(replies[-1].headers["Retry-After"]) <= 60
        google = server.post("/v1alpha1/comments:analyze", {}, token=token)
        assert (google.json()["error"]["status"], "Retry-After" in google.headers) == (
            "RESOURCE_EXHAUSTED",
            True,
        )
        assert server.get("/v1/me").ok
        assert all(server.get("/health", token=token).ok for _ in range(20))
