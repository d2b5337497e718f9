"""Clearpost: was a post disguised, what does it really say, and how harmful is it."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from clearpost.chain import Chain
    from clearpost.errors import SetupError
    from clearpost.files import FileError
    from clearpost.files.posts import BadRow
    from clearpost.scanning import Scanned, scan
    from spe_edge import Result, WordLists

__all__ = ["BadRow", "Chain", "FileError", "Result", "Scanned", "SetupError", "WordLists", "scan"]

# Loaded on first use, so that commands which need no model start at once.
_HOMES = {
    "BadRow": "clearpost.files.posts",
    "Chain": "clearpost.chain",
    "FileError": "clearpost.files",
    "Result": "spe_edge",
    "Scanned": "clearpost.scanning",
    "SetupError": "clearpost.errors",
    "WordLists": "spe_edge",
    "scan": "clearpost.scanning",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'clearpost' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
