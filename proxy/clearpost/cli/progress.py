"""What the long commands share: a progress bar, and a tidy end when they are told to stop."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from tqdm import tqdm

from clearpost.files.posts import BadRow
from clearpost.files.visible import visible

SOME_ROWS_SKIPPED = 3  # the exit status: 1 is a failure and 2 a usage error


@contextmanager
def progress_bar(total: int | None, unit: str) -> Iterator[tqdm]:
    """Drawn on a terminal only. SIGTERM unwinds like Ctrl-C, so that no draft of a report stays behind."""
    tqdm.monitor_interval = 0  # its thread could hold a lock at the fork
    previous = signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(128 + number))
    try:
        with tqdm(total=total, unit=f" {unit}", disable=None, leave=False, miniters=1, smoothing=0.05) as bar:
            yield bar
    finally:
        signal.signal(signal.SIGTERM, previous)


def report_bad_row(row: BadRow) -> None:
    tqdm.write(f"line {row.line} was skipped: {visible(row.error)}.", file=sys.stderr)
