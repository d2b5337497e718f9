"""Every failure as JSON that names its cause, and a log that holds no post and no token."""

import logging
import math
import traceback
from dataclasses import dataclass

from werkzeug.exceptions import HTTPException

from clearpost.files import FileError
from clearpost.store import EntryError, StoreError

log = logging.getLogger("clearpost.server")


@dataclass(frozen=True, slots=True)
class Fault:
    """`code` is for programs, `message` for people."""

    code: str
    message: str


@dataclass(frozen=True, slots=True)
class ErrorReply:
    """The body of every reply that is not a success."""

    error: Fault


class ApiError(Exception):
    """A refusal, ready to send."""

    def __init__(self, status: int, code: str, message: str, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.status, self.code, self.message = status, code, message
        self.headers = {"WWW-Authenticate": 'Bearer realm="clearpost"'} if status == 401 else {}
        if retry_after is not None:
            self.headers["Retry-After"] = str(max(1, math.ceil(retry_after)))

    @property
    def body(self) -> ErrorReply:
        return ErrorReply(Fault(self.code, self.message))


def explain(error: BaseException) -> ApiError:
    """What to tell the client about any exception."""
    match error:
        case ApiError():
            return error
        case EntryError():
            return ApiError(400, "invalid_entry", str(error))
        case FileError():
            return ApiError(400, "invalid_file", str(error))
        case StoreError():
            log.error("%s", error)
            return ApiError(503, "storage_unavailable", error.cause, retry_after=5)
        case HTTPException(code=int(status)):
            refusal = ApiError(status, error.name.lower().replace(" ", "_"), error.description or error.name)
            refusal.headers |= {name: value for name, value in error.get_headers() if name == "Allow"}
            return refusal
    # An exception's own message may quote the post, so only its type and place are logged.
    log.error("%s at\n%s", type(error).__name__, "".join(traceback.format_tb(error.__traceback__)).rstrip())
    return ApiError(500, "internal_error", "The server failed. Its log says where.")
