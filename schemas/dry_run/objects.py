"""Tries manifests as the API server would, and reports what it would store."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from schemas.apiserver.crd.claims import Claims, compete
from schemas.apiserver.release import MODELLED_RELEASE, Release
from schemas.apiserver.resource import Resource
from schemas.check.kinds import crd_findings, remember_findings
from schemas.codes import LIMIT_EXCEEDED
from schemas.documents import Document
from schemas.dry_run.judging import Judged, Run, Write
from schemas.dry_run.kinds import KindsFor, resource_for
from schemas.dry_run.manifests import Manifest, OldObjects, objects_in
from schemas.dry_run.outcome import Outcome
from schemas.findings import Finding, InputError
from schemas.loaders.crd import CRD_KIND
from schemas.parallel import spread
from schemas.problems import Problem
from schemas.stages import finished, in_step

DEFAULTS_PER_RUN = 3_000_000
_SECONDS_AN_OBJECT = 1e-4
_SECONDS_A_CHARACTER = 2e-7


def dry_run(
    documents: Sequence[Document],
    kinds_for: KindsFor,
    old: Sequence[Document] | OldObjects = (),
    strict: bool = False,
    as_installed: bool = False,
    release: Release = MODELLED_RELEASE,
    keeps_objects: bool = True,
    checks_crds: bool = False,
) -> list[Outcome]:
    """One outcome for each object, in order. Raises `InputError` if there is no object.

    `kinds_for(group, name)` gives a kind in all its versions. Where it gives none, Kubernetes' own
    kinds are tried. An object that has a match in `old` is an update. `as_installed` is for users'
    own files: CRDs among them compete for names, and a preview's draft CRD judges nothing.
    Without `keeps_objects`, what would be stored is an empty object, with no pointers to what it
    lost. A caller that will ask for `crd_findings` says so with `checks_crds`, and the same
    workers get those ready.
    """
    manifests = objects_in(documents, "The input")
    olds = old if isinstance(old, OldObjects) else OldObjects(old)
    writes = list(_writes(manifests, kinds_for, olds, release))
    run = Run(olds, strict, Claims() if as_installed else None, release, keeps_objects)
    ahead = _judged_ahead(writes, run, checks_crds) if len(writes) > 1 else {}
    outcomes, added = [], 0
    for index, write in enumerate(writes):
        judged = ahead.pop(index, None) or finished(run.judging(write))
        added += judged.added
        if added > DEFAULTS_PER_RUN:
            message = f"Defaults add over {DEFAULTS_PER_RUN:,} values to the objects together."
            raise InputError(write.manifest.whole().finding(Problem(LIMIT_EXCEEDED, message, ())))
        outcomes.append(_outcome(write, judged))
    return outcomes


def _writes(
    manifests: list[Manifest], kinds_for: KindsFor, olds: OldObjects, release: Release
) -> Iterator[Write]:
    known: dict[tuple[str, str | bool], Resource | Problem] = {}
    for manifest in manifests:
        key = manifest.api_version, manifest.kind or isinstance(manifest.value, dict)
        if (resource := known.get(key)) is None:
            resource = known[key] = resource_for(manifest, kinds_for, release)
        if olds.all and isinstance(resource, Resource):
            is_namespaced = resource.kind.scope != "Cluster"
            yield Write(manifest, resource, olds.of(manifest.whole(), is_namespaced))
        else:
            yield Write(manifest, resource, None)


def _judged_ahead(writes: list[Write], run: Run, checks_crds: bool) -> dict[int, Judged]:
    """By their indexes, those whose order does not matter, on several cores if there are any."""
    from schemas.dry_run.batches import Batch, batches_of

    crds = [each.manifest.whole().value for each in writes if each.manifest.kind == CRD_KIND]
    in_order = CRD_KIND if run.claims and compete(crds) else None
    sharing = Counter([id(each.manifest.document) for each in writes if each.manifest.base])
    added = 0

    def seconds(document: Document) -> float:
        characters = len(document.text) / sharing.get(id(document), 1)
        return _SECONDS_AN_OBJECT + characters * _SECONDS_A_CHARACTER

    def done(batch: Batch) -> tuple[dict[int, Judged], list[Finding] | None]:
        nonlocal added
        on_crd = crd_findings(batch.opens, run.release) if checks_crds and batch.opens else None
        judged: dict[int, Judged] = {}
        if added > DEFAULTS_PER_RUN:
            return judged, on_crd
        for number, result in in_step(run.judging(writes[index]) for index in batch.indexes):
            judged[batch.indexes[number]] = result
            if (added := added + result.added) > DEFAULTS_PER_RUN:
                break
        return judged, on_crd

    batches = batches_of(
        (index, resource, seconds(manifest.document))
        for index, (manifest, resource, _) in enumerate(writes)
        if manifest.kind != in_order
    )
    ahead: dict[int, Judged] = {}
    results = spread(done, batches, lambda batch: batch.seconds)
    for batch, (each, on_crd) in zip(batches, results, strict=True):
        ahead |= each
        if batch.opens and on_crd is not None:
            remember_findings(batch.opens.document, run.release, on_crd)
    return ahead


def _outcome(write: Write, judged: Judged) -> Outcome:
    manifest, resource, old = write
    is_judged = judged.object is not None
    return Outcome(
        manifest.document,
        judged.line,
        manifest.api_version,
        manifest.kind,
        manifest.name,
        judged.object,
        judged.findings,
        judged.pruned,
        judged.pruned_pointers,
        judged.dropped_pointers,
        judged.defaulted_pointers,
        is_judged and old is not None,
        resource.kind if is_judged and isinstance(resource, Resource) else None,
    )
