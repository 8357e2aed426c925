"""A field that stores null."""

from collections.abc import Iterator

from schemas.findings import Code
from schemas.lint.changes import LintFix, RemoveKeyword
from schemas.lint.reviewed import ReviewedVersion
from schemas.lint.runner import LintProblem

CODE = Code(
    "nullable-field",
    "info",
    "Few clients can tell null from absent, and a merge patch takes null to mean removal. A "
    "stored null also keeps the field from its default.",
)


def check(version: ReviewedVersion) -> Iterator[LintProblem]:
    for field in version.fields:
        if field.keywords.get("nullable") and version.is_own(field):
            message = "This field stores null, which most clients take for absent."
            change = RemoveKeyword(field, "nullable")
            fix = LintFix("Remove nullable", (change,), is_safe=False)
            yield version.field_problem(CODE, message, field, "nullable", fixes=[fix])
