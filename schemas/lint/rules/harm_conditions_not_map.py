"""A status's conditions that are not a map list."""

from collections.abc import Iterator
from functools import partial

from schemas.extensions import LIST_TYPE
from schemas.findings import Code
from schemas.lint.reviewed import ReviewedVersion, is_in_status, name_of
from schemas.lint.runner import LintProblem
from schemas.lint.shared_lists import as_map_list, is_replaced_with_holder, prove_conflict

CODE = Code(
    "conditions-not-map",
    "warning",
    "Conditions are meant to be set by several controllers, one of each type. Unless they are a "
    "map list keyed by type, an apply replaces them all, and the server stores a type twice.",
)


def check(version: ReviewedVersion) -> Iterator[LintProblem]:
    for field in version.of_type("array"):
        if name_of(field) != "conditions" or field.keywords.get(LIST_TYPE) == "map":
            continue
        items = version.child(field, "[]")
        key = version.child(items, "type") if items and "status" in items.properties else None
        if key and is_in_status(field) and not is_replaced_with_holder(field):
            message = (
                "These conditions are no map list, so two controllers cannot each apply their own, "
                "and a type can be there twice."
            )
            fixes, prove = [as_map_list(field, key)], partial(prove_conflict, key)
            yield version.field_problem(CODE, message, field, fixes=fixes, prove=prove)
