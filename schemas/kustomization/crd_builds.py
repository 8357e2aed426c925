"""Builds only the CRDs of a kustomization, with only the steps that may change them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from schemas.findings import Finding
from schemas.json_types import JsonObject, mapping, mappings, names
from schemas.kustomization.resources import Resource
from schemas.kustomization.state import Applied, Build, Unmatched
from schemas.loaders.crd import CRD_KIND
from schemas.loaders.kustomizations import codes
from schemas.loaders.kustomizations.files import FileTree, Location
from schemas.loaders.kustomizations.steps import FileLine, Kustomization, Patch, Step, Unsupported
from schemas.loaders.kustomizations.targets import may_select_crds
from schemas.merge.kustomize.nodes import value_of

# Later patches may select by these.
_METADATA = ("labels", "commonLabels", "commonAnnotations")


@dataclass(frozen=True)
class BuiltCrd:
    original_name: str
    # None once a patch has deleted it.
    value: JsonObject | None
    patches: tuple[FileLine, ...] = ()


def for_crds(kustomization: Kustomization) -> Kustomization:
    steps = [kept for step in kustomization.steps for kept in _on_crds(step)]
    return replace(kustomization, generators=[], steps=steps)


def _on_crds(step: Step) -> Iterator[Step]:
    if isinstance(step, Patch) and step.target is None:
        yield from [step] if step.entry["kind"].value == CRD_KIND else ()
    elif isinstance(step, Patch | Unsupported):
        yield from [step] if step.target is not None and may_select_crds(step.target) else ()
    elif step.name in _METADATA:
        yield step
    elif step.name == "replacements":
        # Its source is seldom a CRD, and so is not read.
        for target in mappings(step.entry["targets"].value):
            found = next(filter(_changes_the_api, names(target.get("fieldPaths"))), None)
            if found and may_select_crds(mapping(target.get("select"))):
                message = f"A replacement writes {found}, which is not followed."
                yield Unsupported(step.place, message, fails=False)


def _changes_the_api(path: str) -> bool:
    steps = path.lstrip(".").split(".")
    parts = ("group", "names", "scope", "versions", "conversion", "preserveUnknownFields")
    is_in_spec = steps[0] == "spec" and [*steps, parts[0]][1] in parts
    return is_in_spec and steps[1:3] != ["conversion", "webhook"]


def built_crds(build: Build, tree: FileTree) -> dict[Location, BuiltCrd]:
    applied: dict[Location, list[Applied]] = {}
    for event in build.events:
        if isinstance(event, Applied):
            applied.setdefault(event.before.origin, []).append(event)
    kept = {each.origin: each for each in build.resources}

    def built(origin: Location, resource: Resource | None) -> BuiltCrd:
        if origin not in applied:
            assert resource
            return BuiltCrd(resource.id.name, tree.crds(origin.path)[origin])
        places = tuple(dict.fromkeys(each.patch.place for each in applied[origin]))
        value = _without_empty_annotations(mapping(value_of(resource.tree))) if resource else None
        return BuiltCrd(applied[origin][0].before.id.name, value, places)

    return {origin: built(origin, kept.get(origin)) for origin in (*kept, *applied)}


def _without_empty_annotations(crd: JsonObject) -> JsonObject:
    metadata = mapping(crd.get("metadata")).items()
    return crd | {"metadata": {key: each for key, each in metadata if each or key != "annotations"}}


def crd_findings(build: Build) -> Iterator[Finding]:
    for event in build.events:
        if isinstance(event, Unsupported) and event.target is not None:
            yield event.place.finding(codes.NOT_APPLIED, event.message)
        elif isinstance(event, Unmatched):
            yield from _unmatched(event.patch, event.is_partial)


def _unmatched(patch: Patch, is_partial: bool) -> Iterator[Finding]:
    if patch.target is not None and not patch.target.get("kind"):
        return
    if is_partial:
        message = "The patch is for a CRD that is not among the files."
        yield patch.place.finding(codes.NOT_APPLIED, message)
    elif patch.target is None:
        name, version = patch.entry["metadata"]["name"].value, patch.entry["apiVersion"].value
        message = f"kustomize fails, as it includes no CRD {name} of {version} for this patch."
        yield patch.place.finding(codes.NOT_APPLIED, message)
    else:
        yield patch.place.finding(codes.PATCH_IDLE, "The patch's target matches no CRD.")
