"""Real forum software from PyPI, run on loopback."""

import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path

import requests

from tests.extension.rig import until
from tests.serving import free_port


@contextmanager
def _running(port, *arguments):
    def answers():
        assert process.poll() is None, "the forum did not start"
        with suppress(requests.ConnectionError):
            return requests.get(f"http://127.0.0.1:{port}/", timeout=30) is not None

    with subprocess.Popen([sys.executable, *map(str, arguments)]) as process:
        try:
            until(answers, 60)
            yield
        finally:
            process.kill()


@contextmanager
def machina(folder, title, *posts):
    """The address of a django-machina topic with these Markdown posts."""
    port = free_port()
    with _running(port, Path(__file__).with_name("machina_site.py"), port, folder, title, *posts):
        yield f"http://machina.localhost:{port}/forum/electronics-1/topic/topic-1/"


@contextmanager
def isso(folder, *comments):
    """The address of Isso's demo page with these comments."""
    port = free_port()
    origin = f"http://127.0.0.1:{port}"
    settings = folder / "isso.cfg"
    settings.write_text(
        f"[general]\ndbpath = {folder}/isso.db\nhost = {origin}\n"
        f"[server]\nlisten = {origin}\n[guard]\nenabled = false\n"
    )
    with _running(port, "-c", "import isso; isso.main()", "-c", settings, "run"):
        for number, text in enumerate(comments, 1):
            comment = {"text": text, "author": f"member{number}", "title": "Demo"}
            requests.post(f"{origin}/new?uri=/demo/index.html", json=comment, timeout=30).raise_for_status()
        yield f"{origin}/demo/index.html"
