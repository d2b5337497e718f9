import http.client
import json

import pytest
import requests
from prometheus_client.parser import text_string_to_metric_families

DISGUISED = "Only an 1d10t would wire it that way."


def test_results_are_the_chains_own_in_order(server, chain):
    texts = [DISGUISED, "Thanks, that fixed it.", "", "Спасибо, теперь всё работает как надо.", "x " * 10_001]
    reply = server.post("/v1/check", {"texts": texts}).json()
    assert reply["results"] == [chain.check(text).to_dict() for text in texts]
    assert reply["results"][0]["recovered"] == "Only an idiot would wire it that way."
    assert [result["status"] for result in reply["results"][2:]] == [
        "checked",
        "unsupported_language",
        "too_long",
    ]
    assert reply["revision"] == server.get("/v1/me").json()["revision"]


@pytest.mark.parametrize("text", ["half \ud83d a pair", "a [MASK] and </s> here", "nul\0byte", "\U0001f600"])
def test_awkward_text_comes_back_as_sent(server, text):
    assert server.post("/v1/check", {"texts": [text]}).json()["results"][0]["recovered"] == text


@pytest.mark.parametrize(
    ("body", "status", "code", "cause"),
    [
        (b"", 400, "invalid_json", "line 1"),
        (b'{"texts": ["a"', 400, "invalid_json", "column"),
        (b'{"texts": ["\xff"]}', 400, "invalid_json", "UTF-8"),
        (b"[" * 100_000, 400, "invalid_json", "nested"),
        (b'{"texts": [' + b"9" * 5000 + b"]}", 400, "invalid_json", "digits"),
        (b'["a"]', 400, "invalid_request", "object"),
        (b'{"text": "a"}', 400, "invalid_request", "texts"),
        (b'{"texts": "a"}', 400, "invalid_request", "list"),
        (b'{"texts": ["a", 5]}', 400, "invalid_request", "texts.1"),
        (b'{"texts": [null]}', 400, "invalid_request", "string"),
        (json.dumps({"texts": ["a"] * 101}).encode(), 413, "too_large", "100"),
        (json.dumps({"texts": ["a" * 200_000, "b"]}).encode(), 413, "too_large", "200,000"),
        (b" " * 3_000_001, 413, "too_large", "bytes"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_request_names_its_cause(server, body, status, code, cause):
    reply = server.post("/v1/check", data=body)
    assert (reply.status_code, reply.json()["error"]["code"]) == (status, code)
    assert cause in reply.json()["error"]["message"]


def test_the_longest_request_within_the_limits_fits(server):
    reply = server.post("/v1/check", {"texts": ["\U0001f600" * 200_000]})
    assert reply.json()["results"][0]["status"] == "too_long"


def test_chunked_bodies_are_read_and_limited(server):
    assert (
        server.post("/v1/check", data=iter([b'{"texts":', b'["hi"]}'])).json()["results"][0]["recovered"]
        == "hi"
    )
    assert server.post("/v1/check", data=iter([b" " * 1_000_000] * 4)).status_code == 413


def test_a_client_that_sends_everything_before_reading_sees_the_413(server):
    connection = http.client.HTTPConnection("127.0.0.1", server.port)
    connection.request("POST", "/v1/check", b" " * 20_000_000, {"Authorization": f"Bearer {server.token}"})
    assert connection.getresponse().status == 413
    connection.close()


def test_wrong_paths_and_methods_get_json(server):
    assert server.get("/v1/nothing").json()["error"]["code"] == "not_found"
    reply = server.get("/v1/check")
    assert (reply.json()["error"]["code"], reply.headers["Allow"]) == ("method_not_allowed", "POST")


def test_health_names_the_device_and_so_does_the_start(server):
    health = requests.get(f"{server.url}/health").json()
    assert health["status"] == "ok"
    assert f"Device: {health['device']} ({health['device_reason']})" in server.log


def test_metrics_add_up_over_the_workers(server):
    def counts():
        families = text_string_to_metric_families(server.get("/metrics").text)
        found = {(s.name, *sorted(s.labels.values())): s.value for family in families for s in family.samples}
        wanted = [
            ("clearpost_requests_total", "/v1/check", "200"),
            ("clearpost_request_seconds_count", "/v1/check"),
            ("clearpost_posts_total", "checked", "disguised"),
        ]
        return [found.get(series, 0) for series in wanted]

    before = counts()
    with server.connections(8) as sessions:
        for session in sessions * 3:
            session.post(f"{server.url}/v1/check", json={"texts": [DISGUISED, DISGUISED]})
    sent = len(sessions) * 3
    assert [after - earlier for after, earlier in zip(counts(), before, strict=True)] == [
        sent,
        sent,
        2 * sent,
    ]
