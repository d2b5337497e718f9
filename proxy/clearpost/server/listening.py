"""The listening socket, and what answers on it until the models are ready."""

import errno
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, HTTPServer
from typing import Any

from gunicorn import util

from clearpost.errors import SetupError
from clearpost.server.app import refusal
from clearpost.server.errors import ApiError


def listen(host: str, port: int) -> socket.socket:
    """Take the port first, so that a clash shows before a download, not after it."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=2048, dualstack_ipv6=host == "::")
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise SetupError(
                f"Port {port} is in use. Stop what uses it, or choose another with --port."
            ) from None
        raise SetupError(f"Cannot listen on {host}, port {port}: {error.strerror}.") from None


def local_address(listener: socket.socket) -> str:
    """Where a browser on this machine reaches the socket."""
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


@contextmanager
def answering_loading(listener: socket.socket) -> Iterator[None]:
    """Answer every request with 503 "loading". The thread has ended on exit, so a fork is safe."""
    server = HTTPServer(listener.getsockname()[:2], _Loading, bind_and_activate=False)
    server.socket.close()
    server.socket = listener
    thread = threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True)
    thread.start()
    try:
        yield
    finally:
        server.shutdown()
        thread.join()


class _Loading(BaseHTTPRequestHandler):
    timeout = 1

    def handle(self) -> None:
        with suppress(OSError):
            super().handle()
        util.close_graceful(self.connection, timeout=0.2, max_drain=4_000_000)

    def refuse(self) -> None:
        reply = refusal(ApiError(503, "loading", "The models are loading.", retry_after=2), self.path)
        self.send_response(reply.status_code)
        for name, value in reply.headers:
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(reply.data)

    do_GET = do_HEAD = do_POST = do_DELETE = refuse

    def log_message(self, format: str, *args: Any) -> None:
        """A request line may hold a key."""
