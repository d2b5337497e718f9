"""Reading people's files of posts, and writing reports."""


class FileError(ValueError):
    """A file that cannot be used as it is. The message names the cause and the remedy."""
