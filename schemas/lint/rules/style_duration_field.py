"""A duration whose unit is not in its name."""

from collections.abc import Iterator

from schemas.findings import Code
from schemas.lint.go_fields import DURATION
from schemas.lint.reviewed import ReviewedVersion
from schemas.lint.rules.style__fields import by_hand, own_fields
from schemas.lint.runner import LintProblem

CODE = Code(
    "duration-field",
    "info",
    "A client in another language must parse Go's durations to read one. Kubernetes' own kinds "
    "use an integer with the unit in its name, such as timeoutSeconds.",
)
_GO_TYPES = {DURATION, "time.Duration"}


def check(version: ReviewedVersion) -> Iterator[LintProblem]:
    for field in (*own_fields(version, "string"), *own_fields(version, "integer")):
        declared = version.declared(field)
        is_go_duration = declared and not _GO_TYPES.isdisjoint(declared.type.names)
        if is_go_duration or field.keywords.get("format") == "duration":
            message = "This duration is in a form that each client has to know."
            fixes = by_hand("Use an integer, with a name that ends in Seconds")
            yield version.field_problem(CODE, message, field, fixes=fixes)
