"""What each kustomization makes of the CRDs that it includes."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from schemas.codes import LIMIT_EXCEEDED
from schemas.documents import Pointer
from schemas.findings import Finding, InputError
from schemas.kustomization import codes
from schemas.kustomization.folders import Folders
from schemas.kustomization.steps import Kustomization, Obstacle, Patch, Place, Stamp
from schemas.kustomization.targets import BadTarget, selects
from schemas.merge.json_patches import json_patch
from schemas.merge.kustomize import kustomize_merge
from schemas.merge.outcome import Refused
from schemas.model import mapping, text, value_at

# Components are applied anew wherever they are named, so a few can ask for any amount of work.
MAX_BUILDS = 10_000
MAX_DEPTH = 100


class Origin(NamedTuple):
    path: str
    document: int
    pointer: Pointer


@dataclass(frozen=True)
class Crd:
    first_name: str
    # None once a patch has deleted it.
    value: dict[str, Any] | None
    patches: tuple[Place, ...] = ()


@dataclass
class Built:
    crds: dict[Origin, Crd]
    # Whether it includes something that is not at hand, and may hold more.
    is_partial: bool = False


class Builder:
    def __init__(self, folders: Folders, kustomizations: dict[str, Kustomization]) -> None:
        self._folders, self._kustomizations = folders, kustomizations
        self._done: dict[tuple[str, str | None], Built] = {}
        self._open: list[str] = []
        self._builds = 0
        self.findings: list[Finding] = []

    def built(self, path: str, openapi: str | None = None) -> Built:
        """Raises `InputError` for a cycle, or past a limit."""
        if (path, openapi) not in self._done:
            self._done[path, openapi] = self._extended(Built({}), path, openapi)
        return self._done[path, openapi]

    def _extended(self, built: Built, path: str, openapi: str | None) -> Built:
        name = self._folders.name(path)
        self._builds += 1
        if path in self._open:
            raise InputError(codes.NOT_APPLIED.at("The kustomization includes itself.", file=name))
        if self._builds > MAX_BUILDS or len(self._open) > MAX_DEPTH:
            message = f"Kustomizations nest over {MAX_DEPTH} deep, or over {MAX_BUILDS:,} times."
            raise InputError(LIMIT_EXCEEDED.at(message, file=name))
        kustomization = self._kustomizations[path]
        # One schema holds for a whole build: the outermost that is named.
        openapi = openapi or kustomization.openapi
        self._open.append(path)
        try:
            built.is_partial |= bool(kustomization.absent)
            for file in kustomization.files:
                built.crds.update(self._crds_in(file))
            for base in (self.built(each, openapi) for each in kustomization.bases):
                built.crds |= base.crds
                built.is_partial |= base.is_partial
            for component in kustomization.components:
                self._extended(built, component, openapi)
        finally:
            self._open.pop()
        for step in kustomization.steps:
            if isinstance(step, Patch):
                self._patch(built, step, openapi)
            elif isinstance(step, Stamp):
                built.crds = {origin: _stamped(crd, step) for origin, crd in built.crds.items()}
            elif built.crds:
                self._fail(step)
        return built

    def _crds_in(self, path: str) -> Iterator[tuple[Origin, Crd]]:
        for number, pointer in self._folders.crds(path):
            value = value_at(self._folders.documents(path)[number].value, pointer)
            yield Origin(path, number, pointer), Crd(_name_of(value), value)

    def _fail(self, obstacle: Obstacle) -> None:
        self.findings.append(obstacle.place.finding(codes.NOT_APPLIED, obstacle.message))

    def _patch(self, built: Built, patch: Patch, openapi: str | None) -> None:
        try:
            chosen = [origin for origin, crd in built.crds.items() if _is_for(patch, crd)]
            schema = self._openapi(openapi) if chosen else None
        except (BadTarget, InputError) as error:
            self._fail(Obstacle(patch.place, f"The patch cannot be applied. {error}"))
            return
        for origin in chosen:
            crd = built.crds[origin]
            try:
                value = _patched(mapping(crd.value), patch, schema)
                built.crds[origin] = Crd(crd.first_name, value, (*crd.patches, patch.place))
            except Refused as error:
                self._fail(Obstacle(patch.place, f"The patch fails on {crd.first_name}. {error}"))
        if chosen or (patch.target is not None and not patch.target.get("kind")):
            return
        if built.is_partial:
            self._fail(Obstacle(patch.place, "The patch is for a CRD that is not among the files."))
        elif patch.target is None:
            wanted = f"{_name_of(patch.document.value)} of {patch.document.value.get('apiVersion')}"
            message = f"kustomize fails, as it includes no CRD {wanted} for this patch."
            self._fail(Obstacle(patch.place, message))
        else:
            message = "The patch's target matches no CRD."
            self.findings.append(patch.place.finding(codes.PATCH_IDLE, message))

    def _openapi(self, path: str | None) -> Any:
        if path is None:
            return None
        if not (documents := self._folders.documents(path)):
            raise InputError(
                codes.NOT_APPLIED.at(f"The `openapi` file {path} is missing or empty.")
            )
        return documents[0].value


def _name_of(value: Any) -> str:
    return text(value_at(value, ("metadata", "name")))


def _is_for(patch: Patch, crd: Crd) -> bool:
    if crd.value is None:
        return False
    if patch.target is not None:
        return selects(patch.target, crd.value, crd.first_name)
    written = patch.document.value
    is_named = _name_of(written) in (crd.first_name, _name_of(crd.value))
    return is_named and written.get("apiVersion") == crd.value.get("apiVersion")


def _patched(crd: dict[str, Any], patch: Patch, openapi: Any) -> Any:
    written = patch.document.value
    if not isinstance(written, dict):
        return json_patch(crd, written).object
    # With a target, the resource that the patch itself names does not count.
    identity = {key: crd.get(key) for key in ("apiVersion", "kind")}
    metadata = mapping(written.get("metadata")) | {"name": _name_of(crd)}
    aimed = written | identity | {"metadata": metadata}
    result = kustomize_merge(crd, aimed, openapi, patch_text=patch.document.text).object
    if result and patch.may_rename:
        result["metadata"]["name"] = _name_of(written)
    return result


def _stamped(crd: Crd, stamp: Stamp) -> Crd:
    if crd.value is None or not stamp.pairs:
        return crd
    metadata = mapping(crd.value.get("metadata"))
    metadata = metadata | {stamp.part: mapping(metadata.get(stamp.part)) | stamp.pairs}
    return replace(crd, value=crd.value | {"metadata": metadata})
