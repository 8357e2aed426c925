"""A resource.Quantity whose markers take away the pattern that controller-gen gives it."""

from collections.abc import Iterator

from schemas.findings import Code
from schemas.lint.changes import LintFix, SetKeyword
from schemas.lint.go_decoding import fields_of_type, undecodable
from schemas.lint.go_fields import QUANTITY
from schemas.lint.reviewed import ReviewedVersion
from schemas.lint.runner import LintProblem

CODE = Code(
    "quantity-undecodable",
    "warning",
    "Only its pattern keeps text such as 1GB out of a resource.Quantity. In Go, a list with one "
    "value that cannot be parsed fails as a whole.",
)
_MISTAKES = ("1GB", "1gi", "1K")
_PATTERN = r"^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$"


def check(version: ReviewedVersion) -> Iterator[LintProblem]:
    fields = [*version.of_type("string"), *version.of_type("")]
    for field in fields_of_type(version, fields, QUANTITY):
        change = SetKeyword(field, "pattern", _PATTERN)
        fix = LintFix("Set the pattern of quantities", (change,), is_safe=False)
        yield from undecodable(version, CODE, field, "resource.Quantity", _MISTAKES, fix)
