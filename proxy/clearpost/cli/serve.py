"""`clearpost serve`."""

from pathlib import Path

import click

from clearpost.cli.options import classifier_option, device_option
from clearpost.server import DEFAULT_PORT


@click.command()
@click.option(
    "--host",
    default="127.0.0.1",
    envvar="CLEARPOST_HOST",
    show_default=True,
    help="The address to listen on. 0.0.0.0 lets other machines in.",
)
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=DEFAULT_PORT,
    envvar="CLEARPOST_PORT",
    show_default=True,
    help="0 takes any free port.",
)
@click.option(
    "--workers",
    type=click.IntRange(min=1),
    envvar="CLEARPOST_WORKERS",
    help="Worker processes.  [default: one for each usable core]",
)
@device_option
@classifier_option
def serve(host: str, port: int, workers: int | None, device: str, classifier: Path | None) -> None:
    """Serve the API and its pages."""
    from clearpost.server import run

    run.serve(host, port, workers, device, classifier)
