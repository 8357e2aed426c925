"""A metav1.Duration whose schema takes text that Go cannot parse."""

from collections.abc import Iterator

from schemas.findings import Code
from schemas.lint.changes import LintFix, SetKeyword
from schemas.lint.go_decoding import fields_of_type, undecodable
from schemas.lint.go_fields import DURATION
from schemas.lint.reviewed import ReviewedVersion
from schemas.lint.runner import LintProblem

CODE = Code(
    "duration-undecodable",
    "warning",
    "To the server a metav1.Duration is any string, and `format: duration` takes 2d too. Go has no "
    "unit above the hour, and a list with one value that it cannot parse fails as a whole.",
)
_MISTAKES = ("2d", "1w", "30", "")
_PATTERN = r"^-?(0|([0-9]+(\.[0-9]+)?(ns|us|µs|ms|s|m|h))+)$"


def check(version: ReviewedVersion) -> Iterator[LintProblem]:
    for field in fields_of_type(version, version.of_type("string"), DURATION):
        change = SetKeyword(field, "pattern", _PATTERN)
        fix = LintFix("Set the pattern of Go's durations", (change,), is_safe=False)
        yield from undecodable(version, CODE, field, "metav1.Duration", _MISTAKES, fix)
