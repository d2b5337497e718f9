"""`clearpost prepare`."""

import click

from clearpost.cli.options import device_option


@click.command()
@device_option
def prepare(device: str) -> None:
    """Download and build the models, so that later starts need no network.

    With --device cuda this needs no GPU, so it can run on another machine or in an image build.
    """
    from clearpost.prepare import prepare as prepare_models
    from clearpost.runtime import choose_device

    folder = prepare_models(choose_device(device).name if device == "auto" else device)
    click.echo(f"The models are ready in {folder}")
