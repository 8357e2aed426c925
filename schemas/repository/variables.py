"""Finds which Flux Kustomizations apply each document, and the variables that they fill in."""

import binascii
import posixpath
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from schemas.documents import Document, read_documents
from schemas.dry_run.manifests import manifests_in
from schemas.findings import InputError
from schemas.json_types import JsonObject, JsonValue, mapping, mappings, names, text, value_at
from schemas.loaders.kustomizations.files import NAMES, path_from
from schemas.loaders.kustomizations.flux import (
    KUSTOMIZATION,
    FluxObject,
    FluxSources,
    generated_resources,
)
from schemas.repository.filling import Variables
from schemas.repository.layout import PATCH
from schemas.repository.nearness import Nearness
from schemas.repository.reading import Contents

# In how many ways one object's variables may be filled in.
MOST_SETS = 256

_Values = dict[str, str | None]


class _Source(NamedTuple):
    """A ConfigMap or a Secret."""

    file: str
    namespace: str
    values: _Values
    # Whether a patch, or a file that is not at hand, may add to it.
    is_partial: bool = False


class _Applier(NamedTuple):
    """A Flux Kustomization, and the file by which the nearest sources are chosen."""

    flux: FluxObject
    file: str


class FluxVariables:
    """The variables of each document of a repository."""

    def __init__(self, contents: Contents) -> None:
        self._contents, self._layout = contents, contents.layout
        # By a file's path, or by the id of a rendered document.
        self._appliers: dict[str | int, list[_Applier]] = {}
        self._sets: dict[int, list[Variables | None]] = {}
        self._build_files: dict[int, str] = {}
        self._nearness: dict[tuple[str, str], dict[str | None, Nearness]] = {}
        # Whether each Flux Kustomization is seen as the cluster has it.
        self._is_whole = not contents.allows_variables
        self._substitutes = contents.allows_variables
        if contents.rendered:
            self._add_built()
        else:
            self._add_written()

    def of(self, document: Document) -> list[Variables | None]:
        """Each set that it is applied with, or None for none. Empty where Flux tells nothing."""
        appliers = self._appliers.get(id(document))
        appliers = appliers or self._appliers.get(posixpath.normpath(document.file), [])
        sets = [each for applier in appliers for each in self._sets_of(applier)]
        if sets and (self._is_whole or any(sets)):
            return sets
        return [Variables()] if self._substitutes else []

    @cached_property
    def is_in_use(self) -> bool:
        """Whether anything of Flux's is there, as in one folder of a repository that it applies."""
        return any(".toolkit.fluxcd.io/" in each.text for each in self._contents.documents)

    def _add_built(self) -> None:
        assert self._contents.rendered
        for build in self._contents.rendered.builds:
            self._build_files |= dict.fromkeys(map(id, build.documents), build.file)
            if build.flux:
                applier = _Applier(FluxObject(build.flux), build.file)
                self._substitutes |= "postBuild" in applier.flux.spec
                for document in build.documents:
                    self._appliers.setdefault(id(document), []).append(applier)

    def _add_written(self) -> None:
        if not any(KUSTOMIZATION[0] in each.text for each in self._contents.documents):
            return
        sources, tree = FluxSources(self._layout.tree), self._layout.tree
        self._substitutes |= bool(self._patched_in)
        for flux in sources.kustomizations:
            file = flux.document.file
            if self._layout.roles.get(posixpath.normpath(file)):
                continue
            self._substitutes |= "postBuild" in flux.spec
            if not (target := sources.path_of(flux, flux.spec, "path", file)) or not target.folder:
                continue
            # If only one of the repository's folders was given, a parent may be in another.
            self._is_whole &= not target.files.is_one_folder
            if own := tree.kustomization_in(target.folder):
                tops, files = [own], set()
            else:
                listed = generated_resources(target)
                files = {target.files[path] for path in listed if path in target.files}
                inner = (f"{path}/{name}" for path in listed for name in NAMES)
                tops = [target.files[path] for path in inner if path in target.files]
            folders = (f"{target.folder}/{each}" for each in names(flux.spec.get("components")))
            tops += filter(None, map(tree.kustomization_in, folders))
            applier = _Applier(flux, file)
            for path in files | self._layout.resources(tops):
                self._appliers.setdefault(path, []).append(applier)

    @cached_property
    def _patch_entries(self) -> list[JsonObject]:
        """The patches of kustomizations and of Flux. A build has applied them already."""
        if self._contents.rendered:
            return []
        holders = [x.value for at in self._layout.kustomizations for x in self._documents_at(at)]
        fluxes = (x for x in self._contents.documents if KUSTOMIZATION[0] in x.text)
        entries: list[JsonObject] = []
        for holder in map(mapping, (*holders, *(value_at(x.value, ("spec",)) for x in fluxes))):
            entries += mappings(holder.get("patches")) + mappings(holder.get("patchesJson6902"))
            entries += ({"patch": each} for each in names(holder.get("patchesStrategicMerge")))
        return entries

    @cached_property
    def _patch_texts(self) -> list[str]:
        roles = {} if self._contents.rendered else self._layout.roles
        files = (x for at, role in roles.items() if role == PATCH for x in self._documents_at(at))
        return [*(text(x.get("patch")) for x in self._patch_entries), *(x.text for x in files)]

    def _documents_at(self, path: str) -> list[Document]:
        try:
            return self._layout.tree.documents(path)
        except InputError:
            return []

    @cached_property
    def _patched_in(self) -> list[JsonObject]:
        """Each `postBuild` that a patch may give to a Flux Kustomization."""
        found = []
        for written in dict.fromkeys(x for x in self._patch_texts if "postBuild" in x):
            found.append(JsonObject())
            with suppress(InputError):
                patches = (each.value for each in read_documents(written, ""))
                found += (mapping(value_at(each, ("spec", "postBuild"))) for each in patches)
        return found

    def _sets_of(self, applier: _Applier) -> list[Variables | None]:
        if id(applier) not in self._sets:
            self._sets[id(applier)] = list(self._variables(applier))
        return self._sets[id(applier)]

    def _variables(self, applier: _Applier) -> Iterator[Variables | None]:
        """One set for each way to choose among sources that are equally near."""
        own = mapping(applier.flux.spec.get("postBuild"))
        # Which Kustomizations a patch selects is not worked out, so its sources only fill gaps.
        references = [x for each in self._patched_in for x in mappings(each.get("substituteFrom"))]
        references += mappings(own.get("substituteFrom"))
        choices = [self._nearest(each, applier) for each in references]
        is_open = bool(self._patched_in) or not all(choices)
        for number in range(max(map(len, choices), default=1) or 1):
            values: _Values = {}
            secrets: set[str] = set()
            for reference, sources in zip(references, choices, strict=True):
                if source := sources and sources[min(number, len(sources) - 1)]:
                    values |= source.values
                    is_open |= source.is_partial
                    if reference.get("kind") == "Secret":
                        secrets.update(filter(None, source.values.values()))
            values |= _values(own.get("substitute"))
            # A patch may be there to replace a value.
            values |= {
                x: None for each in self._patched_in for x in mapping(each.get("substitute"))
            }
            is_sure = bool(own) or not self._patched_in
            title = f"The Flux Kustomization {applier.flux.name}" * is_sure
            runs = values or is_open or own.get("substituteStrategy") == "Always"
            yield Variables(values, is_open, title, frozenset(secrets)) if runs else None

    def _nearest(self, reference: JsonObject, applier: _Applier) -> list[_Source]:
        """Of those of that name, as each cluster may have its own."""
        key = text(reference.get("kind")), text(reference.get("name"))
        if key not in self._sources:
            return []
        if key not in self._nearness:
            self._nearness[key] = _by_namespace(self._sources[key])
        known, namespace = self._nearness[key], applier.flux.namespace
        fitting = [known[each] for each in ("", namespace) if namespace and each in known]
        found = [each.nearest(applier.file) for each in fitting or [known[None]]]
        most = max(shared for shared, _ in found)
        numbers = sorted(x for shared, each in found if shared == most for x in each)
        return [self._sources[key][number] for number in numbers]

    @cached_property
    def _sources(self) -> dict[tuple[str, str], list[_Source]]:
        found: dict[tuple[str, str], list[_Source]] = {}
        for each in manifests_in(self._contents.documents):
            if each.api_version == "v1" and each.kind in ("ConfigMap", "Secret"):
                file = self._build_files.get(id(each.document), each.document.file)
                source = _Source(file, each.namespace, _data(each.object))
                found.setdefault((each.kind, each.name), []).append(source)
        for path in () if self._contents.rendered else self._layout.kustomizations:
            for key, source in self._generated(path):
                found.setdefault(key, []).append(source)
        for key, sources in found.items():
            is_merged = sources[1:] and any(each.is_partial for each in sources)
            if is_merged or self._is_patched(*key):
                unknown: _Values = dict.fromkeys(name for each in sources for name in each.values)
                found[key] = [_Source("", "", unknown, True)]
        return found

    def _is_patched(self, kind: str, name: str) -> bool:
        return (kind, name) in self._patched or (kind, "") in self._patched

    @cached_property
    def _patched(self) -> set[tuple[str, str]]:
        """The kinds and names that patches are aimed at. One with no name may select any."""
        aims = [entry["target"] for entry in self._patch_entries if "target" in entry]
        for written in self._patch_texts:
            with suppress(InputError):
                aims += (each.value for each in read_documents(written, ""))
        return {
            (text(aim.get("kind")), text(aim.get("name") or value_at(aim, ("metadata", "name"))))
            for aim in map(mapping, aims)
        }

    def _generated(self, path: str) -> Iterator[tuple[tuple[str, str], _Source]]:
        for document in self._documents_at(path):
            for kind, key in (("ConfigMap", "configMapGenerator"), ("Secret", "secretGenerator")):
                for entry in mappings(mapping(document.value).get(key)):
                    lines = names(entry.get("literals"))
                    is_partial = bool(entry.get("files") or entry.get("behavior"))
                    for written in names(entry.get("envs")):
                        content = self._text_at(path_from(path, written))
                        is_partial |= content is None
                        lines += (content or "").splitlines()
                    pairs = (x.strip().partition("=") for x in lines if not x.startswith("#"))
                    values = _values({name: value.strip("\"'") for name, _, value in pairs})
                    source = _Source(path, text(entry.get("namespace")), values, is_partial)
                    yield (kind, text(entry.get("name"))), source

    def _text_at(self, path: str) -> str | None:
        with suppress(InputError):
            if file := self._layout.tree.file(path):
                return file.read().decode(errors="replace")
        return None


def _by_namespace(sources: list[_Source]) -> dict[str | None, Nearness]:
    """All of them are under None too."""
    groups: dict[str | None, list[tuple[int, str]]] = {}
    for number, source in enumerate(sources):
        for namespace in (source.namespace, None):
            groups.setdefault(namespace, []).append((number, source.file))
    return {namespace: Nearness(group) for namespace, group in groups.items()}


def _data(source: JsonObject) -> _Values:
    values = _values(source.get("data"))
    if source.get("kind") == "Secret":
        values = _values({name: value and _decoded(value) for name, value in values.items()})
        values |= _values(source.get("stringData"))
    return values


def _decoded(value: str) -> str | None:
    try:
        return binascii.a2b_base64(value, strict_mode=True).decode()
    except ValueError:
        return None


def _values(written: JsonValue) -> _Values:
    """A value that is encrypted, or is itself filled in, is unknown. Flux drops line breaks."""
    return {
        name: value.replace("\n", "")
        if isinstance(value, str) and "${" not in value and not value.startswith("ENC[")
        else None
        for name, value in mapping(written).items()
    }
