"""A list that does not say how it merges. `preview`'s fixes are in `generators.advice.lists`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from schemas.apiserver.crd.written_schema import WrittenSchema
from schemas.extensions import LIST_TYPE, MAP_TYPE
from schemas.findings import Code
from schemas.json_types import value_at
from schemas.lint.runner import CrdVersion, LintProblem

if TYPE_CHECKING:
    from schemas.lint.changes import LintFix

CODE = Code(
    "list-type-missing",
    "info",
    "A list with no list type is atomic: one manager owns it, and an apply replaces it whole.",
)
IS_STYLE = True


def check(version: CrdVersion) -> Iterator[LintProblem]:
    for field in version.of_type("array"):
        is_property = field.steps[:1] == ("properties",)
        if LIST_TYPE not in field.keywords and is_property and not _is_inside_atomic(field):
            message = (
                "This list has no list type, so server-side apply replaces it whole and two "
                "managers cannot each own some of its items."
            )
            fixes = [_as_atomic(field)] if version.wants_fixes else []
            yield version.field_problem(CODE, message, field, fixes=fixes)


def _as_atomic(field: WrittenSchema) -> "LintFix":
    from schemas.lint.changes import LintFix, SetKeyword

    # It changes nothing, but on a list of objects it would silence `list-not-shared`.
    is_safe = value_at(field.keywords, ("items", "type")) != "object"
    return LintFix("Say that it is atomic", (SetKeyword(field, LIST_TYPE, "atomic"),), is_safe)


def _is_inside_atomic(field: WrittenSchema) -> bool:
    schemas = (each.keywords for each in field.with_ancestors())
    return any("atomic" in (each.get(LIST_TYPE), each.get(MAP_TYPE)) for each in schemas)
