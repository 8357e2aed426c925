"""A map with `additionalProperties: true`. `explain` gives the same code, for one field."""

from collections.abc import Iterator

from schemas.codes import NESTED_OBJECTS_EMPTIED
from schemas.extensions import PRESERVE
from schemas.lint.runner import CrdVersion, LintProblem, by_pruning

CODE = NESTED_OBJECTS_EMPTIED


def check(version: CrdVersion) -> Iterator[LintProblem]:
    for field in version.of_type("object"):
        if field.keywords.get("additionalProperties") is True:
            message = (
                "`additionalProperties: true` empties every object among the values to {}. To keep "
                f"them, replace it with `{PRESERVE}: true`."
            )
            prove = by_pruning(field, {"key": {"example": "value"}})
            yield version.field_problem(CODE, message, field, "additionalProperties", prove=prove)
