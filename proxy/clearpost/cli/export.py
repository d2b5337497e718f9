"""`clearpost export`."""

import logging
import warnings
from pathlib import Path

import click

from clearpost.export import ExportError


@click.command()
@click.argument("model", metavar="HUB_NAME_OR_FOLDER")
@click.argument("out", type=click.Path(path_type=Path))
@click.option(
    "--harm-labels",
    metavar="A,B",
    multiple=True,
    help="Labels whose score the defence may never lower. [default: all of a multi-label model's]",
)
@click.option(
    "--multi-label",
    is_flag=True,
    help="Score each label alone (sigmoid), though the model's config does not say so.",
)
def export(model: str, out: Path, harm_labels: tuple[str, ...], multi_label: bool) -> None:
    """Turn a Hugging Face classifier into a folder for --classifier."""
    labels = [label.strip() for group in harm_labels for label in group.split(",") if label.strip()]
    try:
        from clearpost.export.folder import export_classifier
    except ModuleNotFoundError as error:
        raise click.ClickException(
            f'Exporting needs {error.name}. In a clone of Clearpost, run: pip install ".[export]"'
        ) from error

    # The exporter's and the quantizer's advice is for their own developers; the agreement check is our test.
    logging.disable(logging.WARNING)
    try:
        with warnings.catch_warnings(action="ignore"):
            export_classifier(model, out, labels if harm_labels else None, multi_label, say=click.echo)
    except ExportError as error:
        raise click.ClickException(str(error)) from error
    finally:
        logging.disable(logging.NOTSET)
    click.echo(f"Done. Use it with: clearpost serve --classifier {out}")
