"""Errors that a user can act on."""


class SetupError(RuntimeError):
    """The chain cannot start. The message names the cause and the remedy."""
