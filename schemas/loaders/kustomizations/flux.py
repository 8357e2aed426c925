"""Finds Flux's Kustomizations among some files, and the files that each one builds.

Upstream: github.com/fluxcd/pkg/kustomize
"""

import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

from schemas.documents import Document, Pointer
from schemas.findings import InputError
from schemas.json_types import JsonObject, JsonValue, mapping, mappings, text, value_at
from schemas.loaders.items import items_in
from schemas.loaders.kustomizations.files import NAMES, FileTree
from schemas.loaders.kustomizations.flux_globs import (
    IGNORED_BY_DEFAULT,
    copied,
    copied_from,
    not_ignored,
)

KUSTOMIZATION = "kustomize.toolkit.fluxcd.io", "Kustomization"
HELM_RELEASE = "helm.toolkit.fluxcd.io", "HelmRelease"

_MARK = b".fluxcd.io/"
# The name that `flux bootstrap` gives to the repository itself.
_BOOTSTRAP = "flux-system"
_LEVELS_ABOVE = 4


@dataclass(frozen=True)
class FluxObject:
    """An object of one of Flux's API groups, and where it is written."""

    document: Document
    pointer: Pointer = ()

    @cached_property
    def value(self) -> JsonObject:
        return mapping(value_at(self.document.value, self.pointer))

    @property
    def group_kind(self) -> tuple[str, str]:
        return text(self.value.get("apiVersion")).partition("/")[0], text(self.value.get("kind"))

    @property
    def name(self) -> str:
        return text(value_at(self.value, ("metadata", "name")))

    @property
    def namespace(self) -> str:
        return text(value_at(self.value, ("metadata", "namespace")))

    @property
    def spec(self) -> JsonObject:
        return mapping(self.value.get("spec"))

    def as_document(self) -> Document:
        """Out of the List that it may be in."""
        return Document(self.value, self.document.file) if self.pointer else self.document


class _Paths:
    """Paths by each folder that they are below, as a repository has many of both."""

    def __init__(self, paths: Iterable[str]) -> None:
        self._by_start: dict[str, list[str]] = {}
        for path in paths:
            if not path.startswith(("../", "/")):
                self._by_start.setdefault("./", []).append(path)
            for start in accumulate(f"{step}/" for step in path.split("/")[:-1]):
                self._by_start.setdefault(start, []).append(path)

    def below(self, folder: str) -> Sequence[str]:
        return self._by_start.get(f"{folder.rstrip('/')}/", ())


class SourceFiles(dict[str, str]):
    """Each file of a source, by its path there, with its path in the tree. It never changes."""

    @cached_property
    def paths(self) -> _Paths:
        return _Paths(self)

    @cached_property
    def is_one_folder(self) -> bool:
        """Whether its top holds one folder and nothing else."""
        return len(self.paths.below(next(iter(self), "").partition("/")[0])) == len(self)


@dataclass(frozen=True)
class FluxPath:
    """A path in a source that is made of the files at hand. It may lead nowhere."""

    files: SourceFiles
    # In the source, where "." is the top.
    path: str

    @property
    def below(self) -> Sequence[str]:
        return self.files.paths.below(self.path)

    @property
    def folder(self) -> str | None:
        """The path in the tree, if there is any file in it."""
        for path in self.below[:1]:
            steps = posixpath.relpath(path, self.path).count("/") + 1
            return posixpath.normpath(self.files[path] + "/.." * steps)
        return None


class Folders:
    """The folders that the tree's own files are in. A command may look on the disk instead."""

    def __init__(self, tree: FileTree) -> None:
        self._paths = _Paths(posixpath.normpath(file.name) for file in tree.given)

    def exists(self, folder: str) -> bool:
        return bool(self._paths.below(folder))

    def count_below(self, folder: str) -> int:
        return len(self._paths.below(folder))

    def files_below(self, folder: str) -> list[str]:
        """The paths from the folder."""
        start = 0 if folder == "." else len(folder.rstrip("/")) + 1
        return [path[start:] for path in self._paths.below(folder)]


def flux_objects(tree: FileTree) -> Iterator[FluxObject]:
    """Those that are written in the tree's own files. A file that cannot be read has none."""
    for file in tree.given:
        with suppress(InputError):
            if _MARK in file.read():
                for document in tree.documents(posixpath.normpath(file.name)):
                    for item in items_in(document.value):
                        if _MARK.decode() in item.api_version:
                            yield FluxObject(document, item.pointer)


class FluxSources:
    """Tells which of Flux's sources are the files at hand, and where their top is."""

    def __init__(self, tree: FileTree, folders: Folders | None = None) -> None:
        self._tree = tree
        self._folders = folders or self._given
        self.objects = list(flux_objects(tree))
        self.kustomizations = [x for x in self.objects if x.group_kind == KUSTOMIZATION]
        # The Kustomizations' paths, by their first steps.
        self._paths: dict[str, set[str]] = {}
        for path in {_clean(x.spec.get("path")) for x in self.kustomizations} - {"."}:
            self._paths.setdefault(path.partition("/")[0], set()).add(path)
        self._by_name: dict[tuple[str, str], list[FluxObject]] = {}
        for each in (x for x in self.objects if x.name):
            self._by_name.setdefault((each.group_kind[1], each.name), []).append(each)
        self._votes: dict[str, int] = {}
        self._tops: dict[tuple[str, str], str] = {}
        self._files: dict[tuple[str, str], SourceFiles] = {}

    def named(self, reference: JsonValue, namespace: str) -> FluxObject | None:
        """The object that a `sourceRef` or a `chartRef` names."""
        wanted = mapping(reference)
        found = self._by_name.get((text(wanted.get("kind")), text(wanted.get("name"))), ())
        namespace = text(wanted.get("namespace")) or namespace
        return min(found, key=lambda each: each.namespace != namespace, default=None)

    def path_of(self, owner: FluxObject, spec: JsonObject, key: str, file: str) -> FluxPath | None:
        """Follows `spec[key]` in `spec.sourceRef`. None where that source is elsewhere.

        `file` is where the owner is written, from which the repository's top is looked for.
        """
        reference, path = mapping(spec.get("sourceRef")), _clean(spec.get(key))
        if reference.get("kind") == "ExternalArtifact":
            files = self._artifact(text(reference.get("name")), file)
            return FluxPath(SourceFiles(files), path) if files else None
        if reference.get("kind") not in ("GitRepository", "OCIRepository", "Bucket"):
            return None
        source = self.named(reference, owner.namespace)
        # An image or a bucket may hold only a part of the repository.
        is_git = reference.get("kind") == "GitRepository"
        is_own = self._is_own(text(reference.get("name")), source) if is_git else None
        if is_own is False or "${" in path:
            return None
        if not (is_own or (path != "." and any(self._has(x, path) for x in self._above(file)))):
            return None
        found = FluxPath(self._source_files(self._top(file, path), source), path)
        return found if is_own or found.below else None

    def _is_own(self, name: str, source: FluxObject | None) -> bool | None:
        """None where nothing tells."""
        if name == _BOOTSTRAP:
            return True
        if source and self._own_repositories:
            return _repository(source) in self._own_repositories
        return None

    @cached_property
    def _own_repositories(self) -> set[str]:
        return set(map(_repository, self._by_name.get(("GitRepository", _BOOTSTRAP), ())))

    def _top(self, file: str, path: str) -> str:
        """Of the folders above a file, the one from which the most paths lead somewhere."""
        if (key := (posixpath.dirname(file), path)) not in self._tops:
            above = list(self._above(file))
            tops = [top for top in above if self._has(top, path)] or above
            self._tops[key] = max(tops, key=self._rank) if tops[1:] else tops[0]
        return self._tops[key]

    def _above(self, file: str) -> Iterator[str]:
        """The nearest first, as far as git's top, or else a little above all the files."""
        folder, spare = posixpath.dirname(posixpath.normpath(file)) or ".", _LEVELS_ABOVE
        for _ in range(folder.count("/") + 2 + _LEVELS_ABOVE):
            yield folder
            holds_all = self._given.count_below(folder) == len(self._tree.given)
            spare -= spare < _LEVELS_ABOVE or holds_all
            folder, inner = posixpath.normpath(f"{folder}/.."), folder
            if spare < 0 or self._is_git_top(inner) or not folder.strip("/"):
                return

    def _rank(self, top: str) -> tuple[int, bool, int]:
        if top not in self._votes:
            begun = (paths for first, paths in self._paths.items() if self._has(top, first))
            self._votes[top] = sum(self._has(top, each) for paths in begun for each in paths)
        return self._votes[top], self._is_git_top(top), self._given.count_below(top)

    @cached_property
    def _given(self) -> Folders:
        return Folders(self._tree)

    def _has(self, top: str, path: str) -> bool:
        return self._folders.exists(posixpath.normpath(f"{top}/{path}"))

    def _is_git_top(self, folder: str) -> bool:
        return self._has(folder, ".git") or bool(self._tree.file(f"{folder}/.git"))

    def _source_files(self, top: str, source: FluxObject | None) -> SourceFiles:
        ignore = text(source.spec.get("ignore")) if source else ""
        if (top, ignore) not in self._files:
            paths = {x: posixpath.normpath(f"{top}/{x}") for x in self._folders.files_below(top)}
            rules = [("", IGNORED_BY_DEFAULT)]
            for path in sorted(paths, key=len):
                folder, name = posixpath.split(path)
                if name == ".sourceignore" and (file := self._tree.file(paths[path])):
                    with suppress(InputError):
                        rules.append((folder, file.read().decode(errors="replace")))
            kept = not_ignored(paths, [*rules, ("", ignore)])
            self._files[top, ignore] = SourceFiles((path, paths[path]) for path in kept)
        return self._files[top, ignore]

    @cached_property
    def _artifacts(self) -> dict[str, list[tuple[FluxObject, JsonObject]]]:
        by_name: dict[str, list[tuple[FluxObject, JsonObject]]] = {}
        for each in (x for x in self.objects if x.group_kind[1] == "ArtifactGenerator"):
            for artifact in mappings(each.spec.get("artifacts")):
                if name := text(artifact.get("name")):
                    by_name.setdefault(name, []).append((each, artifact))
        return by_name

    def _artifact(self, name: str, file: str) -> dict[str, str]:
        """What the nearest ArtifactGenerator copies, if all of it is from these files."""
        if not (found := self._artifacts.get(name)):
            return {}
        generator, artifact = max(
            found, key=lambda x: posixpath.commonprefix([x[0].document.file, file]).count("/")
        )
        sources = {f"@{x.get('alias')}": x for x in mappings(generator.spec.get("sources"))}
        files: dict[str, str] = {}
        for operation in mappings(artifact.get("copy")):
            alias, _, glob = text(operation.get("from")).partition("/")
            reference = sources.get(alias, {})
            if reference.get("kind") == "ExternalArtifact":
                return {}
            spec: JsonObject = {"sourceRef": reference, "path": re.split(r"/?[^/]*[*?[{]", glob)[0]}
            source = self.path_of(generator, spec, "path", generator.document.file)
            if source is None or operation.get("strategy") not in (None, "Overwrite"):
                return {}
            start = copied_from(operation)
            paths = [start] if start in source.files else source.files.paths.below(start or ".")
            files |= {to: source.files[path] for to, path in copied(operation, paths)}
        return files


def generated_resources(target: FluxPath) -> list[str]:
    """What Flux lists for a folder with no kustomization: YAML files, and folders that have one.

    The paths are the source's.
    """
    folders = {posixpath.dirname(x) for x in target.below if posixpath.basename(x) in NAMES}
    listed = []
    for path in target.below:
        steps = path.split("/")
        above = ("/".join(steps[:count]) for count in range(1, len(steps)))
        if folder := next((each for each in above if each in folders), None):
            listed.append(folder)
        elif path.endswith((".yaml", ".yml")):
            listed.append(path)
    return sorted(set(listed), key=lambda path: path.split("/"))


def _clean(path: JsonValue) -> str:
    """Flux takes a path from the source's top, and never above it."""
    return posixpath.normpath(f"/{text(path).lstrip('/')}")[1:] or "."


def _repository(source: FluxObject) -> str:
    """The owner and the name, which are the same over SSH and HTTPS."""
    url = text(source.spec.get("url")).lower().rstrip("/").removesuffix(".git")
    return "/".join(re.split("[/:]", url)[-2:])
