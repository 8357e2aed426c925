"""Builds one kustomization: collects the CRDs that it includes, and applies its steps."""

from dataclasses import dataclass, replace

from schemas.codes import LIMIT_EXCEEDED
from schemas.findings import Finding, InputError
from schemas.json_types import JsonObject, JsonValue, mapping, text, value_at
from schemas.loaders.kustomizations import codes
from schemas.loaders.kustomizations.files import CrdLocation, FileTree
from schemas.loaders.kustomizations.steps import CommonMetadata, FileLine, Kustomization, Patch
from schemas.loaders.kustomizations.targets import InvalidTarget, selects
from schemas.merge.json_patches import json_patch
from schemas.merge.kustomize import kustomize_merge
from schemas.merge.outcome import Refused

# Components are applied anew wherever they are named, so a few can ask for any amount of work.
MAX_BUILDS = 10_000
MAX_DEPTH = 100


@dataclass(frozen=True)
class BuiltCrd:
    original_name: str
    # None once a patch has deleted it.
    value: JsonObject | None
    patches: tuple[FileLine, ...] = ()


@dataclass
class BuildResult:
    crds: dict[CrdLocation, BuiltCrd]
    # Whether it includes something that is not among the files, and may hold more.
    is_partial: bool = False


class Builder:
    """Builds kustomizations, each once for each `openapi` file that it is built with."""

    def __init__(self, tree: FileTree, kustomizations: dict[str, Kustomization]) -> None:
        self._tree, self._kustomizations = tree, kustomizations
        self._done: dict[tuple[str, str | None], BuildResult] = {}
        self._in_progress: list[str] = []
        self._builds = 0
        self.findings: list[Finding] = []

    def built(self, path: str, openapi: str | None = None) -> BuildResult:
        """Raises `InputError` for a cycle, or past a limit."""
        if (path, openapi) not in self._done:
            self._done[path, openapi] = self._build_onto(BuildResult({}), path, openapi)
        return self._done[path, openapi]

    def _build_onto(self, built: BuildResult, path: str, openapi: str | None) -> BuildResult:
        name = self._tree.name(path)
        self._builds += 1
        if path in self._in_progress:
            raise InputError(codes.NOT_APPLIED.at("The kustomization includes itself.", file=name))
        if self._builds > MAX_BUILDS or len(self._in_progress) > MAX_DEPTH:
            message = f"Kustomizations nest over {MAX_DEPTH} deep, or over {MAX_BUILDS:,} times."
            raise InputError(LIMIT_EXCEEDED.at(message, file=name))
        kustomization = self._kustomizations[path]
        # One schema holds for a whole build: the outermost that is named.
        openapi = openapi or kustomization.openapi
        self._in_progress.append(path)
        try:
            built.is_partial |= bool(kustomization.absent)
            for file in kustomization.files:
                found = self._tree.crds(file).items()
                built.crds |= {at: BuiltCrd(_name_of(crd), crd) for at, crd in found}
            for base in (self.built(each, openapi) for each in kustomization.bases):
                built.crds |= base.crds
                built.is_partial |= base.is_partial
            for component in kustomization.components:
                self._build_onto(built, component, openapi)
        finally:
            self._in_progress.pop()
        for step in kustomization.steps:
            if isinstance(step, Patch):
                self._patch(built, step, openapi)
            elif isinstance(step, CommonMetadata):
                built.crds = {at: _with_metadata(crd, step) for at, crd in built.crds.items()}
            elif built.crds:
                self._fail(step.place, step.message)
        return built

    def _fail(self, place: FileLine, message: str) -> None:
        self.findings.append(place.finding(codes.NOT_APPLIED, message))

    def _patch(self, built: BuildResult, patch: Patch, openapi: str | None) -> None:
        try:
            chosen = [origin for origin, crd in built.crds.items() if _is_target(patch, crd)]
            schema = self._openapi(openapi) if chosen else None
        except (InvalidTarget, InputError) as error:
            self._fail(patch.place, f"The patch cannot be applied. {error}")
            return
        for origin in chosen:
            crd = built.crds[origin]
            try:
                value = _patched(mapping(crd.value), patch, schema)
                built.crds[origin] = BuiltCrd(crd.original_name, value, (*crd.patches, patch.place))
            except Refused as error:
                self._fail(patch.place, f"The patch fails on {crd.original_name}. {error}")
        if chosen or (patch.target is not None and not patch.target.get("kind")):
            return
        if built.is_partial:
            self._fail(patch.place, "The patch is for a CRD that is not among the files.")
        elif patch.target is None:
            written = mapping(patch.document.value)
            name, version = _name_of(written), written.get("apiVersion")
            message = f"kustomize fails, as it includes no CRD {name} of {version} for this patch."
            self._fail(patch.place, message)
        else:
            message = "The patch's target matches no CRD."
            self.findings.append(patch.place.finding(codes.PATCH_IDLE, message))

    def _openapi(self, path: str | None) -> JsonObject | None:
        if path is None:
            return None
        if not (documents := self._tree.documents(path)):
            message = f"The `openapi` file {path} is missing or empty."
            raise InputError(codes.NOT_APPLIED.at(message))
        return mapping(documents[0].value)


def _name_of(value: JsonValue) -> str:
    return text(value_at(value, ("metadata", "name")))


def _is_target(patch: Patch, crd: BuiltCrd) -> bool:
    if crd.value is None:
        return False
    if patch.target is not None:
        return selects(patch.target, crd.value, crd.original_name)
    written = mapping(patch.document.value)
    is_named = _name_of(written) in (crd.original_name, _name_of(crd.value))
    return is_named and written.get("apiVersion") == crd.value.get("apiVersion")


def _patched(crd: JsonObject, patch: Patch, openapi: JsonObject | None) -> JsonObject | None:
    written = patch.document.value
    if not isinstance(written, dict):
        patched = json_patch(crd, written).object
        return None if patched is None else mapping(patched)
    # With a target, the resource that the patch itself names does not count.
    identity = {key: crd.get(key) for key in ("apiVersion", "kind")}
    metadata = mapping(written.get("metadata")) | {"name": _name_of(crd)}
    aimed = written | identity | {"metadata": metadata}
    result = kustomize_merge(crd, aimed, openapi, patch_text=patch.document.text).object
    if result and patch.may_rename:
        result["metadata"] = mapping(result["metadata"]) | {"name": _name_of(written)}
    return None if result is None else mapping(result)


def _with_metadata(crd: BuiltCrd, common: CommonMetadata) -> BuiltCrd:
    if crd.value is None or not common.pairs:
        return crd
    metadata = mapping(crd.value.get("metadata"))
    metadata = metadata | {common.part: mapping(metadata.get(common.part)) | common.pairs}
    return replace(crd, value=crd.value | {"metadata": metadata})
