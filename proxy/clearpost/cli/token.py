"""`clearpost token`: the team's tokens and links. It works whether or not the server is running."""

from datetime import datetime

import click

from clearpost.cli.stored import opened
from clearpost.files.visible import visible
from clearpost.store import ROLES, Role

role_option = click.option(
    "--role",
    type=click.Choice(ROLES),
    default="moderator",
    show_default=True,
    help="A checker only checks posts, a moderator also edits the word lists, an admin also runs the team.",
)


@click.group()
def token() -> None:
    """Make, list and revoke the team's tokens."""


@token.command()
@click.argument("name")
@role_option
def create(name: str, role: Role) -> None:
    """Make a token for a person or a program, and print it."""
    from clearpost.store import tokens

    with opened() as (_, database):
        holder, secret = tokens.create(database, name, role)
    click.echo(f"A {role} token for {visible(holder.name)}. It cannot be shown again:", err=True)
    click.echo(secret)


@token.command()
@click.argument("name")
@role_option
def link(name: str, role: Role) -> None:
    """Print a one-use link that pairs NAME's extension."""
    _print_link(name, role, sign_in=False)


@token.command("sign-in")
@click.argument("name", default="admin")
@click.option("--role", type=click.Choice(ROLES[1:]), default="admin", show_default=True)
def sign_in(name: str, role: Role) -> None:
    """Print a one-use link that opens the admin page."""
    _print_link(name, role, sign_in=True)


@token.command("list")
def list_() -> None:
    """Show every token and unused link, without its secret."""
    from clearpost.store import tokens

    with opened() as (_, database):
        holders = tokens.holders(database)
    click.echo(f"{'ID':>4}  {'ROLE':<9}  {'KIND':<11}  {'CREATED':<20}  {'EXPIRES':<20}  NAME")
    for holder in holders:
        kind = "unused link" if holder.unused_link else "sign-in" if holder.sign_in else "token"
        times = f"{_when(holder.created):<20}  {_when(holder.expires):<20}"
        click.echo(f"{holder.id:>4}  {holder.role:<9}  {kind:<11}  {times}  {visible(holder.name)}")


@token.command()
@click.argument("name", required=False)
@click.option("--id", "only", type=int, help="Revoke just this one, from `clearpost token list`.")
def revoke(name: str | None, only: int | None) -> None:
    """Revoke all of NAME's tokens and links."""
    from clearpost.server.settings import ADMIN
    from clearpost.store import tokens

    if (name is None) == (only is None):
        raise click.UsageError("Give either a NAME or --id.")
    with opened() as (settings, database):
        if name == ADMIN:
            place = f"CLEARPOST_TOKEN, or delete {settings.token_file}"
            click.echo(
                f"The admin's own token still works. To replace it, change {place}, and restart.", err=True
            )
        ids = [holder.id for holder in tokens.holders(database) if holder.name == name or holder.id == only]
        if not ids:
            raise click.ClickException("No token matches. `clearpost token list` shows them all.")
        click.echo(f"Revoked {tokens.revoke(database, ids)}.")


def _print_link(name: str, role: Role, sign_in: bool) -> None:
    from clearpost.store import tokens

    with opened() as (settings, database):
        holder, made = tokens.create_link(database, settings.address(), name, role, sign_in=sign_in)
    click.echo(
        f"For {visible(holder.name)}, as {role}. It works once, until {_when(holder.expires)}:", err=True
    )
    click.echo(made)


def _when(moment: datetime | None) -> str:
    return f"{moment:%Y-%m-%d %H:%M} UTC" if moment else "never"
