"""Prometheus metrics, summed over the workers. No label holds anything that a client chose."""

import os
from functools import cache
from pathlib import Path
from typing import Any

from prometheus_client import CollectorRegistry, Counter, Histogram, generate_latest, multiprocess, values

from spe_edge import Result

SECONDS = (0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.2, 0.5, 1, 2.5, 10, 30)


class Metrics:
    """Each worker counts in a memory-mapped file of its own in `folder`. A dead worker's counts stay."""

    def __init__(self, folder: Path) -> None:
        # The library picks its mode from this variable when it is imported, which has happened already.
        os.environ["PROMETHEUS_MULTIPROC_DIR"] = str(folder)
        values.ValueClass = values.get_value_class()
        self._registry = CollectorRegistry()
        multiprocess.MultiProcessCollector(self._registry)
        unlisted: dict[str, Any] = {"namespace": "clearpost", "registry": None}
        requests = Counter("requests", "Requests answered.", ["route", "status"], **unlisted)
        seconds = Histogram("request_seconds", "Time to answer.", ["route"], buckets=SECONDS, **unlisted)
        posts = Counter("posts", "Posts checked.", ["status", "verdict"], **unlisted)
        # Looking a series up costs more than counting in it.
        self._requests = cache(requests.labels)
        self._seconds = cache(seconds.labels)
        self._posts = cache(posts.labels)

    def count_request(self, route: str, status: int, seconds: float) -> None:
        self._requests(route, status).inc()
        self._seconds(route).observe(seconds)

    def count_post(self, result: Result) -> None:
        self._posts(result.status, result.verdict or "none").inc()

    def report(self) -> bytes:
        return generate_latest(self._registry)
