"""A Go string type with constants, whose schema takes any text."""

from collections.abc import Iterator

from schemas.extensions import RULES
from schemas.findings import Code
from schemas.json_types import JsonValue
from schemas.lint.changes import LintFix, SetKeyword
from schemas.lint.go_fields import go_fields
from schemas.lint.reviewed import ReviewedVersion, is_in_status
from schemas.lint.rules.style__fields import own_fields
from schemas.lint.runner import LintProblem

CODE = Code(
    "enum-missing",
    "info",
    "controller-gen does not read constants. Without an enum the server stores a misspelt value, "
    "and the controller is left to refuse it.",
)


def check(version: ReviewedVersion) -> Iterator[LintProblem]:
    for field, declared in go_fields(version, own_fields(version, "string")):
        values: list[JsonValue] = [*dict.fromkeys(declared.type.constants)]
        is_open = field.keywords.keys().isdisjoint(("enum", "pattern", RULES))
        if len(values) > 1 and is_open and not is_in_status(field):
            message = "The type has constants, but the schema takes any string."
            change = SetKeyword(field, "enum", values)
            fix = LintFix("List the constants in an enum", (change,), is_safe=False)
            yield version.field_problem(CODE, message, field, fixes=[fix])
