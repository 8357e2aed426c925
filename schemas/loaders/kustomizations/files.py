"""The files that kustomizations name, by path, each read once."""

import posixpath
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from schemas.documents import Document, ParseBudget, Pointer
from schemas.documents.text import as_utf8
from schemas.findings import Finding, InputError, passes
from schemas.json_types import JsonObject, mapping, value_at
from schemas.loaders import InputFile
from schemas.loaders.crd import CRD_KIND
from schemas.loaders.detect import file_documents
from schemas.loaders.items import items_in

NAMES = ("kustomization.yaml", "kustomization.yml", "Kustomization")

# Finds a file that is not among the input, by a path in the form of the input's names.
Beside = Callable[[str], InputFile | None]


class Location(NamedTuple):
    """Where an object is among the files."""

    path: str
    document: int
    pointer: Pointer


def path_from(file: str, written: str) -> str:
    """Resolves a path that is written in a file against that file's folder."""
    return posixpath.normpath(posixpath.join(posixpath.dirname(file), written))


class FileTree:
    """The input's files by normalized path, and those that `beside` finds on demand."""

    def __init__(
        self,
        files: list[InputFile],
        beside: Beside | None,
        resolved: Callable[[str], str] = posixpath.normpath,
    ) -> None:
        """`resolved` gives a path without its links, for files that are on a disk."""
        self.given, self.resolved = files, resolved
        self._beside = beside
        self._files: dict[str, InputFile | None] = {posixpath.normpath(x.name): x for x in files}
        self.kustomizations = sorted(p for p in self._files if posixpath.basename(p) in NAMES)
        self._documents: dict[str, list[Document]] = {}
        self._left_out: dict[str, list[Finding]] = {}
        self._mentions: dict[str, bool] = {}
        self._budget = ParseBudget()

    def file(self, path: str) -> InputFile | None:
        if path not in self._files:
            self._files[path] = self._beside(path) if self._beside else None
        return self._files[path]

    def name(self, path: str) -> str:
        """Returns the file's name as the user wrote it, for findings."""
        file = self.file(path)
        return file.name if file else path

    def kustomization_in(self, folder: str) -> str | None:
        paths = (posixpath.normpath(posixpath.join(folder, name)) for name in NAMES)
        return next(filter(self.file, paths), None)

    def documents(self, path: str) -> list[Document]:
        """Raises `InputError` if the file cannot be read. One that is missing has none."""
        if path not in self._documents and (file := self.file(path)):
            found = file_documents(file.name, file.read(), self._budget)
            self._documents[path], self._left_out[path] = found
        return self._documents.get(path, [])

    def whole_documents(self, path: str) -> list[Document]:
        """As `documents`, but one broken document among sound ones raises `InputError` too."""
        documents = self.documents(path)
        if faults := [each for each in self._left_out.get(path, ()) if not passes([each])]:
            raise InputError(faults[0])
        return documents

    def is_beside(self, path: str, kustomization: str) -> bool:
        """Whether a path is in or below a kustomization's folder."""
        folder = self.resolved(posixpath.dirname(kustomization) or ".")
        found = self.resolved(path)
        if folder == ".":
            return not posixpath.isabs(found) and found.split("/")[0] != ".."
        return f"{found}/".startswith(f"{folder.rstrip('/')}/")

    def mentions_crds(self, path: str) -> bool:
        """A quick test that spares parsing. A file that cannot be read is left to the loader."""
        if path not in self._mentions and (file := self.file(path)):
            with suppress(InputError):
                self._mentions[path] = CRD_KIND.encode() in as_utf8(file.read())
        return self._mentions.get(path, False)

    def crds(self, path: str) -> dict[Location, JsonObject]:
        try:
            documents = self.documents(path) if self.mentions_crds(path) else []
        except InputError:
            return {}
        return {
            Location(path, number, item.pointer): mapping(value_at(document.value, item.pointer))
            for number, document in enumerate(documents)
            for item in items_in(document.value)
            if item.kind == CRD_KIND
        }
