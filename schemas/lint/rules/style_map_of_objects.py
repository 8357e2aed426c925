"""A map whose values are objects."""

from collections.abc import Iterator

from schemas.findings import Code
from schemas.lint.reviewed import ReviewedVersion
from schemas.lint.rules.style__fields import by_hand, own_fields
from schemas.lint.runner import LintProblem

CODE = Code(
    "map-of-objects",
    "info",
    "In a manifest, the keys of a map of objects look like fields of the API. Kubernetes' own "
    "kinds use a list of named items, and keep maps for plain values such as labels.",
)


def check(version: ReviewedVersion) -> Iterator[LintProblem]:
    for field in own_fields(version, "object"):
        if (values := version.child(field, "{}")) and values.properties:
            message = "This map holds objects, so its keys read as if they were fields."
            fixes = by_hand("Use a map list, whose items have a name")
            yield version.field_problem(CODE, message, field, fixes=fixes)
