"""A boolean outside the status."""

from collections.abc import Iterator

from schemas.findings import Code
from schemas.lint.reviewed import ReviewedVersion, is_in_status
from schemas.lint.rules.style__fields import by_hand, own_fields
from schemas.lint.runner import LintProblem

CODE = Code(
    "boolean-field",
    "info",
    "A choice of two often gains a third, and then needs a second boolean that can contradict the "
    "first. An enum of strings has room to grow, and its values say what they do.",
)


def check(version: ReviewedVersion) -> Iterator[LintProblem]:
    for field in own_fields(version, "boolean"):
        if not is_in_status(field):
            message = "This boolean cannot gain a third choice."
            fixes = by_hand("Use an enum of strings, such as Enabled and Disabled")
            yield version.field_problem(CODE, message, field, fixes=fixes)
