"""The files that a preview may read: those it was given, or the disk. Paths are absolute POSIX."""

import os
import posixpath
from abc import ABC, abstractmethod
from collections.abc import Mapping
from contextlib import suppress
from copy import copy
from pathlib import Path
from stat import S_ISREG

from schemas import limits
from schemas.codes import FILE_UNREADABLE
from schemas.documents import decode
from schemas.findings import InputError


class Tree(ABC):
    """The files that a preview may read, and the settings of the go command, such as GOWORK."""

    def __init__(self, texts: dict[str, str], settings: Mapping[str, str]) -> None:
        self._texts = texts
        self.settings = settings
        # Where downloaded modules are kept, if anywhere.
        self.module_cache: str | None = None

    @abstractmethod
    def names(self, folder: str) -> list[str]:
        """The files directly in a folder, sorted; none if there is no such folder."""

    @abstractmethod
    def label(self, path: str) -> str:
        """The file's name in findings."""

    @abstractmethod
    def path(self, label: str) -> str: ...

    def read(self, path: str) -> str:
        return self._texts[path]

    def text_of(self, label: str) -> str:
        return self.read(self.path(label))

    def edited(self, texts: Mapping[str, str]) -> "Tree":
        """A copy in which the files with these labels have other text. Nothing is written."""
        tree = copy(self)
        tree._texts = self._texts | {self.path(label): texts[label] for label in texts}
        return tree


class GivenTree(Tree):
    """Files in memory. It never touches the file system."""

    def __init__(self, files: Mapping[str, str]) -> None:
        super().__init__({self.path(label): files[label] for label in files}, {})
        self.labels = {self.path(label): label for label in files}
        self._folders: dict[str, list[str]] = {}
        for folder, name in map(posixpath.split, sorted(self.labels)):
            self._folders.setdefault(folder, []).append(name)

    def names(self, folder: str) -> list[str]:
        return self._folders.get(folder, [])

    def label(self, path: str) -> str:
        return self.labels[path]

    def path(self, label: str) -> str:
        return posixpath.normpath("/" + label.replace("\\", "/").lstrip("/"))


class DiskTree(Tree):
    """Files on disk. Each is read once, as a pipe can only be."""

    def __init__(self, *, relative_labels: bool) -> None:
        super().__init__({}, _go_settings())
        go_path = self.settings.get("GOPATH", "").split(os.pathsep)[0] or _home() / "go"
        self.module_cache = absolute(Path(self.settings.get("GOMODCACHE", f"{go_path}/pkg/mod")))
        self._base = Path.cwd() if relative_labels else None
        self._names: dict[str, list[str]] = {}

    def names(self, folder: str) -> list[str]:
        if folder not in self._names:
            self._names[folder] = []
            with suppress(OSError, ValueError), os.scandir(folder) as entries:
                self._names[folder] = sorted(each.name for each in entries if each.is_file())
        return self._names[folder]

    def read(self, path: str) -> str:
        if path in self._texts:
            return self._texts[path]
        label = self.label(path)
        try:
            limits.check_size(label, (status := Path(path).stat()).st_size)
            with Path(path).open("rb") as stream:
                # A pipe does not know its size.
                data = stream.read(-1 if S_ISREG(status.st_mode) else limits.FILE_BYTES + 1)
            limits.check_size(label, len(data))
            return self._texts.setdefault(path, decode(data, label))
        except OSError as error:
            message = f"Cannot read {label}: {error.strerror}."
            raise InputError(FILE_UNREADABLE.at(message, file=label)) from None

    def label(self, path: str) -> str:
        return os.path.relpath(path, self._base) if self._base else str(Path(path))

    def path(self, label: str) -> str:
        return absolute(Path(label))


def _go_settings() -> dict[str, str]:
    """The environment overrides what `go env -w` saved."""
    home = _home()
    folders = [home / ".config", home / "Library/Application Support"]
    folders += [Path(os.environ[n]) for n in ("XDG_CONFIG_HOME", "APPDATA") if n in os.environ]
    settings: dict[str, str] = {}
    for folder in folders:
        with suppress(OSError, ValueError):
            lines = (folder / "go/env").read_text("utf-8").splitlines()
            settings = dict(line.split("=", 1) for line in lines if "=" in line)
    return {name: value for name, value in (*settings.items(), *os.environ.items()) if value}


def _home() -> Path:
    try:
        return Path.home()
    except RuntimeError:
        return Path("/")


def absolute(path: Path) -> str:
    # Not resolved, so that findings name a linked folder as the user did.
    return Path(os.path.normpath(path.absolute())).as_posix()
