"""Conditions that lack some of metav1.Condition's fields."""

from collections.abc import Iterator

from schemas.findings import Code
from schemas.lint.reviewed import ReviewedVersion, path_of
from schemas.lint.rules.style__fields import by_hand, own_fields
from schemas.lint.runner import LintProblem
from schemas.words import first_few

CODE = Code(
    "conditions-not-standard",
    "info",
    "`kubectl wait`, GitOps tools and libraries read conditions of one shape, that of "
    "metav1.Condition. Without observedGeneration they cannot tell whether one is out of date.",
)
_FIELDS = ("type", "status", "reason", "message", "lastTransitionTime", "observedGeneration")


def check(version: ReviewedVersion) -> Iterator[LintProblem]:
    for field in own_fields(version, "array"):
        items = version.child(field, "[]")
        if not (items and path_of(field) == "status.conditions") or items.keeps_unknown_fields:
            continue
        if missing := [each for each in _FIELDS if each not in items.properties]:
            message = f"These conditions lack {first_few(missing, len(_FIELDS))}."
            fixes = by_hand("Use metav1.Condition, or declare its fields")
            yield version.field_problem(CODE, message, field, fixes=fixes)
