"""go.mod files, and the folder in which an import's source is found."""

import posixpath
import re
from collections.abc import Iterator

from schemas.generators.go.constraints import has_buildable_name
from schemas.generators.go.trees import Tree


class Modules:
    """The modules around the user's files. Where they disagree, the first one seen decides."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._roots: dict[str, str] = {}
        self._local: dict[str, str] = {}
        self._downloaded: dict[str, tuple[str, str]] = {}
        self._vendors: list[str] = []

    def import_path(self, folder: str) -> str | None:
        """The path by which a folder's package is imported, if a go.mod is in it or above it."""
        if (root := self._nearest(folder, "go.mod")) is None:
            return None
        if root not in self._roots:
            self._add(root)
        return posixpath.normpath(f"{self._roots[root]}/{folder.removeprefix(root)}").lstrip("/")

    def own_folder(self, path: str) -> str | None:
        """In the user's modules, or in a folder that `replace` or go.work names."""
        for module, below in _splits(path):
            if module in self._local and (found := self._package(self._local[module], below)):
                return found
        return None

    def dependency_folder(self, path: str) -> str | None:
        """Under vendor/, or else in the module cache."""
        for vendor in (*self._vendors, "/vendor" if not self._tree.module_cache else ""):
            if vendor and (found := self._package(vendor, path)):
                return found
        for module, below in _splits(path):
            if self._tree.module_cache and module in self._downloaded:
                name = re.sub(
                    "[A-Z]", lambda c: f"!{c[0].lower()}", "@".join(self._downloaded[module])
                )
                if found := self._package(f"{self._tree.module_cache}/{name}", below):
                    return found
        return None

    def required_version(self, module: str) -> str | None:
        return self._downloaded[module][1] if module in self._downloaded else None

    def _package(self, root: str, below: str) -> str | None:
        folder = posixpath.normpath(posixpath.join(root, below))
        return folder if any(map(has_buildable_name, self._tree.names(folder))) else None

    def _nearest(self, folder: str, name: str) -> str | None:
        while name not in self._tree.names(folder):
            if folder == (folder := posixpath.dirname(folder)):
                return None
        return folder

    def _add(self, root: str) -> None:
        self._roots[root] = ""
        self._vendors.append(posixpath.join(root, "vendor"))
        if workspace := self._nearest(root, "go.work"):
            self._apply(workspace, "go.work")
        self._apply(root, "go.mod")

    def _apply(self, root: str, name: str) -> None:
        lines = list(_directives(self._tree.read(posixpath.join(root, name))))
        # A replacement comes before the requirement that it replaces.
        for line in sorted(lines, key=lambda line: line[0] == "require"):
            match line:
                case ["module", module]:
                    self._roots[root] = module
                    self._local[module] = root
                case ["use", folder]:
                    used = posixpath.normpath(posixpath.join(root, folder))
                    if used not in self._roots and "go.mod" in self._tree.names(used):
                        self._add(used)
                case ["replace", module, *_, "=>", folder]:
                    self._local.setdefault(module, posixpath.normpath(posixpath.join(root, folder)))
                case ["replace", module, *_, "=>", other, version]:
                    self._downloaded.setdefault(module, (other, version))
                case ["require", module, version]:
                    self._downloaded.setdefault(module, (module, version))


def _directives(text: str) -> Iterator[list[str]]:
    block: list[str] = []
    for line in text.removeprefix("\ufeff").splitlines():
        words = re.findall(r'"[^"]*"|[()]|[^\s()]+', line.partition("//")[0])
        if words == [")"]:
            block = []
        elif words[-1:] == ["("]:
            block = words[:-1]
        elif words:
            yield block + [word.strip('"') for word in words]


def _splits(path: str) -> Iterator[tuple[str, str]]:
    """Each way to read an import as a module and a folder in it, the longest module first."""
    steps = path.split("/")
    if ".." not in steps:
        for length in range(len(steps), 0, -1):
            yield "/".join(steps[:length]), "/".join(steps[length:])
