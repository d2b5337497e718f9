"""Runs the real `clearpost serve` on a free loopback port, with a temporary home.

with serving() as server:
    server.post("/v1/check", {"texts": ["hello"]}).json()
"""

import os
import secrets
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil
import requests

CLEARPOST = [sys.executable, "-c", "from clearpost.cli import main; main(prog_name='clearpost')"]
# A first start may have to download and prepare the models.
START_SECONDS = 240


@dataclass
class Server:
    """A running server. `token` is the admin's."""

    port: int
    token: str
    process: subprocess.Popen[bytes]
    home: Path
    log_file: Path
    env: dict[str, str]

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}"

    @property
    def log(self) -> str:
        """Everything that the server has printed so far."""
        return self.log_file.read_text(errors="replace")

    def request(self, method: str, path: str, body: Any = None, token: str | None = None, **more: Any) -> Any:
        """One JSON request, as the admin unless `token` is given."""
        headers = {"Authorization": f"Bearer {token or self.token}", **more.pop("headers", {})}
        return requests.request(method, self.url + path, json=body, headers=headers, timeout=120, **more)

    def get(self, path: str, **more: Any) -> Any:
        return self.request("GET", path, **more)

    def post(self, path: str, body: Any = None, **more: Any) -> Any:
        return self.request("POST", path, body, **more)

    def new_token(self, name: str, role: str = "moderator") -> str:
        return self.post("/v1/tokens", {"name": name, "role": role}).json()["token"]

    def pairing_link(self, name: str, role: str = "moderator") -> str:
        """A one-use link, `http://HOST/pair#code=CODE`."""
        return self.post("/v1/links", {"name": name, "role": role}).json()["link"]

    @property
    def workers(self) -> list[psutil.Process]:
        return psutil.Process(self.process.pid).children()

    @contextmanager
    def connections(self, count: int, token: str | None = None) -> Iterator[list[requests.Session]]:
        """Kept-alive connections, at least `count`, and enough that every worker holds one."""
        sessions: list[requests.Session] = []
        with ExitStack() as stack:
            while len(sessions) < count or not all(map(self.holds_a_connection, self.workers)):
                assert len(sessions) < 100, "a worker takes no connections"
                sessions.append(stack.enter_context(requests.Session()))
                sessions[-1].headers["Authorization"] = f"Bearer {token or self.token}"
                sessions[-1].get(f"{self.url}/health", timeout=30)
            yield sessions

    def holds_a_connection(self, worker: psutil.Process) -> bool:
        return any(c.status == "ESTABLISHED" and c.laddr.port == self.port for c in worker.net_connections())

    def wait_until_ready(self) -> None:
        deadline = time.monotonic() + START_SECONDS
        while self.process.poll() is None and time.monotonic() < deadline:
            with suppress(requests.RequestException):
                if requests.get(f"{self.url}/health", timeout=2).ok:
                    return
            time.sleep(0.05)
        raise RuntimeError(f"The server did not start:\n{self.log}")

    def stop(self) -> None:
        """A graceful stop, then the end of whatever is left."""
        self.process.terminate()
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(20)
        self.kill()

    def kill(self) -> None:
        """SIGKILL for the server and its workers."""
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def serving(
    *options: str,
    workers: int = 1,
    port: int | None = None,
    home: Path | None = None,
    token: str | None = None,
    env: Mapping[str, str] | None = None,
    wait: bool = True,
    program: Sequence[str] = CLEARPOST,
) -> Iterator[Server]:
    """Start a server, and stop it at the end. To restart one, pass its `port`, `home` and `token` again."""
    with tempfile.TemporaryDirectory(prefix="clearpost-test-") as scratch:
        port, token = port or free_port(), token or secrets.token_urlsafe(24)
        home, log_file = home or Path(scratch, "home"), Path(scratch, "log")
        # The developer's own settings must not reach the server, but the prepared models are shared.
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("CLEARPOST_") or "CACHE" in k}
        settings = {**inherited, "CLEARPOST_HOME": str(home), "CLEARPOST_TOKEN": token, **(env or {})}
        with log_file.open("wb") as log:
            process = subprocess.Popen(
                [*program, "serve", "--port", str(port), "--workers", str(workers), *options],
                env=settings,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        server = Server(port, token, process, home, log_file, settings)
        try:
            if wait:
                server.wait_until_ready()
            yield server
        finally:
            server.stop()
