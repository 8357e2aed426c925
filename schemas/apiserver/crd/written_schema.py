"""A CRD's schema as it is written, keyword by keyword, which may not yet be structural.

`walk` flattens it to a list, so that each check is a loop. To apply a schema to a value, use
`schemas.structural.node.Node` instead.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from schemas import paths
from schemas.apiserver.pruning import RESOURCE_FIELDS
from schemas.documents import Pointer
from schemas.extensions import EMBEDDED, PRESERVE
from schemas.findings import Code
from schemas.json_types import JsonObject, mapping, mappings
from schemas.problems import Problem, object_path
from schemas.structural.references import JUNCTORS

TYPES = ("string", "integer", "number", "boolean", "array", "object")
_NAMED = ("properties", "definitions", "dependencies", "patternProperties")
_HOLDERS = frozenset(
    ("properties", "items", "additionalProperties", "definitions", "dependencies", *JUNCTORS)
)


@dataclass(slots=True, eq=False)
class WrittenSchema:
    """One schema within a version's openAPIV3Schema, and where it stands."""

    keywords: JsonObject
    parent: WrittenSchema | None = None
    # From the parent's schema, as ("properties", "spec") or ("items",).
    steps: Pointer = ()
    # Below allOf, anyOf, oneOf or not, where a schema may only restrict values.
    in_junctor: bool = False
    # The resource whose apiVersion, kind or metadata this is, or is a part of.
    header_of: WrittenSchema | None = None

    @property
    def pointer(self) -> Pointer:
        return tuple(step for node in reversed(list(self.with_ancestors())) for step in node.steps)

    @property
    def is_resource(self) -> bool:
        return self.parent is None or EMBEDDED in self.keywords

    @property
    def is_map_value(self) -> bool:
        return self.steps == ("additionalProperties",)

    @property
    def properties(self) -> JsonObject:
        return mapping(self.keywords.get("properties"))

    @property
    def keeps_unknown_fields(self) -> bool:
        """Whether undeclared fields are stored. A list that preserves does so for its items too."""
        holder = self.parent if self.steps == ("items",) else None
        return bool(self.keywords.get(PRESERVE) or (holder and holder.keeps_unknown_fields))

    @property
    def is_emptied(self) -> bool:
        """Whether an object is always stored as {}, with no `maxProperties: 0` to ask for it."""
        schema = self.keywords
        if schema.get("properties") or "additionalProperties" in schema or EMBEDDED in schema:
            return False
        is_open = schema.get("type") == "object" and schema.get("maxProperties") != 0
        return is_open and not self.keeps_unknown_fields

    def with_ancestors(self) -> Iterator[WrittenSchema]:
        """This schema, and then each that holds it, up to the root."""
        node: WrittenSchema | None = self
        while node:
            yield node
            node = node.parent

    def problem(self, code: Code, message: str, *steps: str | int) -> Problem:
        """A problem at this schema, or at the keyword that `steps` lead to from it."""
        pointer = self.pointer + steps
        server_path = server_schema_path(pointer) if code.severity == "error" else None
        # A fault in the keyword is the list's or the map's own, not its elements'.
        is_own = steps in (("items",), ("additionalProperties",))
        path = schema_path(self.pointer) if is_own else None
        return Problem(code, message, pointer, server_path, path)


def walk(schema: JsonObject) -> list[WrittenSchema]:
    """Every schema within a decoded one, itself first, in the order written."""
    nodes, pending = [], [WrittenSchema(schema)]
    while pending:
        node = pending.pop()
        nodes.append(node)
        if not _HOLDERS.isdisjoint(node.keywords):
            pending += reversed(list(_children(node)))
    return nodes


def _children(node: WrittenSchema) -> Iterator[WrittenSchema]:
    is_resource = node.is_resource
    for steps, schema in subschemas(node.keywords):
        is_header = is_resource and steps[0] == "properties" and steps[1] in RESOURCE_FIELDS
        in_junctor = node.in_junctor or steps[0] in JUNCTORS
        header_of = node.header_of or (node if is_header else None)
        yield WrittenSchema(schema, node, steps, in_junctor, header_of)


def subschemas(schema: JsonObject) -> Iterator[tuple[Pointer, JsonObject]]:
    """The schemas directly inside one, each with the steps that lead to it."""
    for keyword, value in schema.items():
        if keyword not in _HOLDERS:
            continue
        if isinstance(value, list):
            yield from (((keyword, index), each) for index, each in enumerate(mappings(value)))
        elif keyword in ("properties", "definitions", "dependencies"):
            for name, each in mapping(value).items():
                if type(each) is dict:
                    yield (keyword, name), each
        elif isinstance(value, dict):
            yield (keyword,), value


def server_schema_path(pointer: Pointer) -> str:
    """A pointer into a schema as the server's errors write it: `properties[spec].type`."""
    steps = (
        object_path((keyword,)) + ("" if name is None else f"[{name}]")
        for keyword, name in _keywords(pointer)
    )
    return ".".join(steps).replace(".[", "[")


def schema_path(pointer: Pointer) -> str:
    """The path of the field that a pointer into a schema is about: `spec.ports[].name`."""
    path = paths.ROOT
    for keyword, name in _keywords(pointer):
        if keyword == "properties" and name is not None:
            path = paths.child(path, str(name))
        elif keyword in ("items", "additionalProperties") and name is None:
            path = paths.element(path, paths.ITEMS if keyword == "items" else paths.VALUES)
        elif keyword not in JUNCTORS and not isinstance(keyword, int):
            break
    return path


def _keywords(pointer: Pointer) -> Iterator[tuple[str | int, str | int | None]]:
    steps = iter(pointer)
    for keyword in steps:
        yield keyword, next(steps, None) if keyword in _NAMED else None
