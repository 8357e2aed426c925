"""A nested `metadata` that declares no fields."""

from collections.abc import Iterator

from schemas.findings import Code
from schemas.lint.runner import CrdVersion, LintProblem, by_pruning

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
            yield version.field_problem(CODE, message, field, prove=prove)
