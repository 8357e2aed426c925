"""An optional number or boolean whose zero value Go takes for unset."""

import json
from collections.abc import Iterator

from schemas.findings import Code
from schemas.lint.changes import LintFix, MakePointer
from schemas.lint.go_fields import go_fields, schema_errors
from schemas.lint.go_zeros import omitted_scalar
from schemas.lint.reviewed import ReviewedVersion, is_in_status, is_required
from schemas.lint.rules.style__fields import own_fields
from schemas.lint.runner import LintProblem

CODE = Code(
    "optional-not-pointer",
    "info",
    "Without a pointer, Go cannot tell 0 or false from absent. It drops the value when it writes "
    "the object, and the field can never be given another default.",
)


def check(version: ReviewedVersion) -> Iterator[LintProblem]:
    fields = (*own_fields(version, "integer"), *own_fields(version, "boolean"))
    for field, declared in go_fields(version, fields):
        if is_required(field) or "default" in field.keywords or is_in_status(field):
            continue
        zero = omitted_scalar(declared)
        if zero is not None and not schema_errors(version, field, zero):
            message = f"Go cannot tell whether this field is unset or {json.dumps(zero)}."
            fix = LintFix(f"Use *{declared.type.spelling}", (MakePointer(field),), is_safe=False)
            yield version.field_problem(CODE, message, field, fixes=[fix])
