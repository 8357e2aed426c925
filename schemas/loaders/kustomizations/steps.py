"""Reads one kustomization: what it includes, and what it may do to CRDs, in kustomize's order."""

import posixpath
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from schemas.documents import Document, read_documents
from schemas.findings import Code, Finding, InputError
from schemas.json_types import JsonObject, JsonValue, mapping, sequence, text
from schemas.loaders.crd import CRD_KIND
from schemas.loaders.kustomizations import codes
from schemas.loaders.kustomizations.files import FileTree, path_from
from schemas.loaders.kustomizations.targets import InvalidTarget, may_select_crds

# Built-in transformers that leave a CRD's names, versions and schemas alone.
_HARMLESS = "Annotations Hash ImageTag Label Namespace Prefix PrefixSuffix ReplicaCount Suffix"


class FileLine(NamedTuple):
    file: str
    line: int

    def finding(self, code: Code, message: str) -> Finding:
        return code.at(message, file=self.file, line=self.line)


@dataclass(frozen=True)
class Patch:
    place: FileLine
    # A strategic merge patch, or a list of operations.
    document: Document
    target: JsonObject | None
    may_rename: bool = False


@dataclass(frozen=True)
class CommonMetadata:
    """Labels or annotations for every resource. Later patches may select by them."""

    # "labels" or "annotations".
    part: str
    pairs: JsonObject


@dataclass(frozen=True)
class Unsupported:
    """A step that may change CRDs, and whose effect cannot be worked out."""

    place: FileLine
    message: str


Step = Patch | CommonMetadata | Unsupported


@dataclass
class Kustomization:
    """What one kustomization file includes, and the steps that may change CRDs."""

    # The paths of files, and of other kustomizations, each with the place that names it.
    files: dict[str, FileLine] = field(default_factory=dict)
    bases: dict[str, FileLine] = field(default_factory=dict)
    components: dict[str, FileLine] = field(default_factory=dict)
    steps: list[Step] = field(default_factory=list)
    # The paths of the files that it reads patches from.
    patch_files: set[str] = field(default_factory=set)
    openapi: str | None = None
    is_component: bool = False
    # A finding for each resource that may hold CRDs and is not among the files.
    absent: list[Finding] = field(default_factory=list)


def read_kustomization(path: str, tree: FileTree) -> Kustomization:
    """Raises `InputError` if its own file cannot be read."""
    documents = tree.documents(path)
    return _Reader(path, documents[0], tree).read() if documents else Kustomization()


class _Reader:
    def __init__(self, path: str, document: Document, tree: FileTree) -> None:
        self._path, self._document, self._tree = path, document, tree
        # kustomize takes its fields' names in any case.
        self._names = {name.lower(): name for name in mapping(document.value)}
        self._result = Kustomization(is_component=self._field("kind") == "Component")

    def read(self) -> Kustomization:
        result = self._result
        for place, entry in (*self._entries("resources"), *self._entries("bases")):
            self._include(place, text(entry), result.bases)
        for place, entry in self._entries("components"):
            self._include(place, text(entry), result.components)
        for name in ("helmCharts", "generators"):
            for place, _ in self._entries(name):
                message = f"`{name}` are not run, so any CRD that this one makes is left out."
                result.absent.append(place.finding(codes.RESOURCE_NOT_READ, message))
        if written := text(mapping(self._field("openapi")).get("path")):
            result.openapi = path_from(self._path, written)
        for name in ("patchesStrategicMerge", "patches"):
            self._add(name, lambda at, entry: self._patches(at, _as_patch(entry)))
        labels = [mapping(entry).get("pairs") for _, entry in self._entries("labels")]
        for pairs in (*labels, self._field("commonLabels")):
            result.steps.append(CommonMetadata("labels", mapping(pairs)))
        annotations = mapping(self._field("commonAnnotations"))
        result.steps.append(CommonMetadata("annotations", annotations))
        self._add("patchesJson6902", lambda at, entry: self._patches(at, mapping(entry)))
        self._add("replacements", self._replacements)
        self._add("transformers", self._transformers)
        return result

    def _field(self, name: str) -> JsonValue:
        return mapping(self._document.value).get(self._names.get(name.lower(), name))

    def _entries(self, name: str) -> Iterator[tuple[FileLine, JsonValue]]:
        value, key = self._field(name), self._names.get(name.lower(), name)
        if value is not None and not isinstance(value, list):
            place = FileLine(self._document.file, self._document.line_of(key))
            raise InputError(place.finding(codes.NOT_APPLIED, f"`{key}` must be a list."))
        for index, entry in enumerate(sequence(value)):
            yield FileLine(self._document.file, self._document.line_of(key, index)), entry

    def _add(self, name: str, steps_of: Callable[[FileLine, JsonValue], Iterable[Step]]) -> None:
        for place, entry in self._entries(name):
            try:
                self._result.steps += steps_of(place, entry)
            except (InputError, InvalidTarget) as error:
                message = f"This entry of `{name}` cannot be used. {error}"
                self._result.steps.append(Unsupported(place, message))

    def _include(self, place: FileLine, written: str, kustomizations: dict[str, FileLine]) -> None:
        path = path_from(self._path, written)
        is_local = written and not posixpath.isabs(written) and "://" not in written
        if is_local and self._tree.file(path):
            self._result.files[path] = place
        elif is_local and (found := self._tree.kustomization_in(path)):
            kustomizations[found] = place
        else:
            # What follows a URL's path, or precedes its host, can be a token.
            shown = written.partition("?")[0].rpartition("@")[2]
            message = f"{shown} is not among the files, so any CRD in it is left out."
            self._result.absent.append(place.finding(codes.RESOURCE_NOT_READ, message))

    def _loaded(self, written: str) -> list[Document]:
        path = path_from(self._path, written)
        if posixpath.isabs(written) or not self._tree.file(path):
            raise InputError(codes.NOT_APPLIED.at(f"{written} is not among the files."))
        self._result.patch_files.add(path)
        try:
            return self._tree.documents(path)
        except InputError as error:
            line = f":{error.findings[0].line}" if error.findings[0].line else ""
            raise InputError(codes.NOT_APPLIED.at(f"{written}{line}: {error}")) from None

    def _patches(self, place: FileLine, entry: JsonObject) -> Iterator[Step]:
        target = mapping(entry["target"]) if entry.get("target") is not None else None
        if target is not None and not may_select_crds(target):
            return
        inline, written = text(entry.get("patch")).strip(), text(entry.get("path"))
        if bool(inline) == bool(written):
            yield Unsupported(place, "A patch needs one of `path` and `patch`.")
            return
        documents = self._loaded(written) if written else read_documents(inline, place.file)
        if target is not None and len(documents) > 1:
            yield Unsupported(place, "A patch with a `target` must be one document.")
            return
        may_rename = mapping(entry.get("options")).get("allowNameChange") is True
        for document in documents:
            at = FileLine(document.file, document.line) if written else place
            if target is None and isinstance(document.value, list):
                yield Unsupported(place, "A JSON patch needs a `target`.")
            elif target is not None or mapping(document.value).get("kind") == CRD_KIND:
                yield Patch(at, document, target, may_rename)

    def _replacements(self, place: FileLine, entry: JsonValue) -> Iterator[Step]:
        written = text(mapping(entry).get("path"))
        values = [each.value for each in self._loaded(written)] if written else [entry]
        for replacement in (each for value in values for each in sequence(value) or [value]):
            for target in map(mapping, sequence(mapping(replacement).get("targets"))):
                paths = [text(path) for path in sequence(target.get("fieldPaths"))]
                found = next(filter(_changes_the_api, paths), None)
                if found and _may_replace_in_crds(mapping(target.get("select")), found):
                    message = f"A replacement writes {found}, which is not followed."
                    yield Unsupported(place, message)

    def _transformers(self, place: FileLine, entry: JsonValue) -> Iterator[Step]:
        written = text(entry)
        documents = read_documents(written, place.file) if "\n" in written else None
        if folder := not documents and self._tree.kustomization_in(path_from(self._path, written)):
            listed = [mapping(x.value).get("resources") for x in self._tree.documents(folder)]
            paths = [posixpath.join(written, text(each)) for x in listed for each in sequence(x)]
            documents = [document for path in paths for document in self._loaded(path)]
        for config in (mapping(each.value) for each in documents or self._loaded(written)):
            kind = text(config.get("kind"))
            name = kind.removesuffix("Transformer") if config.get("apiVersion") == "builtin" else ""
            if name in ("Patch", "PatchJson6902"):
                yield from self._patches(place, {"patch": config.get("jsonOp")} | config)
            elif name == "PatchStrategicMerge":
                for each in filter(None, (*sequence(config.get("paths")), config.get("patches"))):
                    yield from self._patches(place, _as_patch(each))
            elif name == "Replacement":
                for replacement in sequence(config.get("replacements")):
                    yield from self._replacements(place, replacement)
            elif name not in _HARMLESS.split():
                yield Unsupported(place, f"The transformer {kind} is not run, and may change CRDs.")


def _as_patch(entry: JsonValue) -> JsonObject:
    """In the older fields an entry is a path, or the patch itself."""
    if isinstance(entry, str):
        return {"patch" if "\n" in entry or entry.startswith("{") else "path": entry}
    return mapping(entry)


def _changes_the_api(path: str) -> bool:
    steps = path.lstrip(".").split(".")
    return steps[0] == "spec" and steps[1:3] != ["conversion", "webhook"]


def _may_replace_in_crds(select: JsonObject, path: str) -> bool:
    parts = ("group", "names", "scope", "versions", "conversion", "preserveUnknownFields")
    second = [*path.lstrip(".").split("."), parts[0]][1]
    return may_select_crds(select) and second in parts
