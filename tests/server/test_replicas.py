"""Two replicas behind nginx, on PostgreSQL and Redis. Later tests stop parts of them: order matters."""

import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from types import SimpleNamespace

import pytest
import requests

from tests.server import services
from tests.serving import free_port, serving

LIMIT = 200


@pytest.fixture(scope="module")
def site():
    with ExitStack() as stack:
        database_url, database = stack.enter_context(services.postgresql())
        redis_url, redis = stack.enter_context(services.redis())
        port = free_port()
        env = {
            "CLEARPOST_DATABASE_URL": database_url,
            "CLEARPOST_REDIS_URL": redis_url,
            "CLEARPOST_RATE_LIMIT": f"{LIMIT}/hour",
            "CLEARPOST_URL": f"http://127.0.0.1:{port}",
        }
        # Both start at once on the empty database, so they race to migrate it.
        one, two = (
            stack.enter_context(serving(env=env, token="the-same-admin-token", wait=False)) for _ in "12"
        )
        one.wait_until_ready()
        two.wait_until_ready()
        url = stack.enter_context(services.nginx(port, [one.port, two.port]))
        yield SimpleNamespace(url=url, one=one, two=two, database=database, redis=redis)


def test_a_change_on_one_replica_holds_on_the_other_at_once(site):
    token = site.one.post("/v1/tokens", {"name": "ana", "role": "moderator"}).json()

    def check():
        return site.two.post("/v1/check", {"texts": ["Buy z0rblax today."]}, token=token["token"])

    assert check().json()["results"][0]["watched"] == []
    site.one.post("/v1/watched", {"text": "zorblax"})
    assert check().json()["results"][0]["watched"] == ["zorblax"]
    site.one.request("DELETE", f"/v1/tokens/{token['id']}")
    assert check().status_code == 401
    assert not (site.one.home / "clearpost.db").exists()


def test_racing_replicas_redeem_a_link_once_and_add_a_word_once(site):
    link = site.one.pairing_link("bo")
    assert link.startswith(f"{site.url}/pair#")
    with ThreadPoolExecutor(8) as pool:
        replicas = [site.one, site.two] * 4
        pairings = pool.map(
            lambda replica: replica.post("/v1/pair", {"code": link.partition("=")[2]}), replicas
        )
        assert sorted(reply.status_code for reply in pairings) == [200] + [401] * 7
        entries = pool.map(lambda replica: replica.post("/v1/allowed", {"text": "w00t"}), replicas)
        assert len({reply.json()["id"] for reply in entries}) == 1


def test_the_discovery_document_names_the_public_address(site):
    assert site.two.get("/$discovery/rest?version=v1alpha1").json()["rootUrl"] == f"{site.url}/"


def test_the_rate_limit_is_shared(site):
    token = site.one.new_token("busy")
    statuses = [replica.get("/v1/me", token=token).status_code for replica in [site.one, site.two] * 103]
    assert statuses == [200] * LIMIT + [429] * 6


def test_stopping_a_replica_under_load_fails_no_request(site):
    statuses, stopped = [], threading.Event()

    def client(token):
        with requests.Session() as session:
            session.headers["Authorization"] = f"Bearer {token}"
            for _ in range(LIMIT):
                reply = session.post(f"{site.url}/v1/check", json={"texts": ["What an 1d10t."] * 4})
                statuses.append((stopped.is_set(), reply.status_code))
                if statuses.count((True, 200)) > 20:
                    return
                time.sleep(0.05)

    with ThreadPoolExecutor(8) as pool:
        clients = [pool.submit(client, token) for token in [site.two.new_token(f"c{n}") for n in range(8)]]
        while len(statuses) < 40 and not any(client.done() for client in clients):
            time.sleep(0.01)
        assert 'route="/v1/check",status="200"' in site.one.get("/metrics").text
        site.one.process.terminate()
        assert site.one.process.wait(30) == 0
        stopped.set()
    assert [client.exception() for client in clients] == [None] * 8
    assert set(statuses) == {(False, 200), (True, 200)}


def test_without_redis_posts_are_still_checked(site):
    site.redis.terminate()
    site.redis.wait()
    assert site.two.post("/v1/check", {"texts": ["Thanks."]}).ok


def test_without_the_database_no_token_is_taken_on_trust(site):
    site.database.send_signal(signal.SIGINT)
    site.database.wait()
    time.sleep(0.2)
    reply = site.two.get("/v1/me")
    assert (reply.status_code, reply.json()["error"]["code"]) == (503, "storage_unavailable")
    assert "127.0.0.1" not in reply.text
    assert "Connection refused" in site.two.log
