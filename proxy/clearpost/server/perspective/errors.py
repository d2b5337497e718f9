"""Refusals in the shape that Perspective's clients read."""

from dataclasses import dataclass
from typing import Any

from clearpost.server.errors import ApiError
from clearpost.server.perspective import VERSION

_STATUSES = {
    401: "UNAUTHENTICATED",
    403: "PERMISSION_DENIED",
    404: "NOT_FOUND",
    429: "RESOURCE_EXHAUSTED",
    500: "INTERNAL",
    503: "UNAVAILABLE",
}


@dataclass(frozen=True, slots=True)
class GoogleFault:
    """`code` is the HTTP status. For a 400, `details[0].errorType` names the cause."""

    code: int
    message: str
    status: str
    details: list[dict[str, Any]]


@dataclass(frozen=True, slots=True)
class GoogleErrorReply:
    """The body of every reply of the Perspective API that is not a success."""

    error: GoogleFault


class PerspectiveError(ApiError):
    """One of Perspective's own error types."""

    def __init__(self, error_type: str, message: str, **details: Any) -> None:
        super().__init__(400, error_type, message)
        self.details = details


def language_error(attribute: str, languages: list[str]) -> PerspectiveError:
    return PerspectiveError(
        "LANGUAGE_NOT_SUPPORTED_BY_ATTRIBUTE",
        f"Attribute {attribute} does not support request languages: {', '.join(languages)}",
        languageNotSupportedByAttributeError={"detectedLanguages": languages, "attribute": attribute},
    )


def as_google(error: ApiError) -> GoogleErrorReply:
    """Google answers 400 to a request that is too large as well."""
    status = 400 if error.status == 413 else error.status
    cause = {"errorType": "COMMENT_TOO_LONG" if error.status == 413 else "INVALID_REQUEST"}
    if isinstance(error, PerspectiveError):
        cause = {"errorType": error.code, **error.details}
    kind = f"type.googleapis.com/google.commentanalyzer.{VERSION}.Error"
    details = [{"@type": kind, **cause}] if status == 400 else []
    name = _STATUSES.get(status, "INVALID_ARGUMENT")
    return GoogleErrorReply(GoogleFault(status, error.message, name, details))
