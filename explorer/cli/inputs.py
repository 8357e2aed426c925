"""The arguments that commands share: paths, and SCHEMAS."""

import os
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import click

from explorer.cli.output import STDIN_NAME as STDIN_NAME
from schemas.findings import Finding
from schemas.kustomization import kustomized, on_disk
from schemas.loaders import InputFile, Loaded, files_at, load

STDIN = "-"


def input_files(paths: Sequence[str]) -> list[InputFile]:
    """The files in the order given, each once."""
    files = {}
    for path in dict.fromkeys(paths):
        found = (
            [InputFile.of(STDIN_NAME, sys.stdin.buffer.read())]
            if path == STDIN
            else files_at([Path(path)])
        )
        files.update({os.path.realpath(file.name): file for file in found})
    paths_read().update(files)
    return list(files.values())


def patched_files(paths: Sequence[str]) -> tuple[list[InputFile], list[Finding]]:
    """As `input_files`, with the CRDs as the kustomizations among the files patch them."""
    return kustomized(input_files(paths), beside=on_disk)


def paths_read() -> set[str]:
    """Every file that the running command was given, so that it writes over none of them."""
    paths: set[str] = click.get_current_context().meta.setdefault("paths_read", set())
    return paths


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
        help="A source in the catalog. Repeatable.",
    )
    return schema(source(command))


def schemas_from_files(
    paths: Sequence[str], sources: Sequence[str], expands: bool = True
) -> Loaded:
    if sources:
        raise click.UsageError("Give --schema or --source, not both.")
    return _loaded(paths, expands).without_notes()


def _loaded(paths: Sequence[str], expands: bool = True) -> Loaded:
    files, findings = patched_files(paths)
    loaded = load(files, expands)
    return Loaded(loaded.kinds, findings + loaded.findings)
