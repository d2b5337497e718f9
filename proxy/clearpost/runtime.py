"""ONNX Runtime sessions, and the choice between the CPU and CUDA."""

import functools
import os
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read once, at import

import onnxruntime as ort

from clearpost.errors import SetupError

Session: TypeAlias = ort.InferenceSession

_CUDA = "CUDAExecutionProvider"
_GPU_STEP = (
    "To use a GPU, install ONNX Runtime's GPU build in place of the CPU one: "
    "pip uninstall -y onnxruntime onnxruntime-gpu && pip install 'onnxruntime-gpu[cuda,cudnn]'"
)


@dataclass(frozen=True)
class Device:
    name: str
    reason: str


def choose_device(wanted: str) -> Device:
    """Settle `auto`, `cpu` or `cuda`. Asking for a CUDA that does not work is an error, never the CPU."""
    if wanted not in ("auto", "cpu", "cuda"):
        raise ValueError(f"The device must be auto, cpu or cuda, not {wanted!r}.")
    if wanted == "cpu":
        return Device("cpu", "the CPU was asked for")
    fault = _cuda_fault()
    if fault is None:
        return Device("cuda", "ONNX Runtime's CUDA provider works")
    if wanted == "cuda":
        raise SetupError(f"CUDA cannot be used: {fault}. {_GPU_STEP}")
    return Device("cpu", fault)


def open_session(model: Path | bytes, device: str) -> Session:
    """A one-thread session: it survives a fork, and requests run in parallel across workers instead."""
    options = ort.SessionOptions()
    options.intra_op_num_threads = 1
    options.inter_op_num_threads = 1
    options.log_severity_level = 3
    options.enable_mem_pattern = False  # a plan is kept for each input shape, and posts have every length
    if device == "cpu":
        return Session(model, options, providers=["CPUExecutionProvider"])
    ort.preload_dlls()
    session = Session(model, options, providers=[_CUDA])
    if _CUDA not in session.get_providers():  # ONNX Runtime only warns
        raise SetupError(f"The CUDA provider did not load. {_GPU_STEP}")
    session.disable_fallback()
    return session


@functools.cache
def _cuda_fault() -> str | None:
    if _CUDA not in ort.get_available_providers():
        return "this build of ONNX Runtime has no CUDA provider"
    # Tried in another process, since a CUDA context does not survive the server's fork.
    trial = subprocess.run([sys.executable, "-m", __name__], capture_output=True, text=True, check=False)
    if trial.returncode == 0:
        return None
    cause = re.findall(r"with error: ([^\x1b\n]+)", trial.stderr) or trial.stderr.strip().splitlines()[-1:]
    return f"the CUDA provider failed to start ({cause[0][:300] if cause else 'it crashed'})"


if __name__ == "__main__":
    from clearpost.graph import Graph

    _graph = Graph({}, int8=False)
    open_session(_graph.finish(_graph.node("Cast", _graph.input("x", 1), to=1)).SerializeToString(), "cuda")
