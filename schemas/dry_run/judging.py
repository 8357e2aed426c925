"""Takes one manifest through the API server's stages, and gives findings at its lines."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from schemas.apiserver import codes
from schemas.apiserver.admission import Admission
from schemas.apiserver.crd.claims import Claims
from schemas.apiserver.crd.codes import NOT_GENERATED
from schemas.apiserver.defaulting import unreached_defaults
from schemas.apiserver.pipeline import admitting
from schemas.apiserver.release import Release
from schemas.apiserver.resource import Resource
from schemas.apiserver.strictness import reading_findings
from schemas.codes import LIMIT_EXCEEDED
from schemas.documents import Document, Pointer
from schemas.dry_run.kinds import kind_notes
from schemas.dry_run.manifests import Manifest, OldObjects
from schemas.dry_run.preconditions import precondition_problems
from schemas.dry_run.rewriting import added_and_removed, repeated_keys
from schemas.dry_run.secrecy import Secrecy
from schemas.dry_run.unknown_fields import explain
from schemas.findings import Finding, has_errors, passes
from schemas.json_types import JsonObject, value_at
from schemas.loaders.crd import CRD_KIND
from schemas.not_generated import why_not_generated
from schemas.problems import LimitReached, Problem, object_path
from schemas.stages import Staged
from schemas.structural.values import weight
from schemas.words import first_few

SUGGESTIONS_PER_OBJECT = 200
# Each suggestion compares with every name that the schema has there.
NAMES_COMPARED_PER_OBJECT = 5_000
HINTS_PER_OBJECT = 5


class Write(NamedTuple):
    """A manifest, with what serves it or why nothing does, and the object that it updates."""

    manifest: Manifest
    resource: Resource | Problem
    old: Manifest | None


class Judged(NamedTuple):
    """The part of an `Outcome` that takes time, and that another process can hand back."""

    line: int
    object: JsonObject | None
    findings: tuple[Finding, ...]
    pruned: tuple[str, ...] = ()
    pruned_pointers: tuple[Pointer, ...] = ()
    dropped_pointers: tuple[Pointer, ...] = ()
    defaulted_pointers: tuple[Pointer, ...] = ()
    # How many values a schema's defaults added. Those of Go's rules cannot grow without bound.
    added: int = 0


class Run(NamedTuple):
    """What holds for all the objects of one dry run."""

    olds: OldObjects
    strict: bool
    claims: Claims | None
    release: Release
    keeps_objects: bool

    def judging(self, write: Write) -> Staged[Judged]:
        manifest, resource, old = write.manifest.whole(), write.resource, write.old
        document = manifest.document
        if old:
            # A finding on an update may quote the old object too.
            manifest.secrecy = Secrecy(manifest.value, old.value)
        if isinstance(resource, Problem):
            judged = _refused(manifest, resource)
        else:
            yield
            judged = yield from self._admitting(manifest, resource, old)
        if document.findings and (read := reading_findings(document, manifest.base, self.strict)):
            read = list(map(manifest.secrecy.finding, read))
            judged = judged._replace(findings=tuple(dict.fromkeys((*read, *judged.findings))))
        if not manifest.base:
            document.forget_positions()
        return judged

    def _admitting(
        self, manifest: Manifest, resource: Resource, old: Manifest | None
    ) -> Staged[Judged]:
        value, release = manifest.value, self.release
        try:
            admission = yield from admitting(
                value, resource, old.value if old else None, release=release
            )
            yield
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
        yield
        unknown, stored = admission.unknown, admission.object
        findings = [
            *(_unknown_findings(manifest, admission, resource, self.strict) if unknown else ()),
            *map(manifest.finding, admission.problems + notes),
        ]
        if resource.is_builtin and manifest.kind == CRD_KIND and not has_errors(findings):
            findings += crd_objections(
                manifest.document, release, manifest.base, self.claims, old.object if old else None
            )
        yield
        dropped, added = admission.dropped + admission.nulls, 0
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
            defaulted = []
            for at in dict.fromkeys(admission.defaulted):
                # No default is null.
                if (filled := value_at(stored, at)) is not None:
                    defaulted.append(at)
                    added += weight(filled)
        if defaulted and manifest.kind == "Secret":
            defaulted = [at for at in defaulted if not manifest.secrecy.is_told_by(at)]
        paths = [each.metadata_path or object_path(each.pointer) for each in unknown]
        keeps = self.keeps_objects
        return Judged(
            manifest.line_of(),
            stored if keeps else {},
            tuple(findings),
            tuple(map(manifest.secrecy.path, paths)) if paths else (),
            _written(manifest, [each.pointer for each in unknown]) if unknown and keeps else (),
            _written(manifest, dropped) if dropped and keeps else (),
            tuple(defaulted),
            added,
        )


def _refused(manifest: Manifest, problem: Problem) -> Judged:
    return Judged(manifest.line_of(), None, (manifest.finding(problem),))


def _written(manifest: Manifest, pointers: Iterable[Pointer]) -> tuple[Pointer, ...]:
    """Those that lead to something in the manifest, as pointers into its document."""
    holders = ((at, value_at(manifest.value, at[:-1])) for at in dict.fromkeys(pointers))
    return tuple(
        (*manifest.base, *at)
        for at, holder in holders
        if isinstance(holder, list) or (isinstance(holder, dict) and at[-1] in holder)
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
    verdict = check_crd(
        document, base, claims=claims, lint="none", releases=(release,), old=installed
    )
    return [each for each in verdict.findings if not passes([each])]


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
