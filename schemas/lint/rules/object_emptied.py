"""An object that declares no fields."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from schemas.apiserver.crd.written_schema import WrittenSchema
from schemas.extensions import PRESERVE
from schemas.findings import Code
from schemas.lint.runner import CrdVersion, LintProblem, by_pruning

if TYPE_CHECKING:
    from schemas.lint.changes import LintFix

CODE = Code(
    "object-emptied",
    "warning",
    "An object with no properties that does not preserve unknown fields is always stored as {}.",
)


def check(version: CrdVersion) -> Iterator[LintProblem]:
    for field in version.of_type("object"):
        if field.is_emptied and field.steps != ("properties", "metadata"):
            if version.is_meant_empty(field):
                continue
            loss = "This object is stored as {}" if field.parent else "All but metadata is pruned"
            message = (
                f"{loss}, whatever it is given. Declare its properties, or set `{PRESERVE}: true`."
            )
            prove = by_pruning(field, {"example": "value"})
            yield version.field_problem(CODE, message, field, fixes=[_fix(field)], prove=prove)


def _fix(field: WrittenSchema) -> "LintFix":
    # `check` loads this rule at each start, and seldom needs its fix.
    from schemas.lint.changes import LintFix, SetKeyword

    # Not safe, as the server would go on to store what nobody has validated.
    return LintFix("Keep whatever it is given", (SetKeyword(field, PRESERVE, True),), is_safe=False)
