"""Starting the server: the port, the store, the models, then gunicorn's workers."""

import logging
import os
import shutil
import signal
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from flask import Flask
from gunicorn.app.base import BaseApplication
from gunicorn.arbiter import Arbiter

from clearpost import Chain, SetupError
from clearpost.cores import usable_cores
from clearpost.prepare import prepare
from clearpost.runtime import choose_device
from clearpost.server import memory, rates, worker
from clearpost.server.app import create_app
from clearpost.server.community import Community
from clearpost.server.errors import log
from clearpost.server.listening import answering_loading, listen, local_address
from clearpost.server.metrics import Metrics
from clearpost.server.service import Service
from clearpost.server.settings import Settings
from clearpost.server.welcome import welcome

# Each worker holds its own copy of the models in the GPU's memory.
MAX_DEFAULT_CUDA_WORKERS = 4
GRACE_SECONDS = 60


def serve(host: str, port: int, workers: int | None, device_name: str, classifier: Path | None) -> None:
    """Serve until a signal says stop."""
    logging.basicConfig(format="[%(asctime)s] [%(process)d] [%(levelname)s] %(message)s")
    # As a container's first process, Python would ignore the signal until gunicorn takes over.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    settings = Settings.from_environment()
    rates.check_settings(settings)
    listener = listen(host, port)
    with _scratch_folder() as scratch:
        with answering_loading(listener):
            device = choose_device(device_name)
            community = Community(settings.open_database(), settings.admin_token())
            app, metrics = create_app(settings, scratch), Metrics(scratch)

            def load_models() -> Flask:
                if "clearpost" not in app.extensions:
                    chain = Chain(classifier=classifier, device=device_name)
                    chain.check("Warming up, so that the first p0st is as quick as the rest.")
                    app.extensions["clearpost"] = Service(settings, chain, chain.version, community, metrics)
                return app

            # CPU workers share the models that are loaded here. A CUDA context does not survive the fork.
            if device.name == "cuda":
                prepare(device.name)
                workers = workers or min(usable_cores(), MAX_DEFAULT_CUDA_WORKERS)
            else:
                load_models()
                workers = workers or usable_cores()
        welcome(settings, community.database, local_address(listener), device, workers)
        community.database.close()
        memory.settle()
        # Python's 5 ms would add that much to each step of a short request while a batch is running.
        sys.setswitchinterval(0.001)
        worker.hold_signals_across_forks()
        _Gunicorn(load_models, bind=f"fd://{listener.detach()}", workers=workers, scratch=scratch).run()


@contextmanager
def _scratch_folder() -> Iterator[Path]:
    """In memory where there is such a place: touching a mapped file on a full disk kills the process."""
    memory = "/dev/shm"
    folder = tempfile.mkdtemp(prefix="clearpost-", dir=memory if os.access(memory, os.W_OK) else None)
    owner = os.getpid()
    try:
        yield Path(folder)
    finally:
        if os.getpid() == owner:  # an exiting worker passes here too
            shutil.rmtree(folder, ignore_errors=True)


class _Gunicorn(BaseApplication):
    def __init__(self, load_models: Callable[[], Flask], bind: str, workers: int, scratch: Path) -> None:
        self.load_models = load_models
        self.options: dict[str, Any] = {
            "bind": bind,
            "workers": workers,
            "worker_class": worker.Worker,
            "threads": worker.THREADS,
            "worker_connections": worker.THREADS + worker.IDLE_CONNECTIONS,
            "worker_tmp_dir": str(scratch),
            "keepalive": 75,  # longer than nginx's 60, so that it never sends on a connection that we close
            "timeout": 120,  # of a worker's main loop, which no request holds up; a CUDA start must fit in it
            "graceful_timeout": GRACE_SECONDS,
            "loglevel": "warning",
            "control_socket_disable": True,
        }
        super().__init__()

    def load_config(self) -> None:
        for name, value in self.options.items():
            self.cfg.set(name, value)

    def load(self) -> Flask:
        """Runs in each worker."""
        try:
            return self.load_models()
        except SetupError as error:
            log.error("%s", error)
            sys.exit(Arbiter.WORKER_BOOT_ERROR)
