"""A required field with a default."""

from collections.abc import Iterator

from schemas.findings import Code
from schemas.lint.changes import LintFix, SetRequired
from schemas.lint.go_zeros import omits_zero
from schemas.lint.reviewed import ReviewedVersion, is_required
from schemas.lint.rules.style__fields import own_properties
from schemas.lint.runner import LintProblem

CODE = Code(
    "default-on-required",
    "info",
    "The server fills in defaults before it validates, so such a field is never missed. Clients "
    "and documentation still tell people that they must set it.",
)


def check(version: ReviewedVersion) -> Iterator[LintProblem]:
    for field in own_properties(version):
        if "default" in field.keywords and is_required(field):
            message = "This field is required, but its default means that nobody need set it."
            # Go writes a field with no omitempty even when it is unset, which must then be valid.
            declared = version.declared(field)
            is_safe = not (declared and declared.is_go) or omits_zero(declared)
            fix = LintFix("Make it optional", (SetRequired(field, False),), is_safe)
            yield version.field_problem(CODE, message, field, fixes=[fix])
