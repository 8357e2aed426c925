"""A list or a map of any size."""

from collections.abc import Iterator

from schemas.findings import Code
from schemas.json_types import number
from schemas.lint.changes import LintFix, SetKeyword
from schemas.lint.reviewed import ReviewedVersion
from schemas.lint.rules.style__fields import own_fields
from schemas.lint.runner import LintProblem

CODE = Code(
    "max-items-missing",
    "info",
    "A list or map with no bound can fill the whole object, and multiplies the price of each CEL "
    "rule inside it. A bound that is added later refuses objects that were valid.",
)
_SUGGESTED = 64


def check(version: ReviewedVersion) -> Iterator[LintProblem]:
    maps = (each for each in own_fields(version, "object") if version.child(each, "{}"))
    sized = (("list", "Items", own_fields(version, "array")), ("map", "Properties", maps))
    for noun, unit, fields in sized:
        for field in fields:
            if f"max{unit}" not in field.keywords:
                most = max(_SUGGESTED, int(number(field.keywords.get(f"min{unit}")) or 0))
                change = SetKeyword(field, f"max{unit}", most)
                fix = LintFix(f"Set max{unit}, such as {most}", (change,), is_safe=False)
                message = f"This {noun} has no max{unit}."
                yield version.field_problem(CODE, message, field, fixes=[fix])
