"""A printer column whose path leads to no field."""

import re
from collections.abc import Iterator

from schemas.apiserver.crd.written_schema import WrittenSchema
from schemas.apiserver.pruning import RESOURCE_FIELDS
from schemas.extensions import EMBEDDED, PRESERVE
from schemas.findings import Code
from schemas.json_types import JsonObject, mapping, mappings, text
from schemas.lint.runner import CrdVersion, LintProblem, Replacement, by_pruning
from schemas.spelling import nearest

CODE = Code(
    "column-path-unknown",
    "warning",
    "A printer column's path leads to no field of the schema, so the column is always empty.",
)
# Filters, indexes and escaped names are not followed.
_PLAIN_STEPS = re.compile(r"(\.[A-Za-z_]\w*)+(?![\w\\-])")


def check(version: CrdVersion) -> Iterator[LintProblem]:
    for index, column in enumerate(mappings(version.entry.get("additionalPrinterColumns"))):
        written = text(column.get("jsonPath"))
        plain = _PLAIN_STEPS.match(written)
        steps = plain[0].split(".")[1:] if plain else []
        if plain and (missing := _first_missing(steps, version.root.keywords)):
            depth, properties = missing
            message = (
                f"The column {column.get('name')} is always empty: the schema has no {plain[0]}."
            )
            fix, holder = None, _field_with(properties, version)
            prove = by_pruning(holder, {steps[depth]: "example"})
            if meant := nearest(steps[depth], properties, likeness=1):
                steps[depth] = meant
                fix = Replacement(f".{'.'.join(steps)}{written[plain.end() :]}", is_safe=True)
            at = ("additionalPrinterColumns", index, "jsonPath")
            yield version.problem(CODE, message, *at, fix=fix, prove=prove)


def _field_with(properties: JsonObject, version: CrdVersion) -> WrittenSchema:
    return next(each for each in version.nodes if each.properties is properties)


def _first_missing(steps: list[str], schema: JsonObject) -> tuple[int, JsonObject] | None:
    """The index of the step that names a pruned field, and the properties that are there."""
    for depth, step in enumerate(steps):
        if step in RESOURCE_FIELDS and (depth == 0 or EMBEDDED in schema):
            return None
        properties = mapping(schema.get("properties"))
        if step not in properties:
            is_open = PRESERVE in schema or "additionalProperties" in schema
            return (depth, properties) if properties and not is_open else None
        schema = mapping(properties[step])
    return None
