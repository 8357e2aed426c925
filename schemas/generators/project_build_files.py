"""The files in which a project's build is looked for. Paths are absolute."""

import os
from abc import ABC, abstractmethod
from collections.abc import Mapping
from pathlib import Path

from schemas.limits import MIB


class BuildFiles(ABC):
    """A file that is absent or unreadable is empty, since it then says nothing of the build."""

    @abstractmethod
    def text(self, path: Path, most: int = MIB) -> str:
        """The start of a file."""

    @abstractmethod
    def below(self, folder: Path) -> list[Path]:
        """The files and folders directly in a folder, sorted."""

    @abstractmethod
    def label(self, path: Path) -> Path:
        """The path as the user would write it."""


class FilesOnDisk(BuildFiles):
    def __init__(self, *, relative_labels: bool) -> None:
        self._relative_labels = relative_labels

    def text(self, path: Path, most: int = MIB) -> str:
        try:
            if path.is_file():
                with path.open(encoding="utf-8-sig", errors="replace") as stream:
                    return stream.read(most)
        except (OSError, ValueError):
            pass
        return ""

    def below(self, folder: Path) -> list[Path]:
        try:
            return sorted(folder.iterdir())
        except (OSError, ValueError):
            return []

    def label(self, path: Path) -> Path:
        return Path(os.path.relpath(path)) if self._relative_labels else path


class FilesInMemory(BuildFiles):
    """Texts by their POSIX names. It never touches the file system."""

    def __init__(self, texts: Mapping[str, str]) -> None:
        self._texts = {Path("/", name): text for name, text in texts.items()}
        self._folders: dict[Path, set[Path]] = {}
        for path in self._texts:
            for each in (path, *path.parents[:-1]):
                self._folders.setdefault(each.parent, set()).add(each)

    def text(self, path: Path, most: int = MIB) -> str:
        return self._texts.get(path, "")[:most].replace("\r\n", "\n")

    def below(self, folder: Path) -> list[Path]:
        return sorted(self._folders.get(folder, ()))

    def label(self, path: Path) -> Path:
        return Path(*path.parts[1:])
