"""What the server says when it starts. It never prints a token."""

import sys

from clearpost.errors import SetupError
from clearpost.runtime import Device
from clearpost.server.errors import log
from clearpost.server.settings import ADMIN, Settings
from clearpost.store import tables, tokens
from clearpost.store.database import Database

SHORT_TOKEN = 16


def welcome(settings: Settings, database: Database, listening: str, device: Device, workers: int) -> None:
    lines = [
        f"Clearpost is serving at {listening} with {workers} worker{'s' * (workers > 1)}.",
        f"Device: {device.name} ({device.reason}).",
        f"The admin's token is in {'CLEARPOST_TOKEN' if settings.token else settings.token_file}.",
    ]
    if settings.token and len(settings.token) < SHORT_TOKEN:
        log.warning("CLEARPOST_TOKEN is short enough to guess. Use %d characters or more.", SHORT_TOKEN)
    try:
        settings.remember_address(listening)
        lines += _links(database, settings.url or listening)
    except SetupError as error:  # a full disk must not stop posts from being checked
        log.error("%s", error)
    lines.append("For a new link: `clearpost token link NAME`, or `clearpost token sign-in`.")
    print("\n".join(lines), flush=True)


def _links(database: Database, address: str) -> list[str]:
    """Output that is not a terminal is a log, so it gets links only on the very first start."""
    if not sys.stdout.isatty() and database.revisions()[tables.tokens.name] != tables.NEVER_CHANGED:
        return []
    life = tokens.SIGN_IN_LINK_LIFE
    _, pairing = tokens.create_link(database, address, ADMIN, "moderator", sign_in=False, life=life)
    _, sign_in = tokens.create_link(database, address, ADMIN, "admin", sign_in=True)
    return [
        f"Each of these links works once, within {life.seconds // 60} minutes.",
        f"  Try a post, or pair the extension:  {pairing}",
        f"  Manage the team and the word lists: {sign_in}",
    ]
