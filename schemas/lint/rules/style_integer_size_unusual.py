"""An integer that is neither int32 nor int64."""

from collections.abc import Iterator

from schemas.apiserver.crd.written_schema import WrittenSchema
from schemas.findings import Code
from schemas.lint.changes import Change, LintFix, SetGoType, SetKeyword
from schemas.lint.declared import Declared
from schemas.lint.reviewed import ReviewedVersion
from schemas.lint.rules.style__fields import own_fields
from schemas.lint.runner import LintProblem

CODE = Code(
    "integer-size-unusual",
    "info",
    "Every language has int32 and int64. Not all have unsigned or small integers, and the size of "
    "Go's int depends on the machine.",
)
_USUAL = ("int32", "int64")


def check(version: ReviewedVersion) -> Iterator[LintProblem]:
    for field in own_fields(version, "integer"):
        declared = version.declared(field)
        if declared is None and field.keywords.get("format") not in _USUAL:
            message = "This integer does not say whether it is int32 or int64."
            # The server takes no larger integer as it is.
            change = SetKeyword(field, "format", "int64")
            fix = LintFix("Set the format int64", (change,), is_safe=True)
            yield version.field_problem(CODE, message, field, fixes=[fix])
        elif declared and declared.is_go and declared.type.basic not in ("", *_USUAL):
            message = f"This integer is a Go {declared.type.basic}."
            yield version.field_problem(CODE, message, field, fixes=[_resizing(field, declared)])


def _resizing(field: WrittenSchema, declared: Declared) -> LintFix:
    go_type, changes = declared.type, list[Change]()
    wanted = "int32" if go_type.basic.endswith(("8", "16", "byte", "rune")) else "int64"
    lacks_bound = go_type.basic.startswith(("u", "byte")) and "minimum" not in field.keywords
    # A named type or an element is more than the field's own type.
    if not (go_type.names or declared.is_element):
        changes.append(SetGoType(field, "*" * go_type.is_pointer + wanted))
        changes += [SetKeyword(field, "minimum", 0)] * lacks_bound
    title = f"Use {wanted}, with a minimum of 0" if lacks_bound else f"Use {wanted}"
    return LintFix(title, tuple(changes), is_safe=False)
