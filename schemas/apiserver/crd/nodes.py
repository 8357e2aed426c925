"""One version's schema as a flat list, so that each stage is a loop and not a walk of its own."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from schemas.apiserver.crd.problems import Problem, schema_path, server_schema_path
from schemas.apiserver.pruning import RESOURCE_FIELDS
from schemas.documents import Pointer
from schemas.extensions import EMBEDDED
from schemas.findings import Code

TYPES = ("string", "integer", "number", "boolean", "array", "object")
JUNCTORS = ("allOf", "anyOf", "oneOf", "not")
_HOLDERS = frozenset(
    ("properties", "items", "additionalProperties", "definitions", "dependencies", *JUNCTORS)
)


@dataclass(slots=True, eq=False)
class Node:
    schema: dict[str, Any]
    parent: Node | None = None
    # From the parent's schema, as ("properties", "spec") or ("items",).
    steps: Pointer = ()
    # Below allOf, anyOf, oneOf or not, where a schema may only restrict values.
    in_junctor: bool = False
    # The resource whose apiVersion, kind or metadata this is, or is a part of.
    header_of: Node | None = None

    @property
    def pointer(self) -> Pointer:
        return tuple(step for node in reversed(list(self.lineage())) for step in node.steps)

    @property
    def is_resource(self) -> bool:
        return self.parent is None or EMBEDDED in self.schema

    def lineage(self) -> Iterator[Node]:
        """This node, then each that it is inside."""
        node: Node | None = self
        while node:
            yield node
            node = node.parent

    def problem(self, code: Code, message: str, *steps: str | int) -> Problem:
        pointer = self.pointer + steps
        server_path = server_schema_path(pointer) if code.severity == "error" else None
        # A fault in the keyword is the list's or the map's own, not its elements'.
        is_own = steps in (("items",), ("additionalProperties",))
        path = schema_path(self.pointer) if is_own else None
        return Problem(code, message, pointer, server_path, path)


def nodes_of(schema: dict[str, Any]) -> list[Node]:
    """Every schema within a decoded one, itself first, in the order written."""
    nodes, pending = [], [Node(schema)]
    while pending:
        node = pending.pop()
        nodes.append(node)
        if not _HOLDERS.isdisjoint(node.schema):
            pending += reversed(list(_children(node)))
    return nodes


def _children(node: Node) -> Iterator[Node]:
    is_resource = node.is_resource
    for steps, schema in subschemas(node.schema):
        is_header = is_resource and steps[0] == "properties" and steps[1] in RESOURCE_FIELDS
        in_junctor = node.in_junctor or steps[0] in JUNCTORS
        yield Node(schema, node, steps, in_junctor, node.header_of or (node if is_header else None))


def subschemas(schema: dict[str, Any]) -> Iterator[tuple[Pointer, dict[str, Any]]]:
    for keyword, value in schema.items():
        if keyword not in _HOLDERS:
            continue
        if isinstance(value, list):
            yield from (((keyword, index), each) for index, each in enumerate(value))
        elif keyword in ("properties", "definitions", "dependencies"):
            yield from (
                ((keyword, name), each) for name, each in value.items() if type(each) is dict
            )
        elif isinstance(value, dict):
            yield (keyword,), value
