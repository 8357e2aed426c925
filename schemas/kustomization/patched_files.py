"""Builds the outermost kustomizations, and replaces the unpatched CRDs in the input's files."""

import posixpath
from collections import defaultdict
from dataclasses import replace
from pathlib import PurePosixPath

from schemas.findings import Code, Finding, InputError
from schemas.json_types import mapping, value_at
from schemas.kustomization.building import Builder
from schemas.kustomization.crd_builds import BuiltCrd, built_crds, crd_findings, for_crds
from schemas.kustomization.rewriting import rewritten
from schemas.loaders import InputFile
from schemas.loaders.kustomizations import codes
from schemas.loaders.kustomizations.files import FileTree, Location
from schemas.loaders.kustomizations.steps import (
    Kustomization,
    Patch,
    Unsupported,
    read_kustomization,
)

_NOTES_SHOWN = 3


def patched_files(tree: FileTree) -> tuple[list[InputFile], list[Finding]]:
    """Returns the files as the loaders should see them, and findings on the kustomizations."""
    kustomizations, findings = _reachable(tree)
    listed = {path for each in kustomizations.values() for path in each.files}
    crd_files = set(filter(tree.mentions_crds, listed))
    patched: dict[str, dict[Location, BuiltCrd]] = defaultdict(dict)
    steps = (step for each in kustomizations.values() for step in each.steps)
    if any(isinstance(step, Patch | Unsupported) for step in steps):
        for origin, crd in _built(tree, kustomizations, findings).items():
            if crd.patches:
                patched[origin.path][origin] = crd
                findings.append(_applied(tree, origin, crd))
    findings += (finding for each in kustomizations.values() for finding in each.absent)
    given = [(posixpath.normpath(file.name), file) for file in tree.given]
    outside = sorted(crd_files.difference(path for path, _ in given))
    given += [(path, file) for path in outside if (file := tree.file(path))]
    patch_files = {path for each in kustomizations.values() for path in each.patch_files}
    applied = {at.file for crds in patched.values() for crd in crds.values() for at in crd.patches}
    by_folder = {PurePosixPath(path).parent: each for path, each in kustomizations.items()}
    files = []
    for path, file in given:
        owner = next(filter(None, map(by_folder.get, PurePosixPath(path).parents)), None)
        if path in patched:
            file = rewritten(file, tree.documents(path), patched[path])
        elif path in kustomizations:
            # It was built here in full, and the loader would call it skipped.
            if patched and _lists_only_crds(tree, kustomizations[path]):
                continue
        elif path in listed:
            pass
        elif path in patch_files:
            if tree.mentions_crds(path) or file.name in applied:
                continue
        elif owner and (unlisted := tree.crds(path).values()):
            # A whole CRD has both of these.
            if not any({"group", "names"} <= mapping(crd.get("spec")).keys() for crd in unlisted):
                message = "No kustomization lists this patch, so it was not applied."
                findings.append(codes.PATCH_IDLE.at(message, file=file.name))
                continue
            lists_others = owner.files or owner.bases or owner.components or owner.absent
            if not (lists_others and crd_files.isdisjoint(owner.files)):
                message = "No kustomization lists this file, so `kustomize build` leaves it out."
                findings.append(codes.NOT_BUILT.at(message, file=file.name))
        files.append(file)
    findings = _summarized(list(dict.fromkeys(findings)), codes.PATCHED, "CRDs are patched")
    return files, _summarized(findings, codes.PATCH_IDLE, "patches change nothing")


def _summarized(findings: list[Finding], code: Code, others: str) -> list[Finding]:
    """Kubebuilder writes two patches a kind, and a note on each would bury the answer."""
    notes = [each for each in findings if each.code is code]
    if len(notes) <= _NOTES_SHOWN:
        return findings
    message = f"{notes[0].message} {len(notes) - 1:,} more {others}."
    return [replace(notes[0], message=message), *(x for x in findings if x.code is not code)]


def _lists_only_crds(tree: FileTree, kustomization: Kustomization) -> bool:
    if kustomization.bases or kustomization.components or kustomization.absent:
        return False
    return bool(kustomization.files) and all(
        (crds := tree.crds(path)) and len(crds) == len(tree.documents(path))
        for path in kustomization.files
    )


def _reachable(tree: FileTree) -> tuple[dict[str, Kustomization], list[Finding]]:
    found: dict[str, Kustomization] = {}
    findings: list[Finding] = []
    waiting = tree.kustomizations[::-1]
    while waiting:
        if (path := waiting.pop()) in found:
            continue
        try:
            found[path] = for_crds(read_kustomization(path, tree))
        except InputError as error:
            found[path] = Kustomization(path)
            message = f"The kustomization cannot be read, so its patches are not known. {error}"
            line = error.findings[0].line
            findings.append(codes.NOT_APPLIED.at(message, file=tree.name(path), line=line))
        waiting += [*found[path].bases, *found[path].components]
    return found, findings


def _built(
    tree: FileTree, kustomizations: dict[str, Kustomization], findings: list[Finding]
) -> dict[Location, BuiltCrd]:
    builder = Builder(tree, kustomizations.__getitem__, lambda path: list(tree.crds(path)))
    chosen: dict[Location, tuple[str, BuiltCrd]] = {}
    for root in builder.inclusions.outermost(tree.kustomizations):
        try:
            build = builder.patched(kustomizations[root])
        except InputError as error:
            findings += error.findings
            continue
        findings += crd_findings(build)
        for origin, crd in built_crds(build, tree).items():
            first, other = chosen.setdefault(origin, (root, crd))
            has_webhook = value_at(crd.value, ("spec", "conversion", "strategy")) == "Webhook"
            # An overlay that installs without the CRDs, or without a webhook, defines nothing else.
            if other.value is None or (has_webhook and _same_api(crd, other)):
                chosen[origin] = root, crd
            elif crd.value and not _same_api(crd, other):
                message = f"This and {tree.name(first)} patch {crd.original_name} differently."
                message += " Give the folder of the one that is meant."
                findings.append(codes.OVERLAYS_DIFFER.at(message, file=tree.name(root)))
    return {origin: crd for origin, (_, crd) in chosen.items()}


def _same_api(one: BuiltCrd, other: BuiltCrd) -> bool:
    """Whether two builds of a CRD differ at most in their conversion and metadata."""
    specs = (mapping(value_at(crd.value, ("spec",))) for crd in (one, other))
    first, second = (spec | {"conversion": None} for spec in specs)
    return first == second


def _applied(tree: FileTree, origin: Location, crd: BuiltCrd) -> Finding:
    places = ", ".join(map(str, crd.patches))
    message = f"{crd.original_name} is {'patched' if crd.value else 'deleted'} by {places}."
    line = tree.documents(origin.path)[origin.document].line
    return codes.PATCHED.at(message, file=tree.name(origin.path), line=line)
