"""Lists a folder's wanted files, on every core if it is large. It avoids pathlib, which is slow."""

import os
from collections.abc import Iterator
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

from schemas import limits
from schemas.loaders.files import is_hidden, is_wanted
from schemas.parallel import spread

UNLISTED = -1
_TO_READ = os.O_RDONLY | getattr(os, "O_BINARY", 0)
_SMALL_BYTES = 64 * 1024
# This process lists the top levels, until there are enough folders to share out.
_TOP_LEVELS = 3
_ENOUGH_FOLDERS = 400
_SECONDS_A_FOLDER = 2e-4


class Folder(NamedTuple):
    path: str
    # As its files' names start: with its last slash, or empty.
    shown: str
    real: str


# A path, as it is shown, and with its links resolved. Then a file's content or else its size,
# `UNLISTED` for a folder that cannot be listed, or None for what is hidden.
Entry = tuple[str, str, str, bytes | int | None]


def listing(top: Folder, reads_ahead: bool) -> list[Entry]:
    """All that is below a folder, in order. With `reads_ahead`, small files have their content."""
    level: list[Folder | Entry] = [top]
    for _ in range(_TOP_LEVELS):
        if sum(type(each) is Folder for each in level) < _ENOUGH_FOLDERS:
            level = [
                inner
                for each in level
                for inner in (_inside(each, reads_ahead) if isinstance(each, Folder) else (each,))
            ]
    folders = [each for each in level if isinstance(each, Folder)]
    below = iter(spread(lambda x: _below(x, reads_ahead), folders, lambda _: _SECONDS_A_FOLDER))
    return [x for each in level for x in (next(below) if isinstance(each, Folder) else (each,))]


def _below(folder: Folder, reads_ahead: bool) -> list[Entry]:
    found: list[Entry] = []
    waiting: list[Folder | Entry] = [folder]
    while waiting:
        if isinstance(each := waiting.pop(), Folder):
            waiting += reversed([*_inside(each, reads_ahead)])
        else:
            found.append(each)
    return found


def _inside(folder: Folder, reads_ahead: bool) -> Iterator[Folder | Entry]:
    try:
        with os.scandir(folder.path) as scan:
            entries = sorted(scan, key=attrgetter("name"))
    except OSError:
        yield folder.path, folder.shown.rstrip("/") or ".", folder.real, UNLISTED
        return
    real = folder.real.rstrip(os.sep) + os.sep
    for entry in entries:
        name, is_link = entry.name, entry.is_symlink()
        shown = folder.shown + name
        if not is_link and entry.is_dir():
            if not is_hidden(name):
                yield Folder(entry.path, f"{shown}/", real + name)
            elif name != ".git":
                yield entry.path, f"{shown}/", real + name, None
        elif is_link and not Path(entry).is_file():
            # Links that lead nowhere, or to a folder, are given so that reading them says so.
            is_broken = is_wanted(name) and not Path(entry).exists()
            if is_broken or (Path(entry).is_dir() and not is_hidden(name)):
                yield entry.path, shown, os.path.realpath(entry), 0
        elif is_wanted(name) and entry.is_file():
            content = _small_content(entry.path) if reads_ahead else None
            target = os.path.realpath(entry) if is_link else real + name
            yield entry.path, shown, target, entry.stat().st_size if content is None else content
        elif name[:1] == "." and is_wanted(f"a{name}"):
            yield entry.path, shown, real + name, None


def _small_content(path: str) -> bytes | None:
    """None for a larger file, and for one that cannot be read, as its turn will tell."""
    try:
        file = os.open(path, _TO_READ)
        try:
            content = os.read(file, min(_SMALL_BYTES, limits.FILE_BYTES))
            return None if os.read(file, 1) else content
        finally:
            os.close(file)
    except OSError:
        return None
