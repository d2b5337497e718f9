"""Rate-limit counts that all the workers of one server share, with no service beside it."""

import fcntl
import hashlib
import mmap
import struct
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, ClassVar

from limits.storage import Storage

SLOTS = 1 << 16
PROBES = 32
_SLOT = struct.Struct("8sqd")  # the key's hash, its count, and when its window ends


class SharedCounts(Storage):
    """A hash table in shared memory, for Flask-Limiter's fixed windows. Make it before the fork."""

    STORAGE_SCHEME: ClassVar[list[str]] = ["shared"]  # type: ignore[misc]

    def __init__(self, uri: str | None = None, **options: Any) -> None:
        super().__init__(uri, **options)
        self._table = mmap.mmap(-1, SLOTS * _SLOT.size)
        self._threads = threading.Lock()
        # The kernel frees a file lock when its holder is killed. A semaphore would stay taken.
        self._processes = tempfile.TemporaryFile(dir=options.get("folder"))  # noqa: SIM115

    @property
    def base_exceptions(self) -> type[Exception]:
        return OSError

    def incr(self, key: str, expiry: int, amount: int = 1) -> int:
        with self._locked():
            offset, name, count, ends = self._find(key)
            _SLOT.pack_into(self._table, offset, name, count + amount, ends if count else ends + expiry)
        return count + amount

    def get(self, key: str) -> int:
        with self._locked():
            return self._find(key)[2]

    def get_expiry(self, key: str) -> float:
        with self._locked():
            return self._find(key)[3]

    def clear(self, key: str) -> None:
        with self._locked():
            _SLOT.pack_into(self._table, self._find(key)[0], b"", 0, 0)

    def reset(self) -> None:
        with self._locked():
            self._table[:] = bytes(len(self._table))

    def check(self) -> bool:
        return True

    def _find(self, key: str) -> tuple[int, bytes, int, float]:
        """The key's slot, hash, count and end. With no open window: the stalest slot nearby, 0 and now."""
        name, now = hashlib.blake2b(key.encode(), digest_size=8).digest(), time.time()
        first, others = int.from_bytes(name), []
        for probe in range(PROBES):
            offset = (first + probe) % SLOTS * _SLOT.size
            found, count, ends = _SLOT.unpack_from(self._table, offset)
            if found == name:
                return (offset, name, count, ends) if ends > now else (offset, name, 0, now)
            others.append((ends, probe, offset))
        return min(others)[2], name, 0, now

    @contextmanager
    def _locked(self) -> Iterator[None]:
        with self._threads:
            fcntl.lockf(self._processes, fcntl.LOCK_EX)
            try:
                yield
            finally:
                fcntl.lockf(self._processes, fcntl.LOCK_UN)
