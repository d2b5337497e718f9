import dataclasses
import os
import re
import subprocess
import sys

import requests

from spe_edge import Result, Span
from tests.serving import serving

CHECKS = """
[checks]
negative_data_rejection.expected-statuses = [400, 401, 404, 405, 413]
# Some refusals depend on what a schema cannot say, such as a list's line or an unknown attribute.
positive_data_acceptance.enabled = false
"""


def test_the_description_has_every_api_route_and_the_results_own_fields(server, route_table):
    api = requests.get(f"{server.url}/openapi.json").json()
    described = {
        f"{method.upper()} {path.replace('{id}', '1')}"
        for path in api["paths"]
        for method in api["paths"][path]
    }
    assert described >= {route for route in route_table if " /v1" in route}
    for shape in (Result, Span):
        fields = [field.name for field in dataclasses.fields(shape)]
        assert list(api["components"]["schemas"][shape.__name__]["properties"]) == fields


def test_the_docs_page_needs_no_other_host(server):
    page = requests.get(f"{server.url}/docs")
    assert "/v1alpha1/comments:analyze" in page.text
    assert "default-src 'self'" in page.headers["Content-Security-Policy"]
    for address in set(re.findall(r'(?:href|src)="([^"]+)"', page.text)):
        if address.startswith("#"):
            assert f'id="{address[1:]}"' in page.text
        else:
            assert requests.get(server.url + address).ok


def test_schemathesis_finds_no_fault(tmp_path):
    """A short, seeded run. Set CLEARPOST_TEST_EXAMPLES for a longer one."""
    (tmp_path / "schemathesis.toml").write_text(CHECKS)
    with serving(env={"CLEARPOST_RATE_LIMIT": "1000000/minute"}) as server:
        options = {
            "--header": f"Authorization: Bearer {server.token}",
            "--max-examples": os.environ.get("CLEARPOST_TEST_EXAMPLES", "5"),
            "--seed": "0",
        }
        command = [sys.executable, "-m", "schemathesis.cli", "run", f"{server.url}/openapi.json"]
        run = subprocess.run(
            [*command, *sum(options.items(), ())], cwd=tmp_path, capture_output=True, text=True
        )
        assert run.returncode == 0, run.stdout + run.stderr
        assert "ERROR" not in server.log
