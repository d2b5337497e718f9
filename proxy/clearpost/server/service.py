"""What the routes work with."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from flask import current_app, request

from clearpost.server.community import Community
from clearpost.server.lanes import Lanes
from clearpost.server.metrics import Metrics
from clearpost.server.settings import Settings

if TYPE_CHECKING:
    from clearpost import Chain


@dataclass(frozen=True)
class Service:
    """One server's parts. Each worker has its own copy."""

    settings: Settings
    chain: "Chain"
    models_version: str  # taken at the start, since the files may be upgraded under a running server
    community: Community
    metrics: Metrics
    lanes: Lanes = field(default_factory=Lanes)

    def revision(self, words_revision: str) -> str:
        """Differs whenever the same post could get another result."""
        return f"{self.models_version}-{words_revision}"

    def address(self) -> str:
        """Where the client of this request reaches the server."""
        return self.settings.url or request.host_url.rstrip("/")


def service() -> Service:
    return current_app.extensions["clearpost"]
