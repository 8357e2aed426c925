"""A status that is written with the rest of the object."""

from collections.abc import Iterator
from functools import partial

from schemas.apiserver.crd.written_schema import WrittenSchema
from schemas.findings import Code, Proof
from schemas.lint.changes import EnableStatus, LintFix
from schemas.lint.proofs import Prover
from schemas.lint.reviewed import ReviewedVersion
from schemas.lint.runner import LintProblem

CODE = Code(
    "status-without-subresource",
    "warning",
    "Without the status subresource, whoever may edit the spec may write the status, each change "
    "of status raises metadata.generation, and a controller's request for /status gets a 404.",
)


def check(version: ReviewedVersion) -> Iterator[LintProblem]:
    status = version.child(version.root, "status")
    if status and not version.has_status and (status.properties or status.keeps_unknown_fields):
        message = (
            "This status has no subresource, so any user can write it, and a controller's update "
            "of /status fails."
        )
        # A controller that writes the status with the object would be ignored from then on.
        fix = LintFix("Add the status subresource", (EnableStatus(),), is_safe=False)
        yield version.field_problem(
            CODE, message, status, fixes=[fix], prove=partial(_prove, status)
        )


def _prove(status: WrittenSchema, prover: Prover) -> Proof | None:
    sample = prover.sample(status)
    written = prover.write(sample.object)
    if written.value_at(sample.at) is None:
        return None
    return written.proof("The server stores the status that a user's create has.")
