"""Tries manifests as the API server would, and reports what it would store."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

from schemas.apiserver import codes
from schemas.apiserver.admission import Admission
from schemas.apiserver.crd.claims import Claims
from schemas.apiserver.crd.codes import NOT_GENERATED
from schemas.apiserver.defaulting import unreached_defaults
from schemas.apiserver.pipeline import admit
from schemas.apiserver.release import MODELLED_RELEASE, Release
from schemas.apiserver.resource import Resource, resource_of
from schemas.apiserver.strictness import reading_findings
from schemas.codes import LIMIT_EXCEEDED
from schemas.documents import Document, Pointer
from schemas.dry_run.kinds import KindsFor, kind_notes, resource_for
from schemas.dry_run.manifests import Manifest, OldObjects, objects_in
from schemas.dry_run.outcome import Outcome
from schemas.dry_run.preconditions import precondition_problems
from schemas.dry_run.rewriting import added_and_removed, repeated_keys
from schemas.dry_run.unknown_fields import explain
from schemas.findings import Finding, InputError, has_errors, passes
from schemas.json_types import JsonObject, JsonValue, value_at
from schemas.loaders.crd import CRD_KIND
from schemas.not_generated import why_not_generated
from schemas.problems import LimitReached, Problem, object_path
from schemas.structural.values import weight
from schemas.words import first_few

SUGGESTIONS_PER_OBJECT = 200
# Each suggestion compares with every name that the schema has there.
NAMES_COMPARED_PER_OBJECT = 5_000
HINTS_PER_OBJECT = 5
DEFAULTS_PER_RUN = 3_000_000


def dry_run(
    documents: Sequence[Document],
    kinds_for: KindsFor,
    old: Sequence[Document] | OldObjects = (),
    strict: bool = False,
    as_installed: bool = False,
    release: Release = MODELLED_RELEASE,
) -> list[Outcome]:
    """One outcome for each object, in order. Raises `InputError` if there is no object.

    `kinds_for(group, name)` gives a kind in all its versions. Where it gives none, Kubernetes' own
    kinds are tried. An object that has a match in `old` is an update. `as_installed` is for users'
    own files: CRDs among them compete for names, and a preview's draft CRD judges nothing.
    """
    manifests = objects_in(documents, "The input")
    olds = old if isinstance(old, OldObjects) else OldObjects(old)
    claims = Claims() if as_installed else None
    outcomes, added = [], 0
    for manifest in manifests:
        outcome = _outcome(manifest, kinds_for, olds, strict, claims, release)
        # Only a schema's defaults can grow without bound.
        if outcome.schema and not resource_of(outcome.schema).is_builtin:
            added += sum(weight(value_at(outcome.object, at)) for at in outcome.defaulted_pointers)
        if added > DEFAULTS_PER_RUN:
            message = f"Defaults add over {DEFAULTS_PER_RUN:,} values to the objects together."
            raise InputError(manifest.finding(Problem(LIMIT_EXCEEDED, message, ())))
        if read := reading_findings(manifest.document, manifest.base, strict):
            read = list(map(manifest.secrecy.finding, read))
            outcome = replace(outcome, findings=tuple(dict.fromkeys((*read, *outcome.findings))))
        outcomes.append(outcome)
    return outcomes


def _outcome(
    manifest: Manifest,
    kinds_for: KindsFor,
    olds: OldObjects,
    strict: bool,
    claims: Claims | None,
    release: Release,
) -> Outcome:
    head = manifest.document, manifest.line_of(), manifest.api_version, manifest.kind, manifest.name
    resource = resource_for(manifest, kinds_for, release)
    if isinstance(resource, Problem):
        return Outcome(*head, None, (manifest.finding(resource),))
    old = olds.of(manifest, resource.kind.scope != "Cluster")
    is_a_crd = resource.is_builtin and manifest.kind == CRD_KIND
    try:
        admission = admit(manifest.value, resource, old.value if old else None, release=release)
        notes = [*_default_notes(admission, resource), *kind_notes(resource, release)]
    except (LimitReached, RecursionError) as error:
        message = str(error) if isinstance(error, LimitReached) else "The schema nests too deep."
        return Outcome(*head, None, (manifest.finding(Problem(LIMIT_EXCEEDED, message, ())),))
    if not admission.malformed:
        notes += precondition_problems(manifest.value, old.value if old else None)
    if olds.all and not old:
        lone = f" The old one is {olds.all[0].title}." if len(olds.all) == 1 else ""
        message = f"No old object matches {manifest.title}, so this is a create.{lone}"
        notes.append(Problem(codes.NO_OLD_OBJECT, message, ()))
    if claims and (reason := why_not_generated(resource.kind.document)):
        notes.append(Problem(NOT_GENERATED, reason, ()))
    findings = [
        *_unknown_findings(manifest, admission, resource, strict),
        *map(manifest.finding, admission.problems + notes),
    ]
    if is_a_crd and not has_errors(findings):
        findings += crd_objections(
            manifest.document, release, manifest.base, claims, old.object if old else None
        )

    dropped = admission.dropped + admission.nulls
    if resource.has_go_rules and admission.is_typed:
        defaulted, removed = added_and_removed(
            manifest.value, admission.object, admission.defaulted
        )
        unknown = {each.pointer for each in admission.unknown}
        dropped += (each for each in removed if each not in unknown)
        if old:
            # An update's status is the old object's.
            defaulted = [each for each in defaulted if each[0] != "status"]
        if not has_errors(findings):
            findings += map(manifest.finding, repeated_keys(admission.object, resource.go_type))
    else:
        defaulted = list(_present(admission.object, admission.defaulted))

    def written(pointers: Iterable[Pointer]) -> tuple[Pointer, ...]:
        given = _present(manifest.value, pointers)
        return tuple((*manifest.base, *pointer) for pointer in given)

    return Outcome(
        *head,
        admission.object,
        tuple(findings),
        tuple(each.metadata_path or object_path(each.pointer) for each in admission.unknown),
        written(each.pointer for each in admission.unknown),
        written(dropped),
        tuple(defaulted),
        old is not None,
        resource.kind,
    )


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
    verdict = check_crd(document, base, claims=claims, releases=(release,), old=installed)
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
