"""A string of any length."""

from collections.abc import Iterator

from schemas.findings import Code
from schemas.json_types import number
from schemas.lint.changes import LintFix, SetKeyword
from schemas.lint.reviewed import ReviewedVersion, name_of
from schemas.lint.rules.style__fields import is_free_text, own_fields
from schemas.lint.runner import LintProblem

CODE = Code(
    "max-length-missing",
    "info",
    "A string with no maxLength can fill the whole object, and a CEL rule on it is priced as if "
    "it did. A bound that is added later refuses objects that were valid.",
)
_SUGGESTED = 1024


def check(version: ReviewedVersion) -> Iterator[LintProblem]:
    for field in own_fields(version, "string"):
        if "maxLength" not in field.keywords and is_free_text(version, field):
            most = max(_SUGGESTED, int(number(field.keywords.get("minLength")) or 0))
            change = SetKeyword(field, "maxLength", most)
            fix = LintFix(f"Set a maxLength, such as {most}", (change,), is_safe=False)
            subject = "This string has" if name_of(field) else "The strings in it have"
            message = f"{subject} no maxLength."
            yield version.field_problem(CODE, message, field, fixes=[fix])
