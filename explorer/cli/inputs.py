"""Turns the paths that a command is given into files."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from explorer.cli.output import STDIN_NAME as STDIN_NAME

if TYPE_CHECKING:
    from schemas.loaders import InputFile

STDIN = "-"


def input_files(paths: Sequence[str], reads_ahead: bool = False) -> list["InputFile"]:
    """The files in the order given, each once."""
    from schemas.loaders.disk import files_by_real_path
    from schemas.loaders.files import InputFile

    files: dict[str, InputFile] = {}
    for path in dict.fromkeys(paths):
        if path == STDIN:
            files[STDIN_NAME] = InputFile.of(STDIN_NAME, sys.stdin.buffer.read())
        else:
            files.update(files_by_real_path([Path(path)], None, hidden_in(path), reads_ahead))
    paths_read().update(files)
    return list(files.values())


def hidden_in(path: str) -> list[str]:
    """The hidden files and folders that were passed over in a folder that the command was given."""
    by_path: dict[str, list[str]] = click.get_current_context().meta.setdefault("hidden", {})
    return by_path.setdefault(path, [])


def paths_read() -> set[str]:
    """Every file that the running command was given, so that it writes over none of them."""
    paths: set[str] = click.get_current_context().meta.setdefault("paths_read", set())
    return paths
