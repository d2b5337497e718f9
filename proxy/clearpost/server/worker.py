"""gunicorn's threaded worker, made safe to face slow and careless clients with no proxy in front."""

import os
import select
import signal
import socket
import time
from concurrent.futures import Future
from contextlib import suppress
from typing import Any

from gunicorn import util
from gunicorn.http.errors import ParseException
from gunicorn.http.message import Request
from gunicorn.workers.gthread import TConn, ThreadWorker

from clearpost.server.errors import ApiError, explain
from clearpost.server.routes import encode

# A thread is made only when all others are taken, and one that waits for a client costs little.
THREADS = 512
IDLE_CONNECTIONS = 256
SPARE_THREADS = 32

HEADER_SECONDS = 10
HEADER_SECONDS_WHEN_STOPPING = 2
TRANSFER_SECONDS = 60
LINGER_MILLISECONDS = 50
HAND_OVER_SECONDS = 0.25
# A client that is still sending when it is refused sees the refusal only if the rest is read.
DRAIN_BYTES = 64_000_000

_STOP_SIGNALS = {signal.SIGTERM, signal.SIGQUIT, signal.SIGINT}


def hold_signals_across_forks() -> None:
    """A new worker has the master's handlers at first, and would lose a signal to stop."""
    os.register_at_fork(
        before=lambda: signal.pthread_sigmask(signal.SIG_BLOCK, _STOP_SIGNALS),
        after_in_parent=lambda: signal.pthread_sigmask(signal.SIG_UNBLOCK, _STOP_SIGNALS),
    )


class Worker(ThreadWorker):
    """Gives every connection a deadline, and logs nothing that a client sent."""

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        # The connections that hold a thread, with the time at which they took it, oldest first.
        self.busy: dict[TConn, float] = {}
        self.past_headers: dict[TConn, Request] = {}
        self.next_hand_over = 0.0

    def init_signals(self) -> None:
        super().init_signals()
        signal.pthread_sigmask(signal.SIG_UNBLOCK, _STOP_SIGNALS)

    def accept(self, listener: Any) -> None:
        # The worker that has less to do wins the race. In a flood nobody waits, so refusals stay quick.
        if self.cfg.workers > 1 and self.nr_conns and len(self.busy) < 16:
            time.sleep(min(self.nr_conns + len(self.busy), 10) * 0.0002)
        super().accept(listener)

    def set_accept_enabled(self, enabled: bool) -> None:
        super().set_accept_enabled(enabled)
        if not self.alive:
            # Serve those who have connected already, and refuse later ones at once rather than at exit.
            for listener in self.sockets:
                while self.nr_conns < self.worker_connections and select.select([listener], [], [], 0)[0]:
                    super().accept(listener)
                listener.close()

    def enqueue_req(self, conn: TConn) -> None:
        if len(self.busy) >= THREADS - SPARE_THREADS:
            self._cut(next(iter(self.busy)))
        conn.data_ready = True  # the deadline below takes the place of gunicorn's wait for a first byte
        self.busy[conn] = time.monotonic()
        super().enqueue_req(conn)

    def handle(self, conn: TConn) -> bool:
        # Passing a connection to the main loop and back is a large part of a short request's cost.
        while (keep_alive := super().handle(conn)) and self._sends_again_soon(conn):
            self.past_headers.pop(conn, None)
            self.busy[conn] = time.monotonic()
        if not keep_alive:
            # gunicorn lingers in its main loop, where one client that does not hang up stalls all others.
            util.close_graceful(conn.sock, max_drain=DRAIN_BYTES)
        return keep_alive

    def handle_request(self, req: Request, conn: TConn) -> bool:
        self.past_headers[conn] = req
        # Kept-alive clients that all landed here would leave other cores idle for good. One reconnects.
        if self.cfg.workers > 1 and len(self.busy) > 1 and time.monotonic() > self.next_hand_over:
            self.next_hand_over = time.monotonic() + HAND_OVER_SECONDS
            req.force_close()
        return super().handle_request(req, conn)

    def finish_request(self, conn: TConn, fs: Future[bool]) -> None:
        del self.busy[conn]
        self.past_headers.pop(conn, None)
        if conn.sock.fileno() < 0:
            self.nr_conns -= 1
        else:
            super().finish_request(conn, fs)

    def murder_pending(self) -> None:
        """Called on every turn of the main loop."""
        now, patience = time.monotonic(), HEADER_SECONDS if self.alive else HEADER_SECONDS_WHEN_STOPPING
        for conn, since in list(self.busy.items()):
            if now - since > (TRANSFER_SECONDS if conn in self.past_headers else patience):
                self._cut(conn)

    def handle_quit(self, sig: int, frame: Any) -> None:
        # Python does not exit while a thread waits for a client.
        for conn in self.busy:
            with suppress(OSError):
                conn.sock.shutdown(socket.SHUT_RDWR)
        super().handle_quit(sig, frame)

    def handle_error(self, req: Any, client: socket.socket, addr: Any, exc: BaseException) -> None:
        """gunicorn would log the request line and headers, which hold the token."""
        if isinstance(exc, ParseException):
            error = ApiError(400, "invalid_http", f"The request is not valid HTTP: {type(exc).__name__}.")
        else:
            error = explain(exc)
        body = encode(error.body)
        head = f"HTTP/1.1 {error.status} Error\r\nConnection: close\r\nContent-Type: application/json"
        with suppress(OSError):
            util.write_nonblock(client, f"{head}\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode())

    def _sends_again_soon(self, conn: TConn) -> bool:
        return len(self.busy) < THREADS // 2 and _ready(conn, select.POLLIN, LINGER_MILLISECONDS)

    def _cut(self, conn: TConn) -> None:
        """Stop waiting for this client. If it is waiting for us instead, it still gets its reply."""
        del self.busy[conn]
        self.busy[conn] = time.monotonic()
        if request := self.past_headers.get(conn):
            request.force_close()
        with suppress(OSError, ValueError):  # its thread has closed it meanwhile
            conn.sock.shutdown(socket.SHUT_RD if _ready(conn, select.POLLOUT, 0) else socket.SHUT_RDWR)


def _ready(conn: TConn, event: int, milliseconds: int) -> bool:
    poll = select.poll()
    poll.register(conn.sock, event)
    return bool(poll.poll(milliseconds))
