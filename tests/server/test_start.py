import re
import socket
import stat
import sys

import pytest
import requests

from clearpost.errors import SetupError
from clearpost.server import rates
from clearpost.server.listening import answering_loading, listen, local_address
from clearpost.server.settings import Settings
from tests.serving import serving


def failure(*options, **more):
    with serving(*options, wait=False, **more) as server:
        assert server.process.wait(60) == 1
        assert "Traceback" not in server.log
        return server.log


def test_two_first_starts_at_once_agree_on_one_private_token(tmp_path):
    home = tmp_path / "new" / "home"
    first_start = {"home": home, "env": {"CLEARPOST_TOKEN": ""}, "wait": False}
    with serving(**first_start) as one, serving(**first_start) as other:
        for server in (one, other):
            server.wait_until_ready()
            token = (home / "admin-token").read_text().strip()
            assert server.get("/v1/me", token=token).json()["role"] == "admin"
            assert token not in server.log
        code = re.search(r"/admin#code=(\S+)", one.log + other.log)[1]
        assert requests.post(f"{one.url}/v1/pair", json={"code": code}).json()["role"] == "admin"
    modes = [
        stat.S_IMODE(path.stat().st_mode) for path in (home, home / "admin-token", home / "clearpost.db")
    ]
    assert modes == [0o700, 0o600, 0o600]

    with serving(home=home, env={"CLEARPOST_TOKEN": ""}) as later:
        assert later.get("/v1/me", token=token).ok
        assert "#code=" not in later.log


def test_a_port_in_use_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"Port {port} is in use" in failure(port=port)


def test_cuda_that_does_not_work_stops_the_start():
    assert "CUDA cannot be used" in failure("--device", "cuda", env={"CUDA_VISIBLE_DEVICES": ""})


# Takes the path of a CUDA start on any machine, with the models on the CPU.
AS_IF_CUDA = """
import os
from clearpost import Chain, SetupError, cli, runtime
from clearpost.server import run

def chain(**_):
    print(f"models made in {os.getpid()}.", flush=True)
    if os.environ.get("FAIL"):
        raise SetupError("The CUDA provider did not load.")
    return Chain(device="cpu")

run.choose_device, run.prepare, run.Chain = lambda _: runtime.Device("cuda", "test"), lambda _: None, chain
cli.main()
"""


def test_cuda_models_are_made_after_the_fork_and_a_failure_there_ends_the_server():
    program = [sys.executable, "-c", AS_IF_CUDA]
    with serving(program=program) as server:
        assert re.findall(r"models made in (\d+)", server.log) == [str(server.workers[0].pid)]
        assert server.post("/v1/check", {"texts": ["Thanks."]}).ok
    with serving(program=program, env={"FAIL": "1"}, wait=False) as server:
        assert server.process.wait(60) != 0
        assert "The CUDA provider did not load." in server.log


def test_while_the_models_load_every_request_is_told_so():
    with listen("127.0.0.1", 0) as listener, answering_loading(listener):
        url = local_address(listener)
        for reply in (requests.get(f"{url}/health"), requests.post(f"{url}/v1/check", json={"texts": ["a"]})):
            assert (reply.status_code, reply.json()["error"]["code"]) == (503, "loading")
            assert reply.headers["Retry-After"] == "2"
        assert requests.post(f"{url}/v1alpha1/comments:analyze").json()["error"]["status"] == "UNAVAILABLE"


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("RATE_LIMIT", "lots"),
        ("RATE_LIMIT", "0/minute"),
        ("URL", "clearpost.example.org"),
        ("URL", "https://example.org/clearpost"),
        ("TOKEN", "pässword"),
        ("DATABASE_URL", "mysql://me:hunter2@localhost/clearpost"),
        ("DATABASE_URL", "hunter2"),
        ("REDIS_URL", "hunter2"),
        ("REDIS_URL", "memory://"),
    ],
)
def test_a_bad_setting_is_named_and_its_secret_is_not(monkeypatch, tmp_path, name, value):
    monkeypatch.setenv("CLEARPOST_HOME", str(tmp_path))
    monkeypatch.setenv(f"CLEARPOST_{name}", value)
    with pytest.raises(SetupError, match=f"CLEARPOST_{name}") as raised:
        settings = Settings.from_environment()
        rates.check_settings(settings)
        settings.admin_token()
        settings.open_database()
    assert "hunter2" not in str(raised.value)
