"""A required status, or required fields directly inside one."""

from collections.abc import Iterator
from functools import partial

from schemas.apiserver import codes
from schemas.apiserver.crd.written_schema import WrittenSchema
from schemas.findings import Code, Proof
from schemas.lint.changes import LintFix, SetRequired
from schemas.lint.proofs import ABSENT, NoExample, Prover
from schemas.lint.reviewed import ReviewedVersion, is_required, name_of
from schemas.lint.runner import LintProblem
from schemas.words import first_few

CODE = Code(
    "status-field-required",
    "warning",
    "A status starts empty and is filled in by parts. Until its required fields are there, the "
    "server refuses a patch or an apply of any other, and a Go patch leaves out zero values. If "
    "the status itself is required, the subresource drops it from each create, which then fails.",
)
_NAMES_SHOWN = 5


def check(version: ReviewedVersion) -> Iterator[LintProblem]:
    if (status := version.child(version.root, "status")) is None:
        return
    if is_required(status) and version.has_status:
        message = "The status is required, but a create cannot set it, so no object can be created."
        fix = LintFix("Make status optional", (SetRequired(status, False),), is_safe=True)
        prove = partial(_prove_create, status)
        yield version.field_problem(CODE, message, status, fixes=[fix], prove=prove)
    fields = list(version.children(status).values())
    required = [
        each
        for each in fields
        if is_required(each) and "default" not in each.keywords and version.is_own(each)
    ]
    if required and len(fields) > 1:
        listed = first_few(map(name_of, required), _NAMES_SHOWN)
        message = f"The status requires {listed}, so a first patch of any other field is refused."
        changes = tuple(SetRequired(each, False) for each in required)
        fix = LintFix(f"Make {listed} optional", changes, is_safe=True)
        other = next(each for each in fields if each is not required[0])
        prove = partial(_prove_patch, other)
        yield version.field_problem(CODE, message, required[0], fixes=[fix], prove=prove)


def _prove_create(status: WrittenSchema, prover: Prover) -> Proof | None:
    written = prover.write(prover.sample(status).object)
    return None if written.is_accepted else written.proof("A create with a status is refused.")


def _prove_patch(other: WrittenSchema, prover: Prover) -> Proof | None:
    sample = prover.sample(other)
    status = sample._replace(at=sample.at[:1])
    patched = status.with_value({name_of(other): sample.value})
    written = prover.write(patched, status.with_value(ABSENT), sample.at)
    if not any(each.code is codes.REQUIRED for each in written.errors):
        raise NoExample
    return written.proof(f"A status with only {name_of(other)} is refused.")
