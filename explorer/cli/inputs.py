"""Turns the paths that a command is given into files."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from explorer.cli.output import STDIN_NAME as STDIN_NAME

if TYPE_CHECKING:
    from schemas.loaders import InputFile

STDIN = "-"


def input_files(paths: Sequence[str]) -> list["InputFile"]:
    """The files in the order given, each once."""
    from schemas.loaders import InputFile, files_at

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


def paths_read() -> set[str]:
    """Every file that the running command was given, so that it writes over none of them."""
    paths: set[str] = click.get_current_context().meta.setdefault("paths_read", set())
    return paths
