"""An ordered map over forked workers, which share the parent's loaded models."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from itertools import chain, islice
from typing import Any, TypeVar

from clearpost.errors import SetupError

Item = TypeVar("Item")
Answer = TypeVar("Answer")

_AHEAD = 4  # chunks in flight for each worker: enough to hide one slow post, few enough for flat memory
# Set in each worker.
_work: Callable[[Any], Any]
_abandoned: Any


def ordered_map(
    function: Callable[[Item], Answer], items: Iterable[Item], workers: int, chunk: int = 1
) -> Iterator[Answer]:
    """`map(function, items)` on several cores. `function` is inherited, so it need not pickle."""
    rest = iter(items)
    chunks = iter(lambda: list(islice(rest, chunk)), [])
    first = list(islice(chunks, workers))
    if len(first) < 2 or "fork" not in multiprocessing.get_all_start_methods():
        yield from map(function, chain(*first, rest))
        return

    context = multiprocessing.get_context("fork")
    abandoned = context.RawValue("b", False)
    pool = ProcessPoolExecutor(len(first), context, _start, (function, abandoned))
    pending: deque[Future[list[Answer]]] = deque()
    try:
        for each in chain(first, chunks):
            pending.append(pool.submit(_run, each))
            if len(pending) > _AHEAD * workers:
                yield from pending.popleft().result()
        while pending:
            yield from pending.popleft().result()
    except BrokenProcessPool as error:
        raise SetupError("A worker was killed, perhaps for lack of memory. Try fewer --workers.") from error
    finally:
        abandoned.value = True  # after Ctrl-C, a worker finishes one item and not its whole queue
        pool.shutdown(cancel_futures=True)


def _start(function: Callable[[Any], Any], abandoned: Any) -> None:
    global _work, _abandoned
    _work, _abandoned = function, abandoned
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the whole group; the parent deals with it
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _run(items: list[Any]) -> list[Any]:
    return [_work(item) for item in items if not _abandoned.value]
