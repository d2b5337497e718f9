"""Turning a Hugging Face sequence classifier into a folder for `--classifier`. Needs the `export` extra."""


class ExportError(ValueError):
    """The model cannot be exported. The message gives the reason."""
