"""Chooses what to build among some files, and builds it.

That is each Flux Kustomization, and each kustomization that none of those and no other includes.
"""

import posixpath
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from schemas.codes import LIMIT_EXCEEDED
from schemas.documents import Document, Pointer
from schemas.findings import Finding, InputError
from schemas.json_types import mapping, text
from schemas.kustomization.building import Builder
from schemas.kustomization.inclusions import inner_overlays
from schemas.kustomization.resources import Resource
from schemas.kustomization.state import Build
from schemas.kustomization.trees import children, written_at
from schemas.loaders.codes import SKIPPED
from schemas.loaders.kustomizations.codes import OUTSIDE_FOLDER
from schemas.loaders.kustomizations.entries import Entry, Written
from schemas.loaders.kustomizations.files import FileTree
from schemas.loaders.kustomizations.flux import (
    HELM_RELEASE,
    KUSTOMIZATION,
    FluxObject,
    FluxSources,
    Folders,
    generated_resources,
)
from schemas.loaders.kustomizations.steps import (
    OLD_FLUX_PATCHES,
    FileLine,
    Kustomization,
    read_as_flux,
    read_or_empty,
)
from schemas.merge.kustomize.nodes import child, value_of
from schemas.overlays import codes
from schemas.structural.values import identity

# A Flux Kustomization can build others and patch them, and so itself.
_FLUX_DEPTH = 8
_MOST_FLUX_BUILDS = 2_000
_BUILT_WITH = "path patches components images targetNamespace namePrefix nameSuffix sourceRef"
_APPLIED_LATER = {
    HELM_RELEASE: ("spec", "postRenderers"),
    ("argoproj.io", "Application"): ("spec", "source", "kustomize", "patches"),
}


@dataclass(frozen=True)
class Followed:
    # A kustomization's file, or "Flux Kustomization NAME".
    title: str
    place: FileLine
    root: Kustomization
    flux: FluxObject | None = None
    # None if it was refused as a whole.
    build: Build | None = None


class Following:
    def __init__(
        self,
        tree: FileTree,
        folders: Folders | None,
        is_restricted: bool,
        is_excluded: Callable[[str], bool] = lambda _: False,
    ) -> None:
        """With `is_restricted`, a kustomization that is not Flux's may read only its own folder.

        An excluded file starts no build, but is read where another includes it.
        """
        self._tree, self._is_restricted, self._is_excluded = tree, is_restricted, is_excluded
        self._builder = Builder(tree, partial(read_or_empty, tree=tree))
        self._inclusions = self._builder.inclusions
        self._sources = FluxSources(tree, folders)
        self._roots: list[Kustomization] = []
        self._seen: set[object] = set()
        self.followed: list[Followed] = []
        self.findings: list[Finding] = []
        self._given = list(self._own_kustomizations())
        self._follow_all()

    @property
    def kustomizations(self) -> list[Kustomization]:
        """All that were reached."""
        return [each for root in self._roots for each in self._inclusions.reached_from(root)]

    def follow_inner_overlays(self) -> None:
        """Adds those that are deployed as they are, unless Flux says what is deployed."""
        reached: dict[bool, list[Kustomization]] = {True: [], False: []}
        for each in self.followed:
            reached[bool(each.flux)] += self._inclusions.reached_from(each.root)
        wanted = set(self._tree.kustomizations) - {each.path for each in reached[True]}
        for path in filter(wanted.__contains__, inner_overlays(reached[False])):
            root, place = (
                self._inclusions.kustomization_at(path),
                FileLine(self._tree.name(path), 1),
            )
            with suppress(InputError):
                # One that cannot be built by itself is only a part.
                if not (build := self._builder.built(root)).is_partial:
                    self.followed.append(Followed(place.file, place, root, build=build))

    def follow_unused_components(self) -> None:
        """Adds each by itself, for what its own steps make of its own objects."""
        reached = {each.path for each in self.kustomizations}
        unused = [self._inclusions.kustomization_at(x) for x in self._given if x not in reached]
        inner = {path for each in unused for path in each.components}
        for root in unused:
            if root.is_component and root.path not in inner:
                place = FileLine(self._tree.name(root.path), 1)
                self._follow(Followed(place.file, place, root))

    def _own_kustomizations(self) -> Iterator[str]:
        """A Flux Kustomization often has a file of the same name as kustomize's."""
        of_flux = {each.document.file for each in self._sources.kustomizations}
        for path in self._tree.kustomizations:
            name = self._tree.name(path)
            if name not in of_flux and not self._skips(name):
                yield path

    def _skips(self, name: str) -> bool:
        if is_excluded := self._is_excluded(name):
            self.findings.append(SKIPPED.at("It is excluded, so it starts no build.", file=name))
        return is_excluded

    def _follow_all(self) -> None:
        paths, outermost = self._given, self._inclusions.outermost
        given = list(map(self._inclusions.kustomization_at, paths))
        listed = {path for each in given for path in (*each.files, *each.patch_files)}
        # A folder of plugins' settings has a kustomization too.
        paths = [path for path in paths if path not in listed]
        written = [(x, Entry.of(x.document, x.pointer)) for x in self._sources.kustomizations]
        as_written = [
            self._root_of(x, entry, [])
            for x, entry in written
            if not self._is_excluded(x.document.file)
        ]
        for each, entry in written:
            # One that a kustomization lists is followed as that builds it.
            if posixpath.normpath(each.document.file) not in listed:
                self._follow_flux(each, entry, 0)
        for others in (list(filter(None, as_written)), self._roots):
            for path in outermost(paths, [*others, *self._roots]):
                place = FileLine(self._tree.name(path), 1)
                self._follow(Followed(place.file, place, self._inclusions.kustomization_at(path)))
        reached = {each.path for each in self.kustomizations}
        for kustomization in given:
            if kustomization.path not in reached and kustomization.steps:
                message = "No kustomization includes this component, so it was not followed."
                file = self._tree.name(kustomization.path)
                self.findings.append(codes.COMPONENT_UNUSED.at(message, file=file))

    def _follow(self, followed: Followed, depth: int = 0) -> None:
        """`depth` counts the builds above a Flux Kustomization."""
        self._roots.append(root := followed.root)
        try:
            if followed.flux is None and self._is_restricted:
                self._inclusions.require_beside(root)
            build = self._builder.built(root)
        except InputError as refusal:
            self.findings += map(_as_refusal, refusal.findings)
            self.followed.append(followed)
            return
        self.followed.append(replace(followed, build=build))
        for each in build.resources:
            if (each.id.group, each.id.kind) == KUSTOMIZATION:
                self._follow_flux(*self._as_built(each), depth + 1)
            at = _APPLIED_LATER.get((each.id.group, each.id.kind))
            if at and children(node := child(each.tree, *at)) and node and node.written:
                message = f"The patches in `{'.'.join(at)}` of {each.id.title} were not tried."
                place = FileLine(node.written.document.file, node.written.line)
                self.findings.append(place.finding(codes.PATCHES_NOT_TRIED, message))

    def _as_built(self, resource: Resource) -> tuple[FluxObject, Entry]:
        document = Document(value_of(resource.tree), self._tree.name(resource.origin.path))
        return FluxObject(document), Entry(
            document.value, (), partial(_located, resource, document)
        )

    def _follow_flux(self, found: FluxObject, entry: Entry, depth: int) -> None:
        place, title = FileLine.of(entry), f"Flux Kustomization {found.name}"
        key = place, identity([found.spec.get(name) for name in _BUILT_WITH.split()])
        if key in self._seen or self._skips(place.file):
            return
        self._seen.add(key)
        if depth > _FLUX_DEPTH or len(self._seen) > _MOST_FLUX_BUILDS:
            message = f"Flux Kustomizations build one another over {_FLUX_DEPTH} deep, or are over "
            self.findings.append(
                place.finding(codes.NOT_FOLLOWED, f"{message}{_MOST_FLUX_BUILDS:,}.")
            )
        elif root := self._root_of(found, entry, self.findings):
            self._follow(Followed(title, place, root, found), depth)

    def _root_of(
        self, found: FluxObject, entry: Entry, findings: list[Finding]
    ) -> Kustomization | None:
        spec, file = entry["spec"], found.document.file
        try:
            target = self._sources.path_of(found, found.spec, "path", file)
            if target and (folder := target.folder):
                if self._is_excluded(folder):
                    findings.append(SKIPPED.at("It is excluded, so it is not built.", file=folder))
                    return None
                listed = () if self._tree.kustomization_in(folder) else generated_resources(target)
                paths = [posixpath.relpath(each, target.path) for each in listed]
                return read_as_flux(folder, spec, paths, self._tree)
        except InputError as refusal:
            findings += map(_as_refusal, refusal.findings)
            return None
        source = mapping(found.spec.get("sourceRef"))
        message = f"The path {text(found.spec.get('path')) or '.'} of {text(source.get('kind'))} "
        message += f"{text(source.get('name'))} is not among the files."
        has_patches = any(spec[name].value for name in ("patches", "components", *OLD_FLUX_PATCHES))
        code = codes.NOT_FOLLOWED if has_patches else codes.OBJECTS_NOT_READ
        findings.append(FileLine.of(spec["path"]).finding(code, message))
        return None


def _located(resource: Resource, otherwise: Document, pointer: Pointer) -> Written:
    return written_at(resource.tree, pointer) or Written(otherwise)


def _as_refusal(finding: Finding) -> Finding:
    is_own = finding.code in (OUTSIDE_FOLDER, LIMIT_EXCEEDED)
    return finding if is_own else replace(finding, code=codes.BUILD_FAILS)
