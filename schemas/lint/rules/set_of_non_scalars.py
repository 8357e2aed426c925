"""A set whose items are objects or lists, in the releases that warn of one."""

from collections.abc import Iterator

from schemas.apiserver.release import Feature
from schemas.extensions import LIST_TYPE
from schemas.findings import Code
from schemas.json_types import value_at
from schemas.lint.runner import CrdVersion, LintProblem

CODE = Code(
    "set-of-non-scalars",
    "warning",
    "Neither server-side apply nor CEL can work with a set of objects or lists. From 1.37 the "
    "server warns of one.",
)
VARIES_BY_RELEASE = True


def check(version: CrdVersion) -> Iterator[LintProblem]:
    for field in version.of_type("array"):
        if field.keywords.get(LIST_TYPE) != "set":
            continue
        held = value_at(field.keywords, ("items", "type"))
        if held in ("object", "array") and version.release.has(Feature.SET_WARNING):
            message = f"The server warns of a set of {held}s. Make the list `atomic` or `map`."
            yield version.field_problem(CODE, message, field, LIST_TYPE)
