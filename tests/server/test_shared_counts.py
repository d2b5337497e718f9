import multiprocessing
import os
import signal
import time

from clearpost.server.shared_counts import SharedCounts


def run_forked(work, processes):
    started = [multiprocessing.get_context("fork").Process(target=work) for _ in range(processes)]
    for process in started:
        process.start()
    for process in started:
        process.join()


def test_processes_lose_none_of_each_others_counts():
    counts = SharedCounts()
    run_forked(lambda: [counts.incr("ana", 60) for _ in range(3000)], 3)
    assert (counts.get("ana"), counts.get("bo")) == (9000, 0)


def test_a_process_killed_while_it_counts_blocks_nobody():
    counts = SharedCounts()

    def die_holding_the_lock():
        with counts._locked():
            os.kill(os.getpid(), signal.SIGKILL)

    run_forked(die_holding_the_lock, 1)
    assert counts.incr("ana", 60) == 1


def test_many_keys_keep_apart_and_windows_end(monkeypatch):
    counts, start = SharedCounts(), time.time()
    assert {counts.incr(f"token {number}", 60) for number in range(5000)} == {1}
    assert {counts.incr(f"token {number}", 60) for number in range(5000)} == {2}
    monkeypatch.setattr(time, "time", lambda: start + 120)
    assert (counts.incr("token 7", 60), counts.get_expiry("token 7")) == (1, start + 180)
