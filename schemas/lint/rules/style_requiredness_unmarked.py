"""A Go field with neither +optional nor +required."""

import re
from collections.abc import Iterator

from schemas.findings import Code
from schemas.lint.changes import AddMarker, LintFix
from schemas.lint.go_fields import go_fields
from schemas.lint.reviewed import ReviewedVersion, is_required
from schemas.lint.rules.style__fields import own_properties
from schemas.lint.runner import LintProblem

CODE = Code(
    "requiredness-unmarked",
    "info",
    "With no marker, omitempty decides whether a field is required, so a change to how Go writes "
    "it also changes what the server accepts.",
)
_MARKER = re.compile(
    r"\+((k8s:)?(optional|required)|kubebuilder:validation:(Optional|Required))(=|:=|$)"
)


def check(version: ReviewedVersion) -> Iterator[LintProblem]:
    for field, declared in go_fields(version, own_properties(version)):
        if not any(map(_MARKER.match, declared.markers)):
            word = "required" if is_required(field) else "optional"
            message = f"This field is {word}, but no marker on it says so."
            fix = LintFix(f"Add +{word}", (AddMarker(field, f"+{word}"),), is_safe=True)
            yield version.field_problem(CODE, message, field, fixes=[fix])
