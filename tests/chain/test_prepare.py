import errno
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import torch
from transformers import AutoModelForMaskedLM

from clearpost import SetupError, prepare, tokens
from clearpost.runtime import open_session
from tests.serving import free_port


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("CLEARPOST_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def python(program, **env):
    return subprocess.Popen(
        [sys.executable, "-c", program], env=os.environ | env, stderr=subprocess.PIPE, text=True
    )


def test_the_float_graph_is_the_hubs_model():
    ids = [[101, 1996, 4937, 103, 2006, 1996, 13523, 1012, 102], [101, 2017, 2024, 103, 102]]
    inputs = tokens.padded(ids)
    original = AutoModelForMaskedLM.from_pretrained(
        prepare.MASKED_LM.name, revision=prepare.MASKED_LM.revision
    )
    with torch.inference_mode():
        expected = original(**{k: torch.tensor(v) for k, v in inputs.items()}).logits[:, 3].log_softmax(-1)
    session = open_session(prepare.graph_file("masked-lm", "cuda"), "cpu")
    (found,) = session.run(None, inputs | {"positions": np.array([[0, 3], [1, 3]])})
    np.testing.assert_allclose(found, expected.numpy(), atol=2e-3)


@pytest.mark.parametrize("damage", [lambda whole: whole[:1000], lambda whole: whole[:-9] + b"corrupted"])
def test_a_damaged_graph_is_made_again(cache, damage):
    path = prepare.graph_file("encoder", "cpu")
    whole = path.read_bytes()
    path.write_bytes(damage(whole))
    assert prepare.graph_file("encoder", "cpu").read_bytes() == whole


def test_a_full_disk_is_named_and_leaves_nothing_broken(cache, monkeypatch):
    def fill(path, data):
        path.write_text("half")
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with monkeypatch.context() as full:
        full.setattr(Path, "write_bytes", fill)
        with pytest.raises(SetupError, match=r"No space left on device.*CLEARPOST_CACHE"):
            prepare.graph_file("encoder", "cpu")
    assert [path.name for path in cache.iterdir() if path.suffix != ".lock"] == []


def test_two_first_starts_at_once_both_succeed(cache):
    program = "from clearpost.encoder import *; assert ForumEncoder('cpu')(['idiot'])[0]['toxicity'] > 0.5"
    starts = [python(program) for _ in range(2)]
    assert [(start.communicate()[1], start.returncode) for start in starts] == [("", 0), ("", 0)]


def test_a_failed_download_says_what_to_do_and_a_later_start_needs_no_network(chain, tmp_path):
    offline = {
        "HF_HUB_OFFLINE": "1",
        "HF_HUB_CACHE": str(tmp_path),
        "HF_ENDPOINT": f"http://127.0.0.1:{free_port()}",
    }
    program = "from clearpost import Chain; Chain(device='cpu')"
    first = python(program, CLEARPOST_CACHE=str(tmp_path / "empty"), **offline)
    assert "run `clearpost prepare` elsewhere" in first.communicate()[1]
    later = python(program, **offline)
    assert (later.communicate()[1], later.returncode) == ("", 0)
