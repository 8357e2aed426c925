"""A nested `metadata` that declares no fields."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from schemas.apiserver.crd.written_schema import WrittenSchema
from schemas.findings import Code
from schemas.json_types import JsonObject
from schemas.lint.runner import CrdVersion, LintProblem, by_pruning

if TYPE_CHECKING:
    from schemas.lint.changes import LintFix

CODE = Code(
    "metadata-loses-labels",
    "warning",
    "The server knows the fields of metadata only at the root and in an embedded resource. "
    "Anywhere else it prunes labels and annotations that the schema does not declare.",
)


def check(version: CrdVersion) -> Iterator[LintProblem]:
    for field in version.of_type("object"):
        if field.steps == ("properties", "metadata") and field.is_emptied:
            message = (
                "This metadata declares no fields, so its labels and annotations are pruned. "
                "Declare them, or run controller-gen with crd:generateEmbeddedObjectMeta=true."
            )
            prove = by_pruning(field, {"labels": {"app": "example"}})
            yield version.field_problem(CODE, message, field, fixes=[_fix(field)], prove=prove)


def _fix(field: WrittenSchema) -> "LintFix":
    # `check` loads this rule at each start, and seldom needs its fix.
    from schemas.lint.changes import LintFix, SetKeyword

    fields: JsonObject = {
        name: {"type": "object", "additionalProperties": {"type": "string"}}
        for name in ("labels", "annotations")
    }
    change = SetKeyword(field, "properties", fields)
    return LintFix("Declare labels and annotations", (change,), is_safe=True)
