"""What the server accepts in a schema, and its author is likely to regret."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from schemas.apiserver.crd import codes
from schemas.apiserver.crd.nodes import Node
from schemas.apiserver.crd.problems import Problem, suggestion
from schemas.apiserver.pruning import RESOURCE_FIELDS
from schemas.extensions import EMBEDDED, PRESERVE
from schemas.formats import checker_for
from schemas.index.codes import NESTED_OBJECTS_EMPTIED

BOUNDS = {
    "string": ("minLength", "maxLength"),
    "array": ("minItems", "maxItems"),
    "object": ("minProperties", "maxProperties"),
    "integer": ("minimum", "maximum"),
    "number": ("minimum", "maximum"),
}


def regrets(nodes: list[Node]) -> Iterator[Problem]:
    by_format: dict[str, list[Node]] = defaultdict(list)
    for node in nodes:
        schema = node.schema
        if node.in_junctor or node.header_of:
            continue
        if crossed := crossed_bounds(schema):
            low, words = crossed
            yield node.problem(codes.NOTHING_VALID, f"With {words}, no value is valid.", low)
        if schema.get("type") == "object":
            yield from _object(node)
        elif "format" in schema and schema.get("type") == "string":
            by_format[schema["format"]].append(node)
    for name, (first, *others) in by_format.items():
        if checker_for(name) is None:
            where = f", here and at {len(others):,} more" if others else ""
            message = f"The server ignores the format `{name}`{where}. A pattern is enforced."
            yield first.problem(codes.FORMAT_IGNORED, message, "format")


def crossed_bounds(schema: Mapping[str, Any]) -> tuple[str, str] | None:
    """Where a lower bound is above the upper one: its keyword, and the two in words."""
    low, high = BOUNDS.get(schema.get("type", ""), ("", ""))
    least, most = schema.get(low), schema.get(high)
    if least is None or most is None or least <= most:
        return None
    return low, f"{low} {least} and {high} {most}"


def keeps_unknown_fields(node: Node) -> bool:
    """Whether undeclared fields are stored. A list that preserves does so for its items too."""
    while not node.schema.get(PRESERVE):
        if node.parent is None or node.steps != ("items",):
            return False
        node = node.parent
    return True


def is_emptied(node: Node) -> bool:
    schema = node.schema
    declares = schema.get("properties") or "additionalProperties" in schema or EMBEDDED in schema
    is_open = not declares and schema.get("maxProperties") != 0
    return schema.get("type") == "object" and is_open and not keeps_unknown_fields(node)


def _object(node: Node) -> Iterator[Problem]:
    schema = node.schema
    if schema.get("additionalProperties") is True:
        message = (
            "`additionalProperties: true` empties every object among the values to {}. To keep "
            f"them, replace it with `{PRESERVE}: true`."
        )
        yield node.problem(NESTED_OBJECTS_EMPTIED, message, "additionalProperties")
    elif is_emptied(node):
        yield _emptied(node)
    elif "required" in schema and "additionalProperties" not in schema:
        yield from _required_but_pruned(node)


def _emptied(node: Node) -> Problem:
    if node.steps == ("properties", "metadata"):
        message = (
            "This metadata declares no fields, so its labels and annotations are pruned. Declare "
            "them, or run controller-gen with crd:generateEmbeddedObjectMeta=true."
        )
        return node.problem(codes.LABELS_LOST, message)
    loss = "This object is stored as {}" if node.parent else "All but metadata is pruned"
    message = f"{loss}, whatever it is given. Declare its properties, or set `{PRESERVE}: true`."
    return node.problem(codes.OBJECT_EMPTIED, message)


def _required_but_pruned(node: Node) -> Iterator[Problem]:
    properties = node.schema.get("properties", {})
    for index, name in enumerate(node.schema["required"]):
        is_kept = name in properties or (node.is_resource and name in RESOURCE_FIELDS)
        if not is_kept and not keeps_unknown_fields(node):
            mend = suggestion(name, properties, "Declare it, or stop requiring it.")
            message = (
                f"`{name}` is required but not declared, so it is pruned and then missed. {mend}"
            )
            yield node.problem(codes.REQUIRED_PRUNED, message, "required", index)
