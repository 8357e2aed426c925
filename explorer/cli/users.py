"""Users and their API tokens. They can be made before login is switched on."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import click

from explorer.access.codes import ACCOUNT_REFUSED
from explorer.cli.output import json_option, print_done, print_json, print_table
from explorer.startup import open_catalog
from schemas.findings import InputError

_name = click.argument("name")
_password_stdin = click.option(
    "--password-stdin", is_flag=True, help="Read the password from standard input."
)


@click.group()
def user() -> None:
    """Manage who may sign in, where login is switched on."""


@user.command()
@_name
@_password_stdin
@json_option
def add(name: str, password_stdin: bool, as_json: bool) -> None:
    """Add a user, and ask for the password."""
    with _accounts() as users:
        account = users.model(username=users.model.normalize_username(name))
        account.full_clean(exclude=["password"])
        _set_password(account, password_stdin)
    print_done(as_json, f"Added {name}.", name=name)


@user.command()
@_name
@_password_stdin
@json_option
def password(name: str, password_stdin: bool, as_json: bool) -> None:
    """Set a user's password, which signs them out and revokes their token."""
    with _accounts() as users:
        _set_password(_find(users, name), password_stdin)
    print_done(as_json, f"Changed the password of {name}, and revoked any token.", name=name)


@user.command()
@_name
@json_option
def remove(name: str, as_json: bool) -> None:
    """Remove a user, and with that their access and token."""
    with _accounts() as users:
        from explorer.access.tokens import revoke_token

        account = _find(users, name)
        revoke_token(account)
        account.delete()
    print_done(as_json, f"Removed {name}.", name=name)


@user.command("list")
@json_option
def list_(as_json: bool) -> None:
    """List the users."""
    with _accounts() as users:
        rows = users.order_by("username").values_list("username", "last_login", "token")
        results = [
            {"name": name, "signed_in_at": at and at.isoformat(), "has_token": key is not None}
            for name, at, key in rows
        ]
    if as_json:
        print_json({"results": results})
    elif results:
        cells = (
            (x["name"], (x["signed_in_at"] or "never")[:10], "yes" * x["has_token"])
            for x in results
        )
        print_table(("USER", "LAST SIGN-IN", "TOKEN"), cells)
    else:
        click.echo("There is no user. Add one with `crd-explorer user add NAME`.")


@click.group()
def token() -> None:
    """Make and revoke users' API tokens."""


@token.command()
@_name
@json_option
def create(name: str, as_json: bool) -> None:
    """Print a new token for a user. The one before it stops working."""
    with _accounts() as users:
        from explorer.access.tokens import make_token

        key = make_token(_find(users, name))
    print_done(as_json, key, name=name, token=key)


@token.command()
@_name
@json_option
def revoke(name: str, as_json: bool) -> None:
    """Revoke a user's token."""
    with _accounts() as users:
        from explorer.access.tokens import revoke_token

        revoked = revoke_token(_find(users, name))
    said = f"Revoked the token of {name}." if revoked else f"{name} has no token."
    print_done(as_json, said, name=name, revoked=revoked)


@token.command("schema-url")
@_name
@click.argument("source")
@json_option
def schema_url(name: str, source: str, as_json: bool) -> None:
    """Print a path that opens a source's JSON Schemas with no header, for kubeconform."""
    with _accounts() as users:
        from explorer.access.schema_keys import KUBECONFORM_LAYOUT, keyed_folder
        from explorer.catalog.sources import find_release

        find_release(source)
        path = keyed_folder(_find(users, name), source) + KUBECONFORM_LAYOUT
    print_done(as_json, path, name=name, path=path)


@contextmanager
def _accounts() -> Iterator[Any]:
    os.environ["CRD_EXPLORER_LOGIN"] = "1"
    with open_catalog(every_app=True):
        from django.contrib.auth.models import User
        from django.core.exceptions import ValidationError

        try:
            yield User.objects
        except ValidationError as error:
            raise InputError(*map(ACCOUNT_REFUSED.at, error.messages)) from None


def _find(users: Any, name: str) -> Any:
    found = name.isprintable() and users.filter(username=users.model.normalize_username(name))
    if not found:
        raise InputError(ACCOUNT_REFUSED.at(f"There is no user named {name!r}."))
    return found[0]


def _set_password(account: Any, from_stdin: bool) -> None:
    from django.contrib.auth.password_validation import validate_password

    if from_stdin:
        from schemas.documents import decode

        chosen = decode(sys.stdin.buffer.readline(), "-").rstrip("\r\n")
    else:
        chosen = click.prompt("Password", hide_input=True, confirmation_prompt=True, err=True)
    validate_password(chosen, account)
    account.set_password(chosen)
    account.save()
