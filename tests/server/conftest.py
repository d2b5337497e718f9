import re
import subprocess

import pytest

from clearpost.server.app import create_app
from clearpost.server.settings import Settings
from tests.serving import CLEARPOST, serving


@pytest.fixture(scope="session")
def server():
    """Two workers, since most faults of a server lie between them. Tests leave it running."""
    with serving("--device", "cpu", workers=2, env={"CLEARPOST_RATE_LIMIT": "1000000/minute"}) as running:
        yield running


@pytest.fixture
def lists(server):
    """The server, whose word lists are emptied afterwards."""
    yield server
    for kind in ("watched", "allowed"):
        if server.get(f"/v1/{kind}").json()["entries"]:
            server.post(f"/v1/{kind}/import?replace=true", data=b"last")
            server.request("DELETE", f"/v1/{kind}/{server.get(f'/v1/{kind}').json()['entries'][0]['id']}")


@pytest.fixture
def command(server):
    """Runs `clearpost` with the server's settings."""

    def run(*arguments):
        return subprocess.run(
            [*CLEARPOST, *map(str, arguments)], env=server.env, capture_output=True, text=True
        )

    return run


@pytest.fixture(scope="session")
def route_table(tmp_path_factory):
    """Every route of the application, as "METHOD /path", with 1 for each variable."""
    folder = tmp_path_factory.mktemp("routes")
    rules = create_app(Settings(home=folder), folder).url_map.iter_rules()
    return [f"{method} {re.sub('<.+?>', '1', r.rule)}" for r in rules for method in r.methods - {"HEAD"}]
