"""Writing a report whole or not at all."""

import os
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from clearpost.files import FileError


@contextmanager
def whole_file(path: Path, inputs: Iterable[Path | None], encoding: str = "utf-8") -> Iterator[TextIO]:
    """A file that takes the place of `path` only if the block ends well, and never that of an input."""
    if path.exists() and any(each and each.exists() and path.samefile(each) for each in inputs):
        raise FileError(f"{path} is an input of this command. Give the report another name.")
    if path.exists() and not path.is_file():
        raise FileError(f"{path} is not a regular file. Give the report another name.")
    target = path.resolve()
    draft = target.with_name(f".clearpost-{secrets.token_hex(4)}.part")
    try:
        # A post from JSON may hold half a surrogate pair, which no encoding can write.
        file = draft.open("x", encoding=encoding, errors="backslashreplace", newline="")
    except OSError as error:
        raise FileError(f"{path} cannot be written: {error.strerror}.") from None
    try:
        with file:
            if target.exists():
                shutil.copymode(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
