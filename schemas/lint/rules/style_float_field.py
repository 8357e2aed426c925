"""A floating-point number."""

from collections.abc import Iterator

from schemas.findings import Code
from schemas.lint.reviewed import ReviewedVersion
from schemas.lint.rules.style__fields import by_hand, own_fields
from schemas.lint.runner import LintProblem

CODE = Code(
    "float-field",
    "info",
    "Languages round and print floating-point numbers differently, so a client can change one "
    "just by reading it and writing it back.",
)


def check(version: ReviewedVersion) -> Iterator[LintProblem]:
    for field in own_fields(version, "number"):
        message = "This is a floating-point number, which may not survive a round trip."
        fixes = by_hand("Use an integer of a smaller unit, or a quantity")
        yield version.field_problem(CODE, message, field, fixes=fixes)
