"""A status subresource on a kind that has no status."""

from collections.abc import Iterator

from schemas.findings import Code
from schemas.lint.reviewed import ReviewedVersion
from schemas.lint.rules.style__fields import by_hand
from schemas.lint.runner import LintProblem

CODE = Code(
    "subresource-without-status",
    "info",
    "The server serves /status, and prunes whatever is written there.",
)


def check(version: ReviewedVersion) -> Iterator[LintProblem]:
    root = version.root
    if version.has_status and "status" not in root.properties and not root.keeps_unknown_fields:
        message = "This kind has the status subresource, but no status."
        fixes = by_hand("Declare a status, or remove the subresource")
        yield version.problem(CODE, message, "subresources", "status", fixes=fixes)
