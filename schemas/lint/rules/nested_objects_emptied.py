"""A map with `additionalProperties: true`. `explain` gives the same code, for one field."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from schemas.apiserver.crd.written_schema import WrittenSchema
from schemas.codes import NESTED_OBJECTS_EMPTIED
from schemas.extensions import PRESERVE, RULES
from schemas.lint.runner import CrdVersion, LintProblem, by_pruning

if TYPE_CHECKING:
    from schemas.lint.changes import LintFix

CODE = NESTED_OBJECTS_EMPTIED


def check(version: CrdVersion) -> Iterator[LintProblem]:
    for field in version.of_type("object"):
        if field.keywords.get("additionalProperties") is True:
            message = (
                "`additionalProperties: true` empties every object among the values to {}. To keep "
                f"them, replace it with `{PRESERVE}: true`."
            )
            prove = by_pruning(field, {"key": {"example": "value"}})
            yield version.field_problem(
                CODE, message, field, "additionalProperties", fixes=[_fix(field)], prove=prove
            )


def _fix(field: WrittenSchema) -> "LintFix":
    # `check` loads this rule at each start, and seldom needs its fix.
    from schemas.lint.changes import LintFix, RemoveKeyword, SetKeyword

    changes = RemoveKeyword(field, "additionalProperties"), SetKeyword(field, PRESERVE, True)
    # A rule, here or above, may read it as a map, which it then no longer is.
    is_safe = not any(RULES in each.keywords for each in field.with_ancestors())
    return LintFix(f"Replace it with {PRESERVE}", changes, is_safe)
