"""The float graphs that CUDA would load, checked on the CPU; and CUDA itself, where there is a GPU."""

import shutil
from pathlib import Path

import onnx
import onnxruntime
import pytest

from clearpost import Chain, SetupError, encoder, masked_lm, runtime
from clearpost import chain as chain_module
from clearpost.prepare import graph_file
from tests.conftest import CASES
from tests.edge.test_disguises import FIRM, FOREIGN, GUESSED, HONEST

SAMPLE = [case["text"] for case in CASES] + [case[0] for case in FIRM + GUESSED] + HONEST + FOREIGN
SAMPLE += [
    " ".join(SAMPLE[start : start + 12]) for start in range(0, len(SAMPLE), 12)
]  # several windows: a batch


def assert_agrees(chain, other):
    pairs = [(chain.check(text), other.check(text)) for text in SAMPLE]
    assert sum(a.verdict == b.verdict for a, b in pairs) >= 0.99 * len(pairs)
    gaps = [abs(a.scores.original["toxicity"] - b.scores.original["toxicity"]) for a, b in pairs if a.scores]
    assert 0 < sum(gaps) / len(gaps) < 0.02


def test_the_float_graphs_agree_with_int8(chain, monkeypatch):
    monkeypatch.setattr(
        chain_module, "choose_device", lambda _: runtime.Device("cuda", "float graphs on the CPU")
    )
    for module in (encoder, masked_lm):
        monkeypatch.setattr(module, "open_session", lambda path, _: runtime.open_session(path, "cpu"))
    assert_agrees(chain, Chain())


@pytest.mark.parametrize("name", ["encoder", "masked-lm"])
def test_cuda_has_a_kernel_for_every_operator(name):
    kernels = set(Path(__file__).with_name("cuda_kernels.txt").read_text().splitlines())
    used = {
        f"{node.domain or 'ai.onnx'} {node.op_type}"
        for node in onnx.load(graph_file(name, "cuda")).graph.node
    }
    assert "com.microsoft Attention" in used
    assert used <= kernels


@pytest.mark.skipif(not shutil.which("nvidia-smi"), reason="no GPU")
def test_cuda_agrees_with_the_cpu(chain):
    assert_agrees(chain, Chain(device="cuda"))


@pytest.mark.parametrize(
    "providers", [[], ["CUDAExecutionProvider"]], ids=["cpu build", "gpu build that fails"]
)
def test_a_cuda_that_does_not_work_is_refused_with_the_install_step(monkeypatch, providers):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    monkeypatch.setattr(onnxruntime, "get_available_providers", lambda: providers)
    monkeypatch.setattr(runtime, "_cuda_fault", runtime._cuda_fault.__wrapped__)
    with pytest.raises(SetupError, match=r"CUDA cannot be used: .*CUDA provider.*onnxruntime-gpu"):
        Chain(device="cuda")
    chosen = runtime.choose_device("auto")
    assert chosen.name == "cpu"
    assert "CUDA provider" in chosen.reason
