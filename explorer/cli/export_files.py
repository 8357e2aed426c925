"""What the exports share: their sources, and `-o`."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import click

from explorer.cli.inputs import STDIN, paths_read, schemas_from_files
from explorer.cli.output import exit_status, print_coverage, print_findings, print_json, safe
from explorer.startup import open_catalog
from explorer.writing import write_whole
from schemas.exports.sources import Source

output_option = click.option(
    "-o",
    "--output",
    type=click.Path(path_type=Path),
    callback=lambda _context, _option, path: None if path == Path("-") else path,
    help="Where to write. Default: standard output.",
)
releases_option = click.option(
    "--kubernetes",
    "versions",
    multiple=True,
    metavar="X.Y",
    help="A built-in release of Kubernetes. Repeatable.",
)


def file_source(*paths: str) -> Source:
    names = ["<stdin>" if path == STDIN else path for path in paths]
    if STDIN in paths:
        # It may be redirected from a file.
        paths_read().add("/dev/stdin")
    return Source.of_files(", ".join(names), names, schemas_from_files(paths, ()))


def stored_sources(references: Sequence[str], kind: str = "") -> list[Source]:
    if not references:
        return []
    with open_catalog():
        from django.db import connection

        from explorer.catalog.tables import export_sources

        if connection.vendor == "sqlite":
            paths_read().update(f"{connection.settings_dict['NAME']}{end}" for end in ("", "-wal"))
        return export_sources(references, kind)


def has_failed(result: dict[str, Any], as_json: bool) -> bool:
    """If so, says why. Nothing may then be written, to a file or to standard output."""
    if not exit_status(result["findings"]):
        return False
    if as_json:
        print_json({"files": []} | result)
    print_account(result)
    click.echo("Nothing was written.", err=True)
    return True


def write_files(files: Mapping[Path, bytes], result: dict[str, Any], as_json: bool) -> None:
    """Writes them, and says so."""
    write_whole(files, paths_read())
    written = list(map(str, files))
    if as_json:
        print_json({"files": written} | result)
    else:
        click.echo(
            f"Wrote {f'{len(written):,} files' if written[1:] else safe(written[0])}.", err=True
        )


def print_account(result: dict[str, Any]) -> int:
    """Returns the exit status."""
    print_findings(result["findings"])
    print_coverage(result)
    return exit_status(result["findings"])
