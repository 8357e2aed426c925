"""The user's Go packages, and the others that they import."""

import posixpath
import re
from collections.abc import Iterable
from typing import NamedTuple

from schemas.findings import Finding
from schemas.generators import codes
from schemas.generators.builder.known_types import EXTENSIONS, MACHINERY
from schemas.generators.declarations import Package, Span
from schemas.generators.go.build_constraints import has_buildable_name, is_built, package_name
from schemas.generators.go.bundled import bundled_package, is_bundled
from schemas.generators.go.file_trees import Tree
from schemas.generators.go.modules import BuildList, Modules, PackageFolder
from schemas.generators.go.reader import read_package
from schemas.generators.go.syntax import GoFile
from schemas.generators.library import Library

_MAY_HOLD_A_KIND = re.compile(r"\+groupName|\bObjectMeta\s+[`\"]")
# All that a schema takes from a dependency's file. Most generated code has none of it.
_WORTH_PARSING = ("\ntype ", ") MarshalJSON(", ") MarshalText(", "+kubebuilder:")
# As gofmt lays one out. A raw string could hold a line that only looks like its end.
_BODY = re.compile(r"(\nfunc [^\n/`]*\{)(\n(?:\t[^\n`]*+\n|\n)*+)\}(?=\n)")
# controller-gen knows their types by these names, whichever copy is built.
_KNOWN_BY_PATH = (MACHINERY, EXTENSIONS)


class _GivenPackage(NamedTuple):
    name: str
    folder: str
    in_module: bool
    texts: dict[str, str]


class Workspace:
    """Reads packages as they are asked for. Dependencies that `known` has read are shared."""

    def __init__(self, tree: Tree, paths: Iterable[str], known: "Workspace | None" = None) -> None:
        self.findings: list[Finding] = []
        loaded = known.library.loaded() if known else []
        self.library: Library = Library((x for x in loaded if x.origin != "project"), self._load)
        self.modules: Modules = known.modules if known else Modules(tree)
        self._tree = tree
        self._given: dict[str, _GivenPackage] = {}
        # By `Package.path`: where each import was found, and the modules that its own are among.
        self._homes: dict[str, tuple[PackageFolder, BuildList]] = known._homes if known else {}
        self._build_lists: dict[str, BuildList] = {}
        self._reading: list[str] = []
        self._assumed: set[tuple[str, str]] = set()
        folders: dict[str, dict[str, str]] = {}
        for path in paths:
            if is_built(text := tree.read(path)):
                folders.setdefault(posixpath.dirname(path), {})[path] = text
        for folder in sorted(folders):
            self._add_folder(folder, folders[folder])

    def roots(self) -> list[Package]:
        """The packages to look for kinds in. In a whole repository, most need not be parsed."""
        texts = {path: given.texts.values() for path, given in self._given.items()}
        likely = [path for path in texts if any(map(_MAY_HOLD_A_KIND.search, texts[path]))]
        chosen = likely if likely and len(self._given) > 8 else self._given
        return [package for path in chosen if (package := self.library.package(path))]

    def required_version(self, module: str) -> str | None:
        lists = (self.modules.build_list(given.folder) for given in self._given.values())
        return next(filter(None, (each.version(module) for each in lists)), None)

    def locate(self, path: str, among: BuildList) -> str | None:
        """The `Package.path` of an import. Separate modules may each build another copy of it."""
        if (home := among.home(path)) is None:
            return path if path in self._given else None
        if path in self._given:
            first = self._given[path].folder
        else:
            first = self._homes.setdefault(path, (home, among))[0].folder
        if first != home.folder and not path.startswith(_KNOWN_BY_PATH):
            path = f"{path} ({self._tree.label(home.folder)})"
            self._homes.setdefault(path, (home, among))
        return path

    def find(self, path: str, span: Span, importer: str) -> str:
        if found := self.locate(path, self._build_lists[importer]):
            return found
        # With no go.mod, the end of an import's path is all there is to go by.
        endings = {
            own: len(ending)
            for own, given in self._given.items()
            if not given.in_module and own not in self._reading
            for ending in _endings(given)
            if f"/{path}".endswith(ending)
        }
        if not endings or is_bundled(path):
            return path
        found = max(endings, key=endings.__getitem__)
        self.assume(path, found, span)
        return found

    def name_of(self, path: str, importer: str) -> str | None:
        if (found := self.locate(path, self._build_lists[importer])) is None:
            return None
        given = self._given.get(found)
        return given.name if given else _main_name(self._texts(self._homes[found][0].folder))

    def declares(self, path: str, name: str, importer: str) -> bool:
        path = self.locate(path, self._build_lists[importer]) or path
        package = None if path in self._reading else self.library.package(path)
        return bool(package and package.declares(name))

    def assume(self, qualifier: str, path: str, span: Span) -> None:
        if (qualifier, path) not in self._assumed:
            self._assumed.add((qualifier, path))
            message = f"{qualifier} is not imported, and was taken to be {path}."
            if path in self._given:
                message = f"With no go.mod to go by, {qualifier} was taken to be {path}."
            self.findings.append(codes.at(codes.ASSUMED_IMPORT, message, span))

    def _add_folder(self, folder: str, texts: dict[str, str]) -> None:
        main, import_path = _main_name(texts), self.modules.import_path(folder)
        for path, text in texts.items():
            # Pasted files have no folders, so one folder may hold several packages.
            name = package_name(text) or main
            if import_path:
                own = import_path if name == main else f"{import_path}/{name}"
            else:
                shown = posixpath.dirname(self._tree.label(path).replace("\\", "/"))
                own = shown if shown and name == main else posixpath.join(shown, name or "main")
                own = f"./{own.lstrip('/')}"
            given = self._given.setdefault(own, _GivenPackage(name, folder, bool(import_path), {}))
            given.texts[path] = text

    def _texts(self, folder: str, leaving: Iterable[str] = ()) -> dict[str, str]:
        names = filter(has_buildable_name, self._tree.names(folder))
        paths = [posixpath.join(folder, name) for name in names]
        texts = {path: self._tree.read(path) for path in paths if path not in leaving}
        return {path: text for path, text in texts.items() if is_built(text)}

    def _load(self, path: str) -> Package | None:
        if given := self._given.get(path):
            return self._read_given(path, given)
        if path not in self._homes:
            return bundled_package(path)
        (folder, own), among = self._homes[path]
        texts = self._texts(folder)
        name = _main_name(texts)
        texts = {file: t for file, t in texts.items() if package_name(t) == name}
        if not own:
            signs = list(_WORTH_PARSING)
            if any("+k8s:enum" in text for text in texts.values()):
                signs.append("\nconst ")
            worth = (file for file in texts if any(sign in texts[file] for sign in signs))
            texts = {file: _BODY.sub(_without_statements, texts[file]) for file in worth}
        package = Package(path, name, origin="project" if own else "dependency")
        package.go_release = among.go_release
        self.findings += self._read(package, texts, among)
        return package

    def _read_given(self, path: str, given: _GivenPackage) -> Package:
        """A file given alone is still part of its package, if that is in a module."""
        beside = self._texts(given.folder, given.texts) if given.in_module else {}
        beside = {file: t for file, t in beside.items() if package_name(t) == given.name}
        among = self.modules.build_list(given.folder)
        package = Package(path, given.name, go_release=among.go_release)
        findings = self._read(package, given.texts | beside, among)
        borrowed = set(map(self._tree.label, beside))
        self.findings += [finding for finding in findings if finding.file not in borrowed]
        package.borrowed = {
            name for name, each in package.types.items() if each.span and each.span.file in borrowed
        }
        return package

    def _read(self, package: Package, texts: dict[str, str], among: BuildList) -> list[Finding]:
        files = [GoFile(self._tree.label(path), text) for path, text in texts.items()]
        errors = [file.syntax_error() for file in files]
        sound = [file for file, error in zip(files, errors, strict=True) if not error]
        self._build_lists[package.path] = among
        self._reading.append(package.path)
        try:
            return [*filter(None, errors), *read_package(package, sound, self)]
        finally:
            self._reading.pop()


def _without_statements(found: re.Match[str]) -> str:
    """Most of a dependency is its functions' statements, which no schema needs parsed."""
    return found[0] if "/*" in found[2] else found[1] + "\n" * found[2].count("\n") + "}"


def _main_name(texts: dict[str, str]) -> str:
    names = [name for name in map(package_name, texts.values()) if name]
    return next((name for name in names if name != "main"), names[0] if names else "")


def _endings(given: _GivenPackage) -> list[str]:
    steps = given.folder.strip("/").split("/")
    return [f"/{given.name}", *("/" + "/".join(steps[start:]) for start in range(len(steps))[::-1])]
