"""Finds the folder from which the go command would build an import.

Upstream: cmd/go/internal/modload
"""

import posixpath
import re
from functools import cached_property
from typing import NamedTuple

from schemas.generators.go.build_constraints import has_buildable_name
from schemas.generators.go.file_trees import Tree
from schemas.generators.go.module_files import Module, ModuleFile, escaped, precedence

# From this release on, a go.mod lists all that its packages need, and Go reads no further.
_PRUNED_SINCE = (1, 17)
_VENDORED_SINCE = (1, 14)


class PackageFolder(NamedTuple):
    folder: str
    # In the user's modules, or in a folder that `replace` names.
    is_own: bool


class Modules:
    """The modules around the user's files. Those of one go.work share a `BuildList`."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._files: dict[str, ModuleFile] = {}
        self._lists: dict[str, BuildList] = {}

    def import_path(self, folder: str) -> str | None:
        """The path by which a folder's package is imported, if a go.mod is in it or above it."""
        if (root := self._nearest(folder, "go.mod")) is None:
            return None
        module = self._file(root, "go.mod").module
        return posixpath.normpath(f"{module}/{folder.removeprefix(root)}").lstrip("/")

    def build_list(self, folder: str) -> "BuildList":
        """That of the go command when it is run in the folder."""
        root = self._nearest(folder, "go.mod")
        work = self._work_file(root) if root else None
        key = f"{work.folder}/go.work" if work else root or ""
        if key not in self._lists:
            roots = work.uses if work else [root] if root else []
            mains = [self._file(r, "go.mod") for r in roots if "go.mod" in self._tree.names(r)]
            self._lists[key] = BuildList(self._tree, mains, work)
        return self._lists[key]

    def _work_file(self, root: str) -> ModuleFile | None:
        """Go refuses to build a module that the go.work leaves out. Here it stands alone."""
        chosen = self._tree.settings.get("GOWORK", "auto")
        if chosen == "auto":
            folder, name = self._nearest(root, "go.work"), "go.work"
        else:
            folder, name = posixpath.split(chosen.replace("\\", "/"))
        work = self._file(folder, name) if folder else None
        return work if work and root in work.uses else None

    def _file(self, folder: str, name: str) -> ModuleFile:
        if (path := posixpath.join(folder, name)) not in self._files:
            self._files[path] = ModuleFile(folder, self._tree.read(path))
        return self._files[path]

    def _nearest(self, folder: str, name: str) -> str | None:
        while name not in self._tree.names(folder):
            if folder == (folder := posixpath.dirname(folder)):
                return None
        return folder


class BuildList:
    """The main modules, and the one version of each other module that Go selects for them."""

    def __init__(self, tree: Tree, mains: list[ModuleFile], work: ModuleFile | None) -> None:
        self._tree = tree
        self._mains = {main.module: main for main in mains}
        self._work = work
        # Where the user's modules disagree on a replacement, the go.work decides.
        self._deciding = [work, *mains] if work else mains

    @property
    def go_release(self) -> tuple[int, ...]:
        return self._deciding[0].go if self._deciding else ()

    def home(self, path: str) -> PackageFolder | None:
        """Where Go's own choice is not there to read, the other of vendor/ and the cache serves."""
        if ".." in (steps := path.split("/")):
            return None
        vendored = self._package(self._vendor, path) if self._vendor else None
        for length in range(len(steps), 0, -1):
            module, below = "/".join(steps[:length]), "/".join(steps[length:])
            main = self._mains.get(module)
            if main and (folder := self._package(main.folder, below)):
                return PackageFolder(folder, True)
            source = None if main or (vendored and self._uses_vendor) else self._source(module)
            if source and (root := self._root(source)) and (folder := self._package(root, below)):
                return PackageFolder(folder, not source.version)
        return PackageFolder(vendored, False) if vendored else None

    def version(self, module: str) -> str | None:
        source = self._source(module)
        return source.version if source else None

    @cached_property
    def _vendor(self) -> str | None:
        if self._deciding:
            return posixpath.join(self._deciding[0].folder, "vendor")
        return None if self._tree.module_cache else "/vendor"

    @cached_property
    def _uses_vendor(self) -> bool:
        if modes := re.findall(r"-mod=(\w+)", self._tree.settings.get("GOFLAGS", "")):
            return bool(modes[-1] == "vendor")
        if not (self._deciding and self._vendor):
            return False
        is_listed = "modules.txt" in self._tree.names(self._vendor)
        listed = self._tree.read(f"{self._vendor}/modules.txt") if is_listed else ""
        is_for_work = listed.startswith("## workspace")
        return is_for_work == bool(self._work) and self._deciding[0].go >= _VENDORED_SINCE

    @cached_property
    def _selected(self) -> dict[str, str]:
        """Minimal version selection: the highest version that any module in the graph requires."""
        mains = self._mains.values()
        # Go builds a lone module only if its go.mod already has the versions that it selects.
        pending = [(main, bool(self._work) or main.go < _PRUNED_SINCE) for main in mains]
        excluded = {module for main in mains for module in main.excludes}
        selected: dict[str, str] = {}
        opened: set[tuple[Module, bool]] = set()
        while pending:
            file, goes_on = pending.pop()
            is_unpruned = file.go < _PRUNED_SINCE or (goes_on and file not in mains)
            for module in (each for each in file.requires if each not in excluded):
                known = selected.get(module.path, module.version)
                selected[module.path] = max(known, module.version, key=precedence)
                if (goes_on or is_unpruned) and (module, is_unpruned) not in opened:
                    opened.add((module, is_unpruned))
                    required = self._module_file(self._replaced(module))
                    pending += [(required, is_unpruned)] if required else []
        return selected

    def _source(self, path: str) -> Module | None:
        source = self._replaced(asked := Module(path, self._selected.get(path, "")))
        return source if asked.version or source != asked else None

    def _replaced(self, module: Module) -> Module:
        return next(filter(None, (file.replacement(module) for file in self._deciding)), module)

    def _root(self, source: Module) -> str | None:
        if not source.version:
            return source.path
        cache = self._tree.module_cache
        return f"{cache}/{escaped('@'.join(source))}" if cache else None

    def _module_file(self, source: Module) -> ModuleFile | None:
        folder, name = source.path, "go.mod"
        if source.version:
            folder = f"{self._tree.module_cache}/cache/download/{escaped(source.path)}/@v"
            name = f"{escaped(source.version)}.mod"
        if name not in self._tree.names(folder):
            return None
        return ModuleFile(folder, self._tree.read(posixpath.join(folder, name)))

    def _package(self, root: str, below: str) -> str | None:
        folder = root
        for step in filter(None, below.split("/")):
            folder = posixpath.join(folder, step)
            # A folder with a go.mod of its own is another module. Under vendor/ each one is.
            if root != self._vendor and "go.mod" in self._tree.names(folder):
                return None
        return folder if any(map(has_buildable_name, self._tree.names(folder))) else None
