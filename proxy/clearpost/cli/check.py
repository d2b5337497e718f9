"""`clearpost check`."""

import json
import sys
from pathlib import Path

import click

from clearpost.cli.options import classifier_option, device_option, word_list_options, word_lists


@click.command()
@click.argument("text", required=False)
@click.option("--json", "as_json", is_flag=True, help="Print the result as the API gives it.")
@word_list_options
@classifier_option
@device_option
def check(
    text: str | None,
    as_json: bool,
    watched: Path | None,
    allowed: Path | None,
    classifier: Path | None,
    device: str,
) -> None:
    """Check one post: TEXT, or else standard input."""
    from clearpost.chain import Chain
    from clearpost.cli.display import describe

    words = word_lists(watched, allowed)
    post = _standard_input() if text in (None, "-") else text
    result = Chain(classifier, device).check(post, words)
    click.echo(json.dumps(result.to_dict()) if as_json else "\n".join(describe(post, result)))


def _standard_input() -> str:
    if sys.stdin.isatty():
        click.echo("Paste the post, then press Enter and Ctrl-D.", err=True)
    try:
        text = sys.stdin.buffer.read().decode("utf-8-sig")
    except UnicodeDecodeError:
        raise click.ClickException("Standard input is not UTF-8 text.") from None
    return text.removesuffix("\n").removesuffix("\r")  # the line end that `echo` adds
