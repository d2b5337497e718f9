"""The generous timeouts here tell an answer from a hang. Speed is for scripts/bench/load.py."""

import itertools
import resource
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress

import psutil
import pytest
import requests

from clearpost.server import worker
from tests.serving import serving

# No sentence repeats, since the chain reads a repeated one only once. The second text is too long to check:
# it puts the request in the batches' queue at no cost to the tests.
HEAVY = {"texts": [" ".join(f"Only an 1d10t would wire pin {n} that way." for n in range(400)), "x" * 50_000]}


@pytest.fixture(scope="module")
def single():
    """One worker, so that no other can answer in its place."""
    with serving() as server:
        yield server


def healthy(server):
    """Gives up before the server would, so a slow client's own deadline cannot make this pass."""
    return requests.get(f"{server.url}/health", timeout=worker.TRANSFER_SECONDS - 20).ok


def until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_slow_clients_starve_nobody(single):
    head = f"POST /v1/check HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {single.token}\r\n"
    beginnings = [
        *[f"{head}Content-Length: 50\r\n\r\n{{"] * (worker.THREADS + 20),
        *["", "GET /health HTTP/1.1\r\nHo"] * 20,
        *["GET /health HTTP/1.1\r\nHost: x\r\nConnection: close\r\n\r\n"] * 40,  # and never hangs up
    ]
    before = single.workers
    with ExitStack() as stack:
        for beginning in beginnings:
            stack.enter_context(socket.create_connection(("127.0.0.1", single.port))).sendall(
                beginning.encode()
            )
        assert healthy(single)
        assert single.post("/v1/check", {"texts": ["Thanks."]}).ok
    assert single.workers == before


def test_overload_is_refused_with_retry_after_and_small_requests_still_pass(single):
    before = single.workers
    with ThreadPoolExecutor(8) as pool:
        batches = [pool.submit(single.post, "/v1/check", HEAVY) for _ in range(8)]
        until(lambda: any(batch.done() for batch in batches))
        refused = next(batch for batch in batches if batch.done()).result()
        assert (refused.status_code, refused.json()["error"]["code"]) == (503, "overloaded")
        assert int(refused.headers["Retry-After"]) >= 1
        assert healthy(single)
        assert single.post("/v1/check", {"texts": ["Thanks."]}).ok
        assert not all(batch.done() for batch in batches)
    assert {batch.result().status_code for batch in batches} == {200, 503}
    assert single.post("/v1/check", HEAVY).ok
    assert single.workers == before


def test_kept_alive_clients_on_one_worker_spread_to_the_other(server):
    until(lambda: len(server.workers) == 2)
    first, second = server.workers

    def keep_checking(session):
        deadline = time.monotonic() + 30
        while not spread.is_set() and time.monotonic() < deadline:
            assert session.post(f"{server.url}/v1/check", json={"texts": ["Thanks."] * 5}).ok
            if server.holds_a_connection(second):
                spread.set()

    spread = threading.Event()
    with ExitStack() as stack, ThreadPoolExecutor(3) as pool:
        sessions = [stack.enter_context(requests.Session()) for _ in range(3)]
        until(lambda: not server.holds_a_connection(second))
        second.suspend()
        try:
            for session in sessions:
                session.headers["Authorization"] = f"Bearer {server.token}"
                session.get(f"{server.url}/health", timeout=30)
                time.sleep(0.1)
        finally:
            second.resume()
        assert [server.holds_a_connection(process) for process in (first, second)] == [True, False]
        list(pool.map(keep_checking, sessions))
    assert spread.is_set()


def test_a_killed_worker_is_replaced_and_its_counts_stay(single):
    assert single.get("/v1/me").ok
    [victim] = single.workers
    victim.kill()
    until(lambda: single.workers not in ([], [victim]))
    assert single.post("/v1/check", {"texts": ["Thanks."]}).ok
    assert 'clearpost_requests_total{route="/v1/me",status="200"} 1.0' in single.get("/metrics").text


def test_when_the_disk_takes_no_more_posts_are_checked_and_writes_name_the_cause(single):
    [process], unlimited = single.workers, resource.RLIM_INFINITY
    process.rlimit(psutil.RLIMIT_FSIZE, ((single.home / "clearpost.db").stat().st_size, unlimited))
    words = "\n".join(f"word{number}x" for number in range(2000)).encode()
    refused = single.post("/v1/watched/import", data=words)
    assert (refused.status_code, refused.json()["error"]["code"]) == (503, "storage_unavailable")
    assert "disk" in refused.json()["error"]["message"]
    assert single.post("/v1/check", {"texts": ["Thanks."]}).ok
    process.rlimit(psutil.RLIMIT_FSIZE, (unlimited, unlimited))
    assert single.post("/v1/watched/import", data=words).json()["added"] == 2000


def test_sigterm_finishes_the_requests_in_flight():
    with serving(workers=2) as server, ExitStack() as stack:
        body = b'{"texts": ["Only an 1d10t would wire it that way."]}'
        head = f"POST /v1/check HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {server.token}\r\n"
        address = ("127.0.0.1", server.port)
        idle, *clients = [stack.enter_context(socket.create_connection(address, 30)) for _ in range(17)]
        for client in clients:
            client.sendall(f"{head}Content-Length: {len(body)}\r\n\r\n".encode() + body[:9])
        server.process.terminate()

        def refuses_newcomers():
            with suppress(ConnectionError), socket.create_connection(address):
                return False
            return True

        until(refuses_newcomers)
        for client in clients:
            client.sendall(body[9:])
        for client in clients:
            with client, client.makefile("rb") as reply:
                assert reply.readline() == b"HTTP/1.1 200 OK\r\n"
        assert idle.recv(1) == b""
        assert server.process.wait(30) == 0


def test_a_kill_in_the_middle_of_writes_loses_no_acknowledged_change(tmp_path):
    acknowledged = []

    def write(writer):
        with suppress(requests.RequestException):
            for batch in itertools.count():
                words = [f"w{writer}b{batch}n{number}" for number in range(200)]
                server.post("/v1/watched/import", data="\n".join(words)).raise_for_status()
                acknowledged.append(words)

    with serving(workers=2, home=tmp_path) as server, ThreadPoolExecutor(6) as pool:
        token = server.new_token("survivor")
        pool.map(write, range(6))
        until(lambda: len(acknowledged) >= 8)
        while not (tmp_path / "clearpost.db-journal").exists():  # it exists only during a write
            assert len(acknowledged) < 200
        server.kill()
    with serving(home=tmp_path) as server:
        stored = {entry["text"] for entry in server.get("/v1/watched", token=token).json()["entries"]}
    assert stored >= set(itertools.chain(*acknowledged))
    assert len(stored) % 200 == 0
