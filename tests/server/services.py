"""Debian's PostgreSQL, Redis and nginx, each started on loopback for the length of a `with`."""

import os
import re
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

from tests.serving import free_port

DOCS = Path(__file__).parents[2] / "docs"


def program(name):
    folders = [os.environ["PATH"], "/usr/sbin", *map(str, Path("/usr/lib/postgresql").glob("*/bin"))]
    found = shutil.which(name, path=os.pathsep.join(folders))
    assert found, f"{name} is not installed: see .ci/run"
    return found


@contextmanager
def running(command, ready, stop=signal.SIGTERM, **options):
    with (
        tempfile.TemporaryFile() as log,
        subprocess.Popen(command, stdout=log, stderr=log, **options) as process,
    ):
        try:
            deadline = time.monotonic() + 30
            while not ready():
                log.seek(0)
                assert process.poll() is None and time.monotonic() < deadline, log.read().decode()
                time.sleep(0.05)
            yield process
        finally:
            process.send_signal(stop)


def listens(port):
    with suppress(ConnectionError), socket.create_connection(("127.0.0.1", port)):
        return True
    return False


@contextmanager
def postgresql():
    """Yields the URL and the process. PostgreSQL refuses to run as root."""
    with tempfile.TemporaryDirectory() as folder:
        options, port = {"cwd": folder, "user": "postgres" if os.geteuid() == 0 else None}, str(free_port())
        if options["user"]:
            shutil.chown(folder, options["user"])
        initdb = [
            program("initdb"),
            "-D",
            folder,
            "-U",
            "clearpost",
            "-A",
            "trust",
            "-E",
            "UTF8",
            "--no-sync",
        ]
        subprocess.run(initdb, check=True, capture_output=True, **options)

        def ready():
            return (
                subprocess.run([program("pg_isready"), "-q", "-h", "127.0.0.1", "-p", port]).returncode == 0
            )

        command = [program("postgres"), "-D", folder, "-h", "127.0.0.1", "-p", port, "-k", ""]
        with running(command, ready, stop=signal.SIGINT, **options) as process:
            yield f"postgresql://clearpost@127.0.0.1:{port}/postgres", process


@contextmanager
def redis():
    port = free_port()
    command = [program("redis-server"), "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    with running(command, lambda: listens(port), cwd=tempfile.gettempdir()) as process:
        yield f"redis://127.0.0.1:{port}", process


@contextmanager
def nginx(port, replica_ports):
    """Runs the configuration that docs/replicas.md gives, with only its addresses changed."""
    site = re.search(r"```nginx\n(.+?)```", (DOCS / "replicas.md").read_text(), re.DOTALL)[1]
    upstreams = iter(replica_ports)
    site, replaced = re.subn(r"server \S+:8642", lambda _: f"server 127.0.0.1:{next(upstreams)}", site)
    assert replaced == len(replica_ports) and "listen 80;" in site
    site = site.replace("listen 80;", f"listen 127.0.0.1:{port};")
    with tempfile.TemporaryDirectory() as folder:
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        paths = "".join(f"{kind}_temp_path {folder}/{kind};" for kind in kinds)
        Path(folder).chmod(0o755)
        Path(folder, "nginx.conf").write_text(
            f"daemon off; pid {folder}/pid; events {{}} http {{{paths}{site}}}"
        )
        with running([program("nginx"), "-e", "stderr", "-c", f"{folder}/nginx.conf"], lambda: listens(port)):
            yield f"http://127.0.0.1:{port}"
