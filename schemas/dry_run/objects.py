"""Tries manifests as the API server would, and reports what it would store."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from schemas.apiserver import codes
from schemas.apiserver.admission import Admission
from schemas.apiserver.crd.claims import Claims, compete
from schemas.apiserver.crd.codes import NOT_GENERATED
from schemas.apiserver.defaulting import unreached_defaults
from schemas.apiserver.pipeline import admit
from schemas.apiserver.release import MODELLED_RELEASE, Release
from schemas.apiserver.resource import Resource
from schemas.apiserver.strictness import reading_findings
from schemas.check.kinds import crd_findings, remember_findings
from schemas.codes import LIMIT_EXCEEDED
from schemas.documents import Document, Pointer
from schemas.dry_run.kinds import KindsFor, kind_notes, resource_for
from schemas.dry_run.manifests import Manifest, OldObjects, objects_in
from schemas.dry_run.outcome import Outcome
from schemas.dry_run.preconditions import precondition_problems
from schemas.dry_run.rewriting import added_and_removed, repeated_keys
from schemas.dry_run.secrecy import Secrecy
from schemas.dry_run.unknown_fields import explain
from schemas.findings import Finding, InputError, has_errors, passes
from schemas.json_types import JsonObject, JsonValue, value_at
from schemas.loaders.crd import CRD_KIND
from schemas.not_generated import why_not_generated
from schemas.parallel import spread
from schemas.problems import LimitReached, Problem, object_path
from schemas.structural.values import weight
from schemas.words import first_few

SUGGESTIONS_PER_OBJECT = 200
# Each suggestion compares with every name that the schema has there.
NAMES_COMPARED_PER_OBJECT = 5_000
HINTS_PER_OBJECT = 5
DEFAULTS_PER_RUN = 3_000_000
_SECONDS_AN_OBJECT = 1e-4
_SECONDS_A_CHARACTER = 2e-7


class _Write(NamedTuple):
    """A manifest, with what serves it or why nothing does, and the object that it updates."""

    manifest: Manifest
    resource: Resource | Problem
    old: Manifest | None


class _Judged(NamedTuple):
    """The part of an `Outcome` that takes time, and that another process can hand back."""

    line: int
    object: JsonObject | None
    findings: tuple[Finding, ...]
    pruned: tuple[str, ...] = ()
    pruned_pointers: tuple[Pointer, ...] = ()
    dropped_pointers: tuple[Pointer, ...] = ()
    defaulted_pointers: tuple[Pointer, ...] = ()
    # How many values a schema's defaults added. No others can grow without bound.
    added: int = 0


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
    Without `keeps_objects`, what would be stored is given as an empty object. A caller that will
    ask for `crd_findings` says so with `checks_crds`, and the same workers get those ready.
    """
    manifests = objects_in(documents, "The input")
    olds = old if isinstance(old, OldObjects) else OldObjects(old)
    writes = list(_writes(manifests, kinds_for, olds, release))
    run = _Run(olds, strict, Claims() if as_installed else None, release, keeps_objects)
    ahead = _judged_ahead(writes, run, checks_crds) if len(writes) > 1 else {}
    outcomes, added = [], 0
    for index, write in enumerate(writes):
        judged = ahead.pop(index, None) or run.judged(write)
        added += judged.added
        if added > DEFAULTS_PER_RUN:
            message = f"Defaults add over {DEFAULTS_PER_RUN:,} values to the objects together."
            raise InputError(write.manifest.whole().finding(Problem(LIMIT_EXCEEDED, message, ())))
        outcomes.append(_outcome(write, judged))
    return outcomes


def _writes(
    manifests: list[Manifest], kinds_for: KindsFor, olds: OldObjects, release: Release
) -> Iterator[_Write]:
    known: dict[tuple[str, str | bool], Resource | Problem] = {}
    for manifest in manifests:
        key = manifest.api_version, manifest.kind or isinstance(manifest.value, dict)
        if (resource := known.get(key)) is None:
            resource = known[key] = resource_for(manifest, kinds_for, release)
        if olds.all and isinstance(resource, Resource):
            is_namespaced = resource.kind.scope != "Cluster"
            yield _Write(manifest, resource, olds.of(manifest.whole(), is_namespaced))
        else:
            yield _Write(manifest, resource, None)


def _judged_ahead(writes: list[_Write], run: _Run, checks_crds: bool) -> dict[int, _Judged | None]:
    """By their indexes, those whose order does not matter, on several cores if there are any."""
    from schemas.dry_run.batches import Batch, batches_of

    crds = [each.manifest.whole().value for each in writes if each.manifest.kind == CRD_KIND]
    in_order = CRD_KIND if run.claims and compete(crds) else None
    sharing = Counter([id(each.manifest.document) for each in writes if each.manifest.base])
    added = 0

    def seconds(document: Document) -> float:
        characters = len(document.text) / sharing.get(id(document), 1)
        return _SECONDS_AN_OBJECT + characters * _SECONDS_A_CHARACTER

    def judged(index: int) -> _Judged | None:
        nonlocal added
        if added > DEFAULTS_PER_RUN:
            return None
        result = run.judged(writes[index])
        added += result.added
        return result

    def done(batch: Batch) -> tuple[list[_Judged | None], list[Finding] | None]:
        on_crd = crd_findings(batch.opens, run.release) if checks_crds and batch.opens else None
        return list(map(judged, batch.indexes)), on_crd

    batches = batches_of(
        (index, resource, seconds(manifest.document))
        for index, (manifest, resource, _) in enumerate(writes)
        if manifest.kind != in_order
    )
    ahead: dict[int, _Judged | None] = {}
    results = spread(done, batches, lambda batch: batch.seconds)
    for batch, (each, on_crd) in zip(batches, results, strict=True):
        ahead.update(zip(batch.indexes, each, strict=True))
        if batch.opens and on_crd is not None:
            remember_findings(batch.opens.document, run.release, on_crd)
    return ahead


def _outcome(write: _Write, judged: _Judged) -> Outcome:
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


class _Run(NamedTuple):
    """What holds for all the objects of one dry run."""

    olds: OldObjects
    strict: bool
    claims: Claims | None
    release: Release
    keeps_objects: bool

    def judged(self, write: _Write) -> _Judged:
        manifest, resource, old = write.manifest.whole(), write.resource, write.old
        document = manifest.document
        if old:
            # A finding on an update may quote the old object too.
            manifest.secrecy = Secrecy(manifest.value, old.value)
        if isinstance(resource, Problem):
            judged = _refused(manifest, resource)
        else:
            judged = self._admitted(manifest, resource, old)
        if document.findings and (read := reading_findings(document, manifest.base, self.strict)):
            read = list(map(manifest.secrecy.finding, read))
            judged = judged._replace(findings=tuple(dict.fromkeys((*read, *judged.findings))))
        if not manifest.base:
            document.forget_positions()
        return judged

    def _admitted(self, manifest: Manifest, resource: Resource, old: Manifest | None) -> _Judged:
        value, release = manifest.value, self.release
        try:
            admission = admit(value, resource, old.value if old else None, release=release)
            notes = [*_default_notes(admission, resource), *kind_notes(resource, release)]
        except LimitReached as error:
            return _refused(manifest, Problem(LIMIT_EXCEEDED, str(error), ()))
        except RecursionError:
            return _refused(manifest, Problem(LIMIT_EXCEEDED, "The schema nests too deep.", ()))
        if not admission.malformed:
            notes += precondition_problems(value, old.value if old else None)
        if (others := self.olds.all) and not old:
            lone = f" The old one is {others[0].title}." if len(others) == 1 else ""
            message = f"No old object matches {manifest.title}, so this is a create.{lone}"
            notes.append(Problem(codes.NO_OLD_OBJECT, message, ()))
        if self.claims and (reason := why_not_generated(resource.kind.document)):
            notes.append(Problem(NOT_GENERATED, reason, ()))
        unknown, stored = admission.unknown, admission.object
        findings = [
            *(_unknown_findings(manifest, admission, resource, self.strict) if unknown else ()),
            *map(manifest.finding, admission.problems + notes),
        ]
        if resource.is_builtin and manifest.kind == CRD_KIND and not has_errors(findings):
            findings += crd_objections(
                manifest.document, release, manifest.base, self.claims, old.object if old else None
            )

        dropped = admission.dropped + admission.nulls
        if resource.has_go_rules and admission.is_typed:
            defaulted, removed = added_and_removed(value, stored, admission.defaulted)
            pruned = {each.pointer for each in unknown}
            dropped += (each for each in removed if each not in pruned)
            if old:
                # An update's status is the old object's.
                defaulted = [each for each in defaulted if each[0] != "status"]
            if not has_errors(findings):
                findings += map(manifest.finding, repeated_keys(stored, resource.go_type))
        else:
            defaulted = list(_present(stored, admission.defaulted)) if admission.defaulted else []
        added = 0
        for at in () if resource.is_builtin else defaulted:
            added += weight(value_at(stored, at))
        if defaulted and manifest.kind == "Secret":
            defaulted = [at for at in defaulted if not manifest.secrecy.is_told_by(at)]
        paths = [each.metadata_path or object_path(each.pointer) for each in unknown]
        return _Judged(
            manifest.line_of(),
            stored if self.keeps_objects else {},
            tuple(findings),
            tuple(map(manifest.secrecy.path, paths)) if paths else (),
            _written(manifest, [each.pointer for each in unknown]) if unknown else (),
            _written(manifest, dropped) if dropped else (),
            tuple(defaulted),
            added,
        )


def _refused(manifest: Manifest, problem: Problem) -> _Judged:
    return _Judged(manifest.line_of(), None, (manifest.finding(problem),))


def _written(manifest: Manifest, pointers: Iterable[Pointer]) -> tuple[Pointer, ...]:
    return tuple((*manifest.base, *pointer) for pointer in _present(manifest.value, pointers))


def crd_objections(
    document: Document,
    release: Release,
    base: Pointer = (),
    claims: Claims | None = None,
    old: JsonObject | None = None,
) -> list[Finding]:
    """What the server's own code refuses in a CRD that is written as an object."""
    # Imported here: most dry runs hold no CRD.
    from schemas.check.crds import check_crd
    from schemas.check.installed import as_installed

    installed = as_installed(old) if old else None
    verdict = check_crd(
        document, base, claims=claims, lint="none", releases=(release,), old=installed
    )
    return [each for each in verdict.findings if not passes([each])]


def _present(value: JsonValue, pointers: Iterable[Pointer]) -> Iterator[Pointer]:
    for pointer in dict.fromkeys(pointers):
        holder = value_at(value, pointer[:-1])
        if isinstance(holder, list) or (isinstance(holder, dict) and pointer[-1] in holder):
            yield pointer


def _unknown_findings(
    manifest: Manifest, admission: Admission, resource: Resource, strict: bool
) -> Iterator[Finding]:
    code, verb = (codes.UNKNOWN_FIELD, "is unknown") if strict else (codes.PRUNED, "is pruned")
    compared = 0
    for count, unknown in enumerate(admission.unknown):
        path = unknown.metadata_path or object_path(unknown.pointer)
        suggests = count < SUGGESTIONS_PER_OBJECT and compared < NAMES_COMPARED_PER_OBJECT
        compared += len(unknown.holder.properties) if unknown.holder else 0
        written = value_at(manifest.value, unknown.pointer[:-1])
        reasons, fixes = explain(unknown, written, resource, suggests)
        problem = Problem(
            code, f"{path} {verb}. {reasons}", unknown.pointer, path if strict else None
        )
        yield manifest.finding(problem, fixes, path)
    if admission.unknown and not strict:
        note = codes.STRICT_BY_DEFAULT
        yield manifest.finding(Problem(note, note.explanation, ()))


def _default_notes(admission: Admission, resource: Resource) -> Iterator[Problem]:
    if resource.is_builtin:
        return
    for pointer in admission.nulls:
        message = f"{object_path(pointer)} is null and not nullable, so it is dropped."
        yield Problem(codes.NULL_DROPPED, message, pointer)
    unreached = (
        (pointer, fields)
        for pointer, fields in unreached_defaults(admission.object, resource.root)
        if not (resource.has_status and pointer[0] == "status")
    )
    for pointer, fields in islice(unreached, HINTS_PER_OBJECT):
        path = object_path(pointer)
        listed = first_few(fields)
        between = " and on each object between" if "." in fields[0] else ""
        message = (
            f"{path} is absent, so no default is applied inside it ({listed}). For that, the "
            f"schema needs default: {{}} (+kubebuilder:default={{}}) on {path}{between}."
        )
        yield Problem(codes.DEFAULT_NOT_REACHED, message, pointer)
