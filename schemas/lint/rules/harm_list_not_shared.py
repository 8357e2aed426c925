"""A list of named objects that is atomic because it does not say otherwise."""

from collections.abc import Iterator
from functools import partial

from schemas.extensions import LIST_TYPE
from schemas.findings import Code
from schemas.lint.reviewed import ReviewedVersion, is_in_status, is_required, name_of
from schemas.lint.runner import LintProblem
from schemas.lint.shared_lists import as_map_list, is_replaced_with_holder, prove_conflict

CODE = Code(
    "list-not-shared",
    "warning",
    "A list with no list type has one owner. A second manager's apply of an item conflicts, and if "
    "forced, as by Flux or Argo CD, deletes the other items. Where that is meant, say `atomic`.",
)
# Beside any of these, a name does not tell the items apart.
_QUALIFIERS = {"namespace", "kind", "group", "apiGroup", "type", "key", "parameter", "mountPath"}
# The order of these is their meaning, so one manager is to own them.
_SEQUENCES = ("args", "filters", "initcontainers", "routes", "rules", "stages", "steps")


def check(version: ReviewedVersion) -> Iterator[LintProblem]:
    for field in version.of_type("array"):
        items = None if LIST_TYPE in field.keywords else version.child(field, "[]")
        key = items and version.child(items, "name")
        if not (items and key and name_of(field) and is_required(key)):
            continue
        # `patch-marker-ignored` says the same of it, and knows the key that was meant.
        declared = version.declared(field)
        if declared and "patchMergeKey" in " ".join((declared.tag, *declared.markers)):
            continue
        is_name = key.keywords.get("type") == "string" and _QUALIFIERS.isdisjoint(items.properties)
        is_ordered = name_of(field).lower().endswith(_SEQUENCES)
        if is_name and not (is_ordered or is_in_status(field) or is_replaced_with_holder(field)):
            message = (
                "The items have names, but the list has no list type, so two managers cannot each "
                "apply their own."
            )
            fixes, prove = [as_map_list(field, key)], partial(prove_conflict, key)
            yield version.field_problem(CODE, message, field, fixes=fixes, prove=prove)
