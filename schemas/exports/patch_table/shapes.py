"""Schemas as a graph that holds only structure and merge markers. It may have cycles."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from schemas import paths
from schemas.codes import LIMIT_EXCEEDED
from schemas.findings import InputError

Markers = dict[str, Any]
Key = tuple[str, str, str]

# Schemas that are composed, or united, can make a type of every subset of their definitions.
MOST_SHAPES = 2_000_000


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
class Shape:
    # The definition's name. Empty for a schema that is written in place.
    name: str = ""
    markers: Markers = field(default_factory=dict)
    is_list: bool = False
    edges: dict[Step, Edge] = field(default_factory=dict)


class Edge(NamedTuple):
    target: Shape
    # The markers that stand beside the $ref.
    beside: Markers

    @property
    def markers(self) -> Markers:
        return self.target.markers | self.beside


@dataclass(frozen=True, slots=True)
class Root:
    """A kind."""

    shape: Shape
    scope: str | None
    plural: str


Roots = dict[Key, Root]


def reachable(shapes: Iterable[Shape]) -> list[Shape]:
    """The shapes and all that they lead to, nearest first."""
    found = list(dict.fromkeys(shapes))
    seen = set(found)
    for shape in found:
        for target, _ in shape.edges.values():
            if target not in seen:
                seen.add(target)
                found.append(target)
    return found


def shapes_of(roots: Roots) -> list[Shape]:
    return reachable(roots[key].shape for key in sorted(roots))


def written_at(raw: Any) -> object:
    """Equal only for one schema of a document, for as long as the document lives.

    A property that several parts of a schema declare gets a new wrapper each time it is read.
    """
    if hasattr(raw, "identity"):
        ((keyword, members),) = raw.items()
        return keyword, *map(id, members)
    return id(raw)


def check_count(count: int) -> None:
    if count > MOST_SHAPES:
        message = f"The schemas make more than {MOST_SHAPES:,} distinct types."
        raise InputError(LIMIT_EXCEEDED.at(message))
