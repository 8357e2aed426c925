"""The `backup` and `restore` commands."""

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

import click

from explorer.cli.importing import cancellable, counted, print_import
from explorer.cli.inputs import STDIN
from explorer.cli.output import json_option, print_json, progress_bar, safe
from explorer.codes import CANNOT_WRITE
from explorer.startup import open_catalog
from schemas.codes import FILE_UNREADABLE
from schemas.findings import InputError
from schemas.loaders.files import printable


@click.command()
@click.argument("file", type=click.Path(allow_dash=True, readable=False))
@json_option
def backup(file: str, as_json: bool) -> None:
    """Save the catalog, with its users, in one file.

    The catalog may be in use meanwhile. FILE may be an earlier backup, or - for standard output.
    """
    is_piped = file == STDIN
    if is_piped and (as_json or sys.stdout.isatty()):
        raise click.UsageError("- needs standard output to be a file or a pipe, without --json.")
    with _catalog_with_users(), progress_bar() as progress:
        from explorer.catalog.backups.writing import backup_file, holds_anything, write_backup

        with _standard_output() if is_piped else backup_file(Path(file)) as stream:
            counts = write_backup(stream, progress)
            # As when a scheduled job lacks the server's settings, and so opens a new catalog.
            if not (is_piped or any(counts.values())) and holds_anything(Path(file)):
                message = (
                    "The catalog is empty, so the earlier backup was left alone. Check "
                    "CRD_EXPLORER_HOME and DATABASE_URL."
                )
                raise InputError(CANNOT_WRITE.at(message, file=printable(file)))
    if as_json:
        print_json({"file": printable(file), **counts})
    else:
        held = ", ".join(counted(count, name[:-1]) for name, count in counts.items())
        click.echo(f"Saved {held}{'' if is_piped else f' in {safe(file)}'}.", err=is_piped)


@click.command()
@click.argument("file", type=click.Path(allow_dash=True, readable=False))
@click.option("--replace", is_flag=True, help="Replace releases and users of the same names.")
@json_option
def restore(file: str, replace: bool, as_json: bool) -> None:
    """Add what a backup holds to the catalog.

    All of it is restored, or nothing. FILE may be - for standard input.
    """
    with (
        cancellable(as_json) as hold_on,
        _seekable(file) as stream,
        _catalog_with_users(every_app=True),
        progress_bar() as progress,
    ):
        from explorer.catalog.backups.restoring import restore_backup

        result = restore_backup(stream, replace=replace, progress=progress, before_commit=hold_on)
    if as_json:
        print_json(result)
        return
    for each in result["results"]:
        errors = [finding for finding in each["findings"] if finding["severity"] == "error"]
        print_import(each | {"findings": errors})
    releases, users = len(result["results"]), result["users"]
    click.echo(f"Restored {counted(releases, 'release')} and {counted(users, 'user')}.")


def _catalog_with_users(every_app: bool = False) -> AbstractContextManager[None]:
    # Users' tables are known only with login, which this shell may not have switched on.
    os.environ["CRD_EXPLORER_LOGIN"] = "1"
    return open_catalog(every_app=every_app)


@contextmanager
def _standard_output() -> Iterator[IO[bytes]]:
    try:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
    except OSError as error:
        raise InputError(CANNOT_WRITE.at(f"{error.strerror}.", file="<stdout>")) from None


@contextmanager
def _seekable(file: str) -> Iterator[IO[bytes]]:
    with ExitStack() as stack:
        try:
            stream = (
                sys.stdin.buffer if file == STDIN else stack.enter_context(Path(file).open("rb"))
            )
            if not stream.seekable():
                piped, stream = stream, stack.enter_context(TemporaryFile())
                shutil.copyfileobj(piped, stream)
        except OSError as error:
            raise InputError(
                FILE_UNREADABLE.at(f"{error.strerror}.", file=printable(file))
            ) from None
        yield stream
