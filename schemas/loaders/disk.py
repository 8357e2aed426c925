"""The input files at some paths on the disk."""

import io
import os
import re
import stat
from collections.abc import Iterable
from fnmatch import fnmatchcase
from functools import partial
from pathlib import Path
from typing import NoReturn

from schemas.codes import FILE_UNREADABLE
from schemas.findings import InputError
from schemas.limits import check_size
from schemas.loaders.codes import SKIPPED
from schemas.loaders.files import InputFile, honouring_helmignore, printable
from schemas.loaders.listing import UNLISTED, Folder, listing


def files_at(paths: Iterable[Path], relative_to: Path | None = None) -> list[InputFile]:
    """The files named, and the schema files in and below the folders named."""
    return list(files_by_real_path(paths, relative_to).values())


def files_by_real_path(
    paths: Iterable[Path],
    relative_to: Path | None = None,
    hidden: list[str] | None = None,
    reads_ahead: bool = False,
) -> dict[str, InputFile]:
    """As `files_at`, with links resolved in the keys, so that each file is there once.

    `hidden` gets the name of each file, and of each folder with its slash, that is passed over.
    With `reads_ahead`, a folder's small files are read as they are listed, which is quicker.
    """
    hidden = [] if hidden is None else hidden
    files: dict[str, InputFile] = {}
    for path in paths:
        if not path.exists():
            raise _missing(path)
        shown = path.relative_to(relative_to) if relative_to else path
        if path.is_dir():
            start = "" if shown == Path() else f"{shown.as_posix().rstrip('/')}/"
            listed = listing(Folder(str(path), start, os.path.realpath(path)), reads_ahead)
            hidden += (printable(name) for _, name, _, what in listed if what is None)
            found = [(real, _listed(at, name, x)) for at, name, real, x in listed if x is not None]
        else:
            name, size = _display_name(shown.as_posix()), path.stat().st_size * path.is_file()
            found = [
                (os.path.realpath(path), InputFile(name, size, partial(_read, str(path), name)))
            ]
        real_paths = {file.name: real for real, file in found}
        heeding = honouring_helmignore([file for _, file in found])
        files.update({real_paths[file.name]: file for file in heeding})
    return files


def _listed(path: str, shown: str, what: bytes | int) -> InputFile:
    name = _display_name(shown)
    if isinstance(what, bytes):
        return InputFile(name, len(what), what.__bytes__, True)
    if what == UNLISTED:
        return InputFile(printable(shown), 0, partial(_unlisted, printable(shown)), True)
    return InputFile(name, what, partial(_read, path, name), True)


def _missing(path: Path) -> InputError:
    if scheme := re.match(r"[a-z+]{2,}:(?=/)", path.as_posix()):
        message = f"Only `import` reads a URL ({scheme[0]}//…). Import it, or download it first."
        return InputError(FILE_UNREADABLE.at(message))
    return InputError(FILE_UNREADABLE.at("No such file or folder.", file=printable(str(path))))


def _display_name(name: str) -> str:
    # A kubeconform schema's group is the name of its folder, even when that is the current one.
    if "/" not in name and fnmatchcase(name, "*_v[0-9]*.json") and Path(name).exists():
        name = f"../{Path.cwd().name}/{name}"
    return printable(name)


def _unlisted(name: str) -> NoReturn:
    raise InputError(FILE_UNREADABLE.at("The folder cannot be listed.", file=name))


def _read(path: str, name: str) -> bytes:
    try:
        with io.FileIO(path) as file:
            status = os.fstat(file.fileno())
            check_size(name, status.st_size)
            if stat.S_ISREG(status.st_mode):
                # One call reads it, unless it has grown, or its size was not known.
                data = file.read(status.st_size + 1)
                return data if len(data) == status.st_size else data + file.readall()
            # A pipe does not know its size. A buffer would try to seek, and can lose Ctrl+C then.
            piped = bytearray()
            while chunk := file.read(io.DEFAULT_BUFFER_SIZE):
                piped += chunk
                check_size(name, len(piped))
        return bytes(piped)
    except OSError as error:
        if isinstance(error, IsADirectoryError) or (os.name == "nt" and Path(path).is_dir()):
            message = "A link to a folder is followed only if you name it."
            raise InputError(SKIPPED.at(message, file=name)) from None
        raise InputError(FILE_UNREADABLE.at(f"{error.strerror}.", file=name)) from None
