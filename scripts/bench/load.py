"""Load on a real server that this command starts on loopback. Every run is bounded in time."""

import argparse
import http.client
import itertools
import json
import os
import random
import statistics
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass, field

import psutil

from scripts import data
from scripts.bench.sets import Sets
from tests.serving import Server, serving

ORDINARY = ("Reddit posts", "Reddit comments", "IRC", "Stack Overflow")

Call = tuple[str, str, bytes | None]


@dataclass
class Tally:
    """Status 0 is a request that got no reply."""

    statuses: Counter[int] = field(default_factory=Counter)
    seconds: list[float] = field(default_factory=list)

    def milliseconds(self, percent: int) -> float:
        return 1000 * statistics.quantiles(self.seconds, n=100, method="inclusive")[percent - 1]

    def __str__(self) -> str:
        times = f"median {self.milliseconds(50):.1f} ms, 99% within {self.milliseconds(99):.1f} ms"
        return f"{len(self.seconds):,} requests, {times}, statuses {dict(sorted(self.statuses.items()))}"


@dataclass(frozen=True)
class Posts:
    ordinary: list[str]
    disguised: list[str]


def check(texts: list[str]) -> Call:
    return "POST", "/v1/check", json.dumps({"texts": texts}).encode()


def analyze(text: str, **more: bool) -> Call:
    """As Coral sends it."""
    body = {"comment": {"text": text}, "requestedAttributes": {"TOXICITY": {}}, "languages": ["en"], **more}
    return "POST", "/v1alpha1/comments:analyze", json.dumps(body).encode()


def mixed_calls(posts: Posts, seed: int) -> list[Call]:
    """Single posts, pages of posts, Perspective calls, long posts, list edits and bad requests."""
    draw = random.Random(seed)
    kinds: dict[Callable[[], Call], int] = {
        lambda: check([draw.choice(posts.ordinary)]): 40,
        lambda: check([draw.choice(posts.disguised)]): 15,
        lambda: check(draw.sample(posts.ordinary, 18) + draw.sample(posts.disguised, 2)): 5,
        lambda: check([" ".join(draw.sample(posts.ordinary + posts.disguised, 200))[:20_000]]): 1,
        lambda: analyze(draw.choice(posts.ordinary)): 20,
        lambda: analyze(draw.choice(posts.disguised), spanAnnotations=True): 5,
        lambda: ("POST", "/v1/watched", json.dumps({"text": f"zorb{draw.randrange(50)}*"}).encode()): 1,
        lambda: ("POST", "/v1/check", b'{"texts": [1,'): 3,
        lambda: ("GET", draw.choice(["/health", "/v1/me", "/metrics", "/"]), None): 10,
    }
    return [make() for make in draw.choices(list(kinds), list(kinds.values()), k=20_000)]


def send(server: Server, calls: list[Call], clients: int, seconds: float) -> Tally:
    """Each client keeps one connection, and sends its next request as soon as it has an answer."""
    tally, deadline, queue = Tally(), time.monotonic() + seconds, itertools.cycle(calls)
    headers = {"Authorization": f"Bearer {server.token}", "Content-Type": "application/json"}

    def client(_: int) -> Counter[int]:
        statuses: Counter[int] = Counter()
        with closing(http.client.HTTPConnection("127.0.0.1", server.port, timeout=120)) as connection:
            while time.monotonic() < deadline:
                started = time.perf_counter()
                try:
                    connection.request(*next(queue), headers)
                    reply = connection.getresponse()
                    reply.read()
                    statuses[reply.status] += 1
                except (OSError, http.client.HTTPException):
                    statuses[0] += 1
                    connection.close()
                tally.seconds.append(time.perf_counter() - started)
        return statuses

    with ThreadPoolExecutor(clients) as pool:
        tally.statuses = sum(pool.map(client, range(clients)), Counter())
    return tally


def megabytes(server: Server) -> float:
    """Proportional set size of the master and its workers."""
    processes = [psutil.Process(server.process.pid), *server.workers]
    return sum(process.memory_full_info().pss for process in processes) / 1e6


@contextmanager
def started(workers: int) -> Iterator[Server]:
    with serving(workers=workers, env={"CLEARPOST_RATE_LIMIT": "100000000/minute"}) as server:
        with server.connections(1):  # waits for every worker
            pass
        yield server


def soak(posts: Posts, options: argparse.Namespace) -> None:
    """Mixed load from 8 clients on two workers: failures, and memory over time."""
    seconds, calls, statuses = options.seconds or 600, mixed_calls(posts, options.seed), Counter[int]()
    with started(2) as server:
        workers = server.workers
        print(f"   0 s  {megabytes(server):4.0f} MB")
        for tenth in range(10):
            tally = send(server, calls[tenth * 2000 :] + calls[: tenth * 2000], 8, seconds / 10)
            statuses += tally.statuses
            print(f"{seconds * (tenth + 1) / 10:4.0f} s  {megabytes(server):4.0f} MB  {tally}", flush=True)
        failures = sum(count for status, count in statuses.items() if status >= 500)
        lost = len(set(workers) - set(server.workers))
    print(f"{statuses.total():,} requests: {failures} 5xx, {statuses[0]} unanswered, {lost} workers lost")


def perspective(posts: Posts, options: argparse.Namespace) -> None:
    """Coral's calls on ordinary posts, from 8 clients on two workers."""
    with started(2) as server:
        print(send(server, [analyze(text) for text in posts.ordinary], 8, options.seconds or 30))


def workers(posts: Posts, options: argparse.Namespace) -> None:
    """Two workers on two cores against one on one. The 8 clients share the machine with both."""
    seconds, cores = options.seconds or 15, sorted(os.sched_getaffinity(0))
    for batch in (1, 10):
        starts = range(0, len(posts.ordinary) - batch, batch)
        calls, rates = [check(posts.ordinary[start : start + batch]) for start in starts], []
        for count in (1, 2):
            with started(count) as server:
                for worker in server.workers:
                    for thread in worker.threads():
                        os.sched_setaffinity(thread.id, cores[:count])
                began = time.monotonic()
                answered = send(server, calls, 8, seconds).statuses[200]
                rates.append(batch * answered / (time.monotonic() - began))
        print(
            f"{batch:2} a request: {rates[0]:.0f} and {rates[1]:.0f} posts/s, {rates[1] / rates[0]:.2f} times"
        )


def memory(posts: Posts, options: argparse.Namespace) -> None:
    """Time to start, and the memory of the whole server with two workers, idle and after mixed load."""
    began = time.monotonic()
    with started(2) as server:
        print(f"ready after {time.monotonic() - began:.1f} s, {megabytes(server):.0f} MB")
        tally = send(server, mixed_calls(posts, options.seed), 8, options.seconds or 30)
        print(f"after {len(tally.seconds):,} mixed requests, {megabytes(server):.0f} MB")


def overhead(posts: Posts, options: argparse.Namespace) -> None:
    """What HTTP adds to an ordinary post, and what 10,000 watched words add."""
    from clearpost import Chain

    chain, seconds = Chain(), options.seconds or 20
    words = sorted({word for text in posts.ordinary for word in text.lower().split() if word.isalpha()})
    draw = random.Random(options.seed)
    watched = {f"{draw.choice(words)[:5]}{draw.choice(words)[-5:]}" for _ in range(30_000)} - set(words)
    entries = [word + "*" * (draw.random() < 0.1) for word in draw.sample(sorted(watched), 10_000)]
    with started(1) as plain, started(1) as listed:
        listed.post("/v1/watched/import", data="\n".join(["word", *entries]).encode()).raise_for_status()
        ways = {"in process": chain.check, "over HTTP": caller(plain), "with 10,000 words": caller(listed)}
        spent, deadline, count = dict.fromkeys(ways, 0.0), time.monotonic() + seconds, 0
        for way in ways.values():
            way("The first call compiles the word lists.")
        # Turn about, so that a slow spell of the machine falls on all three.
        while time.monotonic() < deadline and (texts := posts.ordinary[count : count + 50]):
            count += len(texts)
            for name, way in ways.items():
                began = time.perf_counter()
                for text in texts:
                    way(text)
                spent[name] += time.perf_counter() - began
    for name, total in spent.items():
        print(f"{name:18} {1000 * total / count:.2f} ms a post, over {count:,} posts")


def caller(server: Server) -> Callable[[str], object]:
    connection = http.client.HTTPConnection("127.0.0.1", server.port)

    def call(text: str) -> object:
        connection.request(*check([text]), {"Authorization": f"Bearer {server.token}"})
        return json.load(connection.getresponse())["results"]

    return call


def main() -> None:
    runs = {run.__name__: run for run in (soak, perspective, workers, memory, overhead)}
    parser = data.parser(__doc__)
    parser.add_argument("run", choices=runs, help=" ".join(f"{n}: {r.__doc__}" for n, r in runs.items()))
    parser.add_argument("--seconds", type=float, help="how long to send requests (soak: 600)")
    options = parser.parse_args()
    ordinary = Sets(options.data, tuning=False, size=2000, seed=options.seed).ordinary()
    disguised = [row["perturbed"] for row in data.rows(options.data, "forum/noisyhate/test")]
    mixed = [text for name in ORDINARY for text in ordinary[name]]
    random.Random(options.seed).shuffle(mixed)
    runs[options.run](Posts(mixed, disguised), options)


if __name__ == "__main__":
    main()
