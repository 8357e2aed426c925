"""A marker that a field has twice."""

from collections import Counter
from collections.abc import Iterator

from schemas.findings import Code
from schemas.lint.changes import LintFix, RemoveMarker
from schemas.lint.reviewed import ReviewedVersion
from schemas.lint.rules.style__fields import own_properties
from schemas.lint.runner import LintProblem

CODE = Code(
    "marker-repeated",
    "info",
    "The second copy of a marker says nothing new, and whoever changes one may miss the other.",
)


def check(version: ReviewedVersion) -> Iterator[LintProblem]:
    for field in own_properties(version):
        declared = version.declared(field)
        for marker, count in Counter(declared.markers if declared else ()).items():
            if count > 1:
                fix = LintFix(f"Remove one {marker}", (RemoveMarker(field, marker),), is_safe=True)
                message = f"This field has {marker} more than once."
                yield version.field_problem(CODE, message, field, fixes=[fix])
