"""The settings that come from the environment, and the files in the server's home."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit

import platformdirs
import sqlalchemy as sa
from filelock import FileLock

from clearpost.errors import SetupError
from clearpost.server import DEFAULT_PORT
from clearpost.store.database import Database
from clearpost.store.tokens import new_secret

# The name under which the admin's own token, and the command line, sign their changes.
ADMIN = "admin"


def _setting(name: str) -> str | None:
    # Compose passes a variable that was not set as an empty one.
    return os.environ.get(f"CLEARPOST_{name}", "").strip() or None


@dataclass(frozen=True)
class Settings:
    """See docs/settings.md."""

    home: Path
    rate_limit: str = "6000/minute"
    url: str | None = None
    token: str | None = field(default=None, repr=False)
    database_url: str | None = field(default=None, repr=False)
    redis_url: str | None = field(default=None, repr=False)

    @classmethod
    def from_environment(cls) -> "Settings":
        return cls(
            home=Path(_setting("HOME") or platformdirs.user_data_dir("clearpost")).expanduser().absolute(),
            rate_limit=_setting("RATE_LIMIT") or cls.rate_limit,
            url=_origin(url) if (url := _setting("URL")) else None,
            token=_setting("TOKEN"),
            database_url=_setting("DATABASE_URL"),
            redis_url=_setting("REDIS_URL"),
        )

    @property
    def token_file(self) -> Path:
        return self.home / "admin-token"

    def open_database(self) -> Database:
        if self.database_url:
            return Database(self.database_url)
        file = self._made_home() / "clearpost.db"
        os.close(os.open(file, os.O_CREAT | os.O_RDONLY, 0o600))
        return Database(sa.URL.create("sqlite", database=str(file)))

    def admin_token(self) -> str:
        """CLEARPOST_TOKEN, or else the token in its file, which the first start writes."""
        if self.token:
            if not (self.token.isascii() and self.token.isprintable()):
                raise SetupError("CLEARPOST_TOKEN must be printable ASCII, to fit in an HTTP header.")
            return self.token
        with FileLock(self._made_home() / "admin-token.lock"):
            if not self.token_file.exists() or not self.token_file.read_text().strip():
                _write_private(self.token_file, new_secret())
        return self.token_file.read_text().strip()

    def remember_address(self, address: str) -> None:
        """Keep the address that the server listens on, for the links that the command line makes."""
        if not self.url and address != self.address():
            _write_private(self._made_home() / "address", address)

    def address(self) -> str:
        """Where browsers reach the server."""
        file = self.home / "address"
        return self.url or (file.read_text().strip() if file.exists() else f"http://127.0.0.1:{DEFAULT_PORT}")

    def _made_home(self) -> Path:
        self.home.mkdir(mode=0o700, parents=True, exist_ok=True)
        return self.home


def _origin(url: str) -> str:
    parts = urlsplit(url.rstrip("/"))
    if parts.scheme not in ("http", "https") or not parts.netloc or any(parts[2:]):
        raise SetupError("CLEARPOST_URL must look like https://clearpost.example.org, with no path.")
    return parts.geturl()


def _write_private(file: Path, line: str) -> None:
    """Only the owner can read the file, and a crash or a full disk leaves none half-written."""
    draft = file.with_suffix(f".{os.getpid()}")
    try:
        draft.touch(0o600)
        with draft.open("w") as out:
            print(line, file=out, flush=True)
            os.fsync(out.fileno())
        draft.replace(file)
    except OSError as error:
        draft.unlink(missing_ok=True)
        raise SetupError(f"{file} cannot be written: {error.strerror}.") from None
