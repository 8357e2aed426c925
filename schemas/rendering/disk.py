"""The files that builds read, by their real paths, under the names that the user gave them."""

import os
import posixpath
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from schemas import limits
from schemas.codes import FILE_UNREADABLE, LIMIT_EXCEEDED
from schemas.findings import InputError
from schemas.loaders import InputFile
from schemas.loaders.files import printable
from schemas.loaders.kustomizations.files import FileTree
from schemas.loaders.kustomizations.flux import Folders

_NOT_WALKED = (".git", "node_modules")


def real_path(path: str) -> str:
    return Path(os.path.realpath(path.replace("\0", "?"))).as_posix()


class _LinkedTree(FileTree):
    """kustomize follows a link to a folder before it takes that folder's own `..`."""

    def kustomization_in(self, folder: str) -> str | None:
        return super().kustomization_in(real_path(folder))


class Disk(Folders):
    """Finds a file by any path that leads to it. Standard input and archives are left out."""

    def __init__(self, files: Sequence[InputFile]) -> None:
        self._given = {real_path(file.name): file for file in files if _file_at(file.name)}
        self._is_absolute = any(Path(file.name).is_absolute() for file in self._given.values())
        self.tree: FileTree = _LinkedTree(list(self._given.values()), self._found)

    def _found(self, path: str) -> InputFile | None:
        real = real_path(path)
        if real in self._given:
            return self._given[real]
        if not (file := _file_at(real)):
            return None
        with suppress(ValueError):
            real = real if self._is_absolute else Path(os.path.relpath(real)).as_posix()
        return replace(file, name=printable(real))

    def given_named(self, *names: str) -> list[str]:
        """The given files of these names, each by the real path of its folder."""
        split = (posixpath.split(file.name) for file in self._given.values())
        return [f"{real_path(folder)}/{name}" for folder, name in split if name in names]

    def content(self, path: str) -> bytes:
        """Even of a file that a .helmignore names. One that cannot be read is empty."""
        with suppress(InputError):
            if file := _file_at(real_path(path)):
                return file.read()
        return b""

    def exists(self, folder: str) -> bool:
        with suppress(OSError):
            return Path(folder).is_dir()
        return False

    def files_below(self, folder: str) -> list[str]:
        """Links to folders are followed, unless they lead back to one that they are in."""
        found: list[str] = []
        for parent, folders, names in os.walk(folder, followlinks=True):
            inner = Path(parent).relative_to(folder)
            kept = (name for name in folders if name not in _NOT_WALKED)
            folders[:] = sorted(name for name in kept if not _leads_back(Path(parent, name)))
            found += ((inner / name).as_posix() for name in sorted(names))
            if len(found) > limits.ARCHIVE_MEMBERS:
                message = f"The folder has more than {limits.ARCHIVE_MEMBERS:,} files."
                raise InputError(LIMIT_EXCEEDED.at(message, file=folder))
        return found


def _leads_back(folder: Path) -> bool:
    if not folder.is_symlink():
        return False
    return any(each.resolve().is_relative_to(folder.resolve()) for each in folder.parents)


def _file_at(path: str) -> InputFile | None:
    def read() -> bytes:
        limits.check_size(printable(path), size)
        try:
            return Path(path).read_bytes()
        except OSError as error:
            raise InputError(FILE_UNREADABLE.at(f"{error.strerror}.", file=path)) from None

    with suppress(OSError):
        if Path(path).is_file():
            size = Path(path).stat().st_size
            return InputFile(path, size, read)
    return None


def names_of(tree: FileTree, paths: Iterable[str]) -> frozenset[str]:
    """The user's names for those of the paths that are files."""
    return frozenset(posixpath.normpath(file.name) for path in paths if (file := tree.file(path)))
