"""A phase in the status."""

from collections.abc import Iterator

from schemas.findings import Code
from schemas.lint.reviewed import ReviewedVersion, is_in_status, name_of
from schemas.lint.rules.style__fields import by_hand, own_fields
from schemas.lint.runner import LintProblem

CODE = Code(
    "phase-field",
    "info",
    "Clients come to rely on the list of phases, so a new one breaks them. Conditions can be "
    "added one at a time.",
)


def check(version: ReviewedVersion) -> Iterator[LintProblem]:
    for field in own_fields(version, "string"):
        if is_in_status(field) and name_of(field).endswith(("phase", "Phase")):
            message = "A phase is a state machine that cannot be extended."
            yield version.field_problem(CODE, message, field, fixes=by_hand("Use conditions"))
