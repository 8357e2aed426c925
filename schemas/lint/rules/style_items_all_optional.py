"""A list of objects, any of which may be empty."""

from collections.abc import Iterator

from schemas.extensions import RULES
from schemas.findings import Code
from schemas.lint.reviewed import ReviewedVersion
from schemas.lint.rules.style__fields import by_hand, own_fields
from schemas.lint.runner import LintProblem

CODE = Code(
    "items-all-optional",
    "info",
    "If an item needs no field, a stray or missing dash in YAML splits or joins items, and the "
    "server accepts the result.",
)
_DEMANDS = ("required", "minProperties", "oneOf", "anyOf", RULES)


def check(version: ReviewedVersion) -> Iterator[LintProblem]:
    for field in own_fields(version, "array"):
        items = version.child(field, "[]")
        if not items or any(items.keywords.get(each) for each in _DEMANDS):
            continue
        fields = version.children(items).values()
        if items.properties and all(map(version.is_own, fields)):
            message = "The items of this list require no field, so {} is one."
            fixes = by_hand("Require the field that tells the items apart")
            yield version.field_problem(CODE, message, field, fixes=fixes)
