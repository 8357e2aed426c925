"""Schemas as a graph that holds only structure and merge markers. It may have cycles."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

from schemas import paths
from schemas.codes import LIMIT_EXCEEDED
from schemas.findings import InputError
from schemas.json_types import JsonValue, mapping, sequence
from schemas.loaders.openapi import Key
from schemas.structural.node import Node
from schemas.structural.references import JoinedProperty

Markers = dict[str, str | list[str]]

# Schemas that are composed, or united, can make a type of every subset of their definitions.
MOST_NODES = 2_000_000


class Step(NamedTuple):
    """The way from a schema to one below it: a property, a list's items or a map's values."""

    keyword: str
    name: str = ""

    def after(self, path: str) -> str:
        brackets = dict(paths.ELEMENTS).get(self.keyword)
        return paths.element(path, brackets) if brackets else paths.child(path, self.name)


ITEMS = Step("items")
VALUES = Step("additionalProperties")


def named(name: str) -> Step:
    return Step("properties", name)


@dataclass(eq=False, slots=True)
class TableNode:
    """A schema, reduced to its merge markers and the edges to the schemas below it."""

    # The definition's name. Empty for a schema that is written in place.
    name: str = ""
    markers: Markers = field(default_factory=dict)
    is_list: bool = False
    edges: dict[Step, Edge] = field(default_factory=dict)


class Edge(NamedTuple):
    """A use of a node by the one above it."""

    target: TableNode
    # The markers that stand beside the $ref.
    beside: Markers

    @property
    def markers(self) -> Markers:
        return self.target.markers | self.beside


@dataclass(frozen=True, slots=True)
class Root:
    """A kind's top node, with its scope and plural."""

    node: TableNode
    scope: str | None
    plural: str


Roots = dict[Key, Root]


def nodes_of(roots: Roots) -> list[TableNode]:
    """The kinds' nodes and all that they lead to, nearest first."""
    found = list(dict.fromkeys(roots[key].node for key in sorted(roots)))
    seen = set(found)
    for node in found:
        for target, _ in node.edges.values():
            if target not in seen:
                seen.add(target)
                found.append(target)
    return found


def schema_identity(written: JsonValue) -> object:
    """Equal only for one schema of a document, for as long as the document lives.

    A property that several parts of a schema declare gets a new wrapper each time it is read.
    """
    if isinstance(written, JoinedProperty):
        ((keyword, members),) = written.items()
        return keyword, *map(id, sequence(members))
    return id(written)


def is_list(schema: Node) -> bool:
    return "array" in schema.type.split("|")


def fields_identity(schema: Node) -> object:
    """Equal for two schemas only if the same fields are below them."""
    declared = mapping(schema.keywords.get("properties"))
    properties = frozenset((name, schema_identity(each)) for name, each in declared.items())
    return properties, *(id(schema.keywords.get(step.keyword)) for step in (ITEMS, VALUES))


def check_count(count: int) -> None:
    if count > MOST_NODES:
        message = f"The schemas make more than {MOST_NODES:,} distinct types."
        raise InputError(LIMIT_EXCEEDED.at(message))
