"""The `clearpost` command. Each subcommand is the attribute NAME of the module cli/NAME.py."""

import errno
import io
import sys
from importlib import import_module
from typing import Any

import click

from clearpost.errors import SetupError
from clearpost.files import FileError
from clearpost.files.visible import visible

COMMANDS = ("serve", "check", "scan", "audit", "export", "prepare", "token", "words")


class Commands(click.Group):
    """Imports only the command that runs, so that `check` does not pay for Flask."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        return getattr(import_module(f"{__name__}.{cmd_name}"), cmd_name)

    def invoke(self, ctx: click.Context) -> Any:
        """What the user can put right ends as a message and exit status 1, not as a traceback."""
        try:
            return super().invoke(ctx)
        except OSError as error:
            if error.errno == errno.EPIPE:  # `| head`: click ends quietly
                raise
            place = f"{error.filename}: " if error.filename else ""
            raise click.ClickException(f"{place}{error.strerror or error}") from error
        except (SetupError, FileError) as error:
            lines = str(error).split("\n")  # may quote the user's file
            raise click.ClickException("\n".join(map(visible, lines))) from error


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="clearpost")
def main() -> None:
    """See through disguised forum posts."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a console that lacks a post's letters
