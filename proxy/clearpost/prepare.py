"""Turns the shipped and the downloaded weights into ONNX graphs in the cache, once."""

import functools
import hashlib
import os
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import platformdirs
from filelock import FileLock
from safetensors import SafetensorError
from safetensors.numpy import load_file

from clearpost.errors import SetupError

MODELS = Path(__file__).parent / "models"
_HEADS = 12  # both encoders have this many


@dataclass(frozen=True)
class HubModel:
    name: str
    revision: str
    licence: str
    megabytes: int


MASKED_LM = HubModel(
    "distilbert/distilbert-base-uncased", "12040accade4e8a0f71eabdb258fecc2e7e948be", "Apache-2.0", 268
)


def cache_folder() -> Path:
    return Path(os.environ.get("CLEARPOST_CACHE") or platformdirs.user_cache_dir("clearpost"))


def prepare(device: str) -> Path:
    """Make every graph that the device needs, and return the folder that holds them."""
    graph_file("encoder", device)
    return graph_file("masked-lm", device).parent


@functools.cache
def source_digest(name: str) -> str:
    """Changes whenever the graph would."""
    weights = (
        (MODELS / "encoder" / "weights.safetensors").read_bytes()
        if name == "encoder"
        else MASKED_LM.revision.encode()
    )
    return hashlib.sha256(weights + Path(__file__).with_name("graph.py").read_bytes()).hexdigest()[:12]


def graph_file(name: str, device: str) -> Path:
    """The graph `encoder` or `masked-lm`. One that is missing or damaged is made again."""
    path = cache_folder() / f"{name}-{source_digest(name)}-{'int8' if device == 'cpu' else 'float'}.onnx"
    if _is_whole(path):
        return path
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(path.parent / "prepare.lock"):
            if not _is_whole(path):
                _write(path, _BUILDERS[name](device == "cpu"))
    except OSError as error:
        raise SetupError(
            f"The models cannot be stored in {path.parent}: {error.strerror or error}. "
            "Make room there, or set CLEARPOST_CACHE to a folder that can be written."
        ) from error
    return path


def _is_whole(path: Path) -> bool:
    try:
        with path.open("rb") as graph:
            return hashlib.file_digest(graph, "sha256").hexdigest() == path.with_suffix(".sha256").read_text(
                "latin-1"
            )
    except OSError:
        return False


def _write(path: Path, graph: bytes) -> None:
    partial = path.with_suffix(".partial")
    try:
        partial.write_bytes(graph)
        path.with_suffix(".sha256").write_text(hashlib.sha256(graph).hexdigest())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def _encoder(int8: bool) -> bytes:
    from clearpost import graph  # onnx is slow to import, and later starts do without it

    try:
        stored = load_file(MODELS / "encoder" / "weights.safetensors")
    except SafetensorError as error:
        raise SetupError(
            f"The package's own model file is damaged ({error}). Install Clearpost again."
        ) from error
    weights = {
        name: t * stored[f"{name}.scale"][:, None] if t.dtype == np.int8 else t for name, t in stored.items()
    }
    return graph.reader(weights, _HEADS, int8).SerializeToString()


def _masked_lm(int8: bool) -> bytes:
    from huggingface_hub import hf_hub_download

    from clearpost import graph

    print(f"Preparing {MASKED_LM.name} ({MASKED_LM.megabytes} MB to download, once).", file=sys.stderr)
    download = functools.partial(
        hf_hub_download, MASKED_LM.name, "model.safetensors", revision=MASKED_LM.revision
    )
    try:
        try:
            weights = load_file(download())
        except SafetensorError:
            weights = load_file(download(force_download=True))
    except Exception as error:  # the hub client passes on the errors of several HTTP libraries
        raise SetupError(
            f"{MASKED_LM.name} could not be downloaded from huggingface.co: {error}\n"
            "Check the connection, the proxy settings and the free disk space, and start again. "
            "On a machine with no internet, run `clearpost prepare` elsewhere "
            f"and copy its cache folder to {cache_folder()}."
        ) from error
    return graph.masked_lm(weights, _HEADS, int8).SerializeToString()


_BUILDERS: dict[str, Callable[[bool], bytes]] = {"encoder": _encoder, "masked-lm": _masked_lm}
