"""`python -m clearpost` is the `clearpost` command."""

from clearpost.cli import main

main(prog_name="clearpost")
