"""An optional Go field that is written even when it is unset."""

from collections.abc import Iterator

from schemas.findings import Code
from schemas.lint.changes import LintFix, MakePointer, SetJsonOptions
from schemas.lint.go_fields import go_fields
from schemas.lint.reviewed import ReviewedVersion, is_required
from schemas.lint.rules.style__fields import own_properties
from schemas.lint.runner import LintProblem

CODE = Code(
    "omitempty-missing",
    "info",
    "Go writes such a field's zero value, so the field never gets its default, and each apply "
    "from Go takes it from its manager.",
)


def check(version: ReviewedVersion) -> Iterator[LintProblem]:
    for field, declared in go_fields(version, own_properties(version)):
        if is_required(field) or not {"omitempty", "omitzero"}.isdisjoint(declared.json_options):
            continue
        go_type, omit = declared.type, SetJsonOptions(field, add=("omitempty",))
        if go_type.is_pointer:
            # The server drops the null that Go writes now, unless the field is nullable.
            fix = LintFix("Add omitempty", (omit,), is_safe=not field.keywords.get("nullable"))
        elif go_type.form in ("list", "map"):
            fix = LintFix("Add omitempty", (omit,), is_safe=False)
        else:
            title = f"Use *{go_type.spelling}, with omitempty"
            fix = LintFix(title, (MakePointer(field), omit), is_safe=False)
        message = "This field is optional, but Go writes it even when it is unset."
        yield version.field_problem(CODE, message, field, fixes=[fix])
