"""A list that does not say how it merges. Its fixes are in `generators.advice.lists`."""

from collections.abc import Iterator

from schemas.apiserver.crd.written_schema import WrittenSchema
from schemas.extensions import LIST_TYPE, MAP_TYPE
from schemas.findings import Code
from schemas.lint.runner import CrdVersion, LintProblem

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
            yield version.field_problem(CODE, message, field)


def _is_inside_atomic(field: WrittenSchema) -> bool:
    schemas = (each.keywords for each in field.with_ancestors())
    return any("atomic" in (each.get(LIST_TYPE), each.get(MAP_TYPE)) for each in schemas)
