"""The arguments that commands share: paths, and SCHEMAS."""

import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import click

from schemas.loaders import InputFile, Loaded, files_at, load

STDIN = "-"


def input_files(paths: Sequence[str]) -> list[InputFile]:
    files = files_at(Path(path) for path in paths if path != STDIN)
    return [*files, InputFile.of("<stdin>", sys.stdin.buffer.read())] if STDIN in paths else files


def schemas_options(command: Callable[..., Any]) -> Callable[..., Any]:
    schema = click.option(
        "--schema",
        "paths",
        multiple=True,
        metavar="PATH",
        help="A file or folder of schemas, read without a database. Repeatable.",
    )
    source = click.option(
        "--source",
        "sources",
        multiple=True,
        metavar="NAME[@RELEASE]",
        help="A source in the catalog. Repeatable. Default: the whole catalog.",
    )
    return schema(source(command))


def schemas_from_files(paths: Sequence[str], sources: Sequence[str]) -> Loaded:
    if sources:
        raise click.UsageError("Give --schema or --source, not both.")
    loaded = load(input_files(paths))
    # What a folder holds besides schemas matters to an import, but not to a query.
    loaded.findings = [finding for finding in loaded.findings if finding.severity != "info"]
    return loaded
