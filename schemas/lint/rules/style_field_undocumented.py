"""A field with no description."""

from collections.abc import Iterator

from schemas.findings import Code
from schemas.lint.reviewed import ReviewedVersion, path_of
from schemas.lint.rules.style__fields import by_hand, own_properties
from schemas.lint.runner import LintProblem

CODE = Code(
    "field-undocumented",
    "info",
    "A field's description is all that `kubectl explain`, editors and generated references can "
    "say of it.",
)


def check(version: ReviewedVersion) -> Iterator[LintProblem]:
    for field in own_properties(version):
        # A generator may be told to leave descriptions out.
        declared = version.declared(field)
        is_described = field.keywords.get("description") or (declared and declared.doc)
        if not (is_described or path_of(field) in ("spec", "status")):
            fixes = by_hand("Say what it does, and what happens if it is left out")
            yield version.field_problem(CODE, "This field has no description.", field, fixes=fixes)
