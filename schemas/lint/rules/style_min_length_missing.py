"""A required string that may be empty."""

from collections.abc import Iterator

from schemas.extensions import RULES
from schemas.findings import Code
from schemas.lint.changes import LintFix, SetKeyword
from schemas.lint.go_fields import schema_errors
from schemas.lint.reviewed import ReviewedVersion, is_required
from schemas.lint.rules.style__fields import is_free_text, own_fields
from schemas.lint.runner import LintProblem

CODE = Code(
    "min-length-missing",
    "info",
    "`required` asks only that the key is there. An empty string passes, and that is what Go "
    "sends for one that was never set. Where it is meant to pass, say `minLength: 0`.",
)


def check(version: ReviewedVersion) -> Iterator[LintProblem]:
    for field in filter(is_required, own_fields(version, "string")):
        is_decided = not field.keywords.keys().isdisjoint(("minLength", RULES))
        if is_free_text(version, field) and not (is_decided or schema_errors(version, field, "")):
            message = "This string is required, but may be empty."
            change = SetKeyword(field, "minLength", 1)
            fix = LintFix("Set a minLength of 1", (change,), is_safe=False)
            yield version.field_problem(CODE, message, field, fixes=[fix])
