"""Who gets the models next, and who is told to come back later."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from clearpost.server.errors import ApiError

# An empty post still costs a pass through the model.
POST_WEIGHT = 100
MAX_WAIT_SECONDS = 30


class Lane:
    """Runs one request at a time, since taking turns within a core only slows them all."""

    def __init__(self, heaviest: float, places: int, retry_after: int) -> None:
        self.heaviest, self.places, self.retry_after = heaviest, places, retry_after
        self.running = threading.Lock()
        self.admitted: set[int] = set()


class Lanes:
    """Requests queue by size, so that a forum's single post never waits for someone's batch."""

    def __init__(self) -> None:
        self._lanes = (Lane(2_000, 64, 1), Lane(50_000, 16, 2), Lane(float("inf"), 4, 10))
        self._admitting = threading.Lock()

    @contextmanager
    def turn(self, texts: list[str]) -> Iterator[None]:
        """Wait for the models, or raise at once if the queue is full."""
        weight = sum(map(len, texts)) + POST_WEIGHT * len(texts)
        lane = next(lane for lane in self._lanes if weight <= lane.heaviest)
        thread = threading.get_ident()
        with self._admitting:
            if len(lane.admitted) < lane.places:
                lane.admitted.add(thread)
        try:
            if thread not in lane.admitted or not lane.running.acquire(timeout=MAX_WAIT_SECONDS):
                raise ApiError(503, "overloaded", "The server is busy. Try again shortly.", lane.retry_after)
            try:
                yield
            finally:
                lane.running.release()
        finally:
            lane.admitted.discard(thread)
