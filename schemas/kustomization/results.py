"""Builds the outermost kustomizations, and puts their CRDs in the place of the unpatched ones."""

import posixpath
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import PurePosixPath
from typing import Any

from schemas.findings import Code, Finding, InputError
from schemas.kustomization import codes
from schemas.kustomization.building import Builder, Crd, Origin
from schemas.kustomization.folders import Folders
from schemas.kustomization.rewriting import rewritten
from schemas.kustomization.steps import Kustomization, Obstacle, Patch, read_kustomization
from schemas.loaders import InputFile
from schemas.model import mapping, value_at

_NOTES_SHOWN = 3


def built_files(folders: Folders) -> tuple[list[InputFile], list[Finding]]:
    kustomizations, findings = _reachable(folders)
    listed = {path for each in kustomizations.values() for path in each.files}
    crd_files = set(filter(folders.mentions_crds, listed))
    patched: dict[str, dict[Origin, Crd]] = defaultdict(dict)
    steps = (step for each in kustomizations.values() for step in each.steps)
    if any(isinstance(step, Patch | Obstacle) for step in steps):
        for origin, crd in _built(folders, kustomizations, findings).items():
            if crd.patches:
                patched[origin.path][origin] = crd
                findings.append(_applied(folders, origin, crd))
    findings += (finding for each in kustomizations.values() for finding in each.absent)
    given = [(posixpath.normpath(file.name), file) for file in folders.given]
    outside = sorted(crd_files.difference(path for path, _ in given))
    given += [(path, file) for path in outside if (file := folders.file(path))]
    patch_files = {path for each in kustomizations.values() for path in each.patch_files}
    applied = {at.file for crds in patched.values() for crd in crds.values() for at in crd.patches}
    homes = {PurePosixPath(path).parent: each for path, each in kustomizations.items()}
    files = []
    for path, file in given:
        home = next((homes[each] for each in PurePosixPath(path).parents if each in homes), None)
        if path in patched:
            file = rewritten(file, folders.documents(path), patched[path])
        elif path in kustomizations:
            # It was built here in full, and the loader would call it skipped.
            if patched and _lists_only_crds(folders, kustomizations[path]):
                continue
        elif path in listed:
            pass
        elif path in patch_files:
            if folders.mentions_crds(path) or file.name in applied:
                continue
        elif home and (strays := _crds_in(folders, path)):
            if all(map(_is_fragment, strays)):
                message = "No kustomization lists this patch, so it was not applied."
                findings.append(codes.PATCH_IDLE.at(message, file=file.name))
                continue
            lists_others = home.files or home.bases or home.components or home.absent
            if not (lists_others and crd_files.isdisjoint(home.files)):
                message = "No kustomization lists this file, so `kustomize build` leaves it out."
                findings.append(codes.NOT_BUILT.at(message, file=file.name))
        files.append(file)
    findings = _folded(list(dict.fromkeys(findings)), codes.PATCHED, "CRDs are patched")
    return files, _folded(findings, codes.PATCH_IDLE, "patches change nothing")


def _folded(findings: list[Finding], code: Code, others: str) -> list[Finding]:
    """Kubebuilder writes two patches a kind, and a note on each would bury the answer."""
    notes = [each for each in findings if each.code is code]
    if len(notes) <= _NOTES_SHOWN:
        return findings
    message = f"{notes[0].message} {len(notes) - 1:,} more {others}."
    return [replace(notes[0], message=message), *(x for x in findings if x.code is not code)]


def _lists_only_crds(folders: Folders, kustomization: Kustomization) -> bool:
    if kustomization.bases or kustomization.components or kustomization.absent:
        return False
    return bool(kustomization.files) and all(
        (crds := folders.crds(path)) and len(crds) == len(folders.documents(path))
        for path in kustomization.files
    )


def _reachable(folders: Folders) -> tuple[dict[str, Kustomization], list[Finding]]:
    found: dict[str, Kustomization] = {}
    findings: list[Finding] = []
    waiting = folders.kustomizations[::-1]
    while waiting:
        if (path := waiting.pop()) in found:
            continue
        try:
            found[path] = read_kustomization(path, folders)
        except InputError as error:
            found[path] = Kustomization()
            message = f"The kustomization cannot be read, so its patches are not known. {error}"
            line = error.findings[0].line
            findings.append(codes.NOT_APPLIED.at(message, file=folders.name(path), line=line))
        waiting += [*found[path].bases, *found[path].components]
    return found, findings


def _built(
    folders: Folders, kustomizations: dict[str, Kustomization], findings: list[Finding]
) -> dict[Origin, Crd]:
    builder = Builder(folders, kustomizations)
    chosen: dict[Origin, tuple[str, Crd]] = {}
    for root in _outermost(folders, kustomizations):
        try:
            crds = builder.built(root).crds
        except InputError as error:
            findings += error.findings
            continue
        for origin, crd in crds.items():
            first, other = chosen.setdefault(origin, (root, crd))
            # An overlay that installs without the CRDs, or without a webhook, defines nothing else.
            if other.value is None or (crd.value and _agree(crd, other) and _converts(crd)):
                chosen[origin] = root, crd
            elif crd.value and not _agree(crd, other):
                message = f"This and {folders.name(first)} patch {crd.first_name} differently."
                message += " Give the folder of the one that is meant."
                findings.append(codes.OVERLAYS_DIFFER.at(message, file=folders.name(root)))
    findings += builder.findings
    return {origin: crd for origin, (_, crd) in chosen.items()}


def _outermost(folders: Folders, kustomizations: dict[str, Kustomization]) -> Iterator[str]:
    """Those that no other includes, and then one of each cycle. A lone component builds nothing."""
    inner = {path for each in kustomizations.values() for path in (*each.bases, *each.components)}
    reached: set[str] = set()
    for root in sorted(folders.kustomizations, key=lambda path: path in inner):
        if root in reached or _is_component(folders, root):
            continue
        yield root
        waiting = [root]
        while waiting:
            if (path := waiting.pop()) not in reached:
                reached.add(path)
                waiting += [*kustomizations[path].bases, *kustomizations[path].components]


def _is_component(folders: Folders, path: str) -> bool:
    with suppress(InputError):
        return any(mapping(x.value).get("kind") == "Component" for x in folders.documents(path))
    return False


def _agree(one: Crd, other: Crd) -> bool:
    specs = (mapping(value_at(crd.value, ("spec",))) for crd in (one, other))
    first, second = (spec | {"conversion": None} for spec in specs)
    return first == second


def _converts(crd: Crd) -> bool:
    return bool(value_at(crd.value, ("spec", "conversion", "strategy")) == "Webhook")


def _applied(folders: Folders, origin: Origin, crd: Crd) -> Finding:
    places = ", ".join(f"{place.file}:{place.line}" for place in crd.patches)
    message = f"{crd.first_name} is {'patched' if crd.value else 'deleted'} by {places}."
    line = folders.documents(origin.path)[origin.document].line
    return codes.PATCHED.at(message, file=folders.name(origin.path), line=line)


def _crds_in(folders: Folders, path: str) -> list[Any]:
    places = folders.crds(path)
    return [value_at(folders.documents(path)[number].value, at) for number, at in places]


def _is_fragment(crd: Any) -> bool:
    spec = mapping(crd.get("spec"))
    return not ("group" in spec and "names" in spec)
