"""A schema within a version's schema, with what its rules need to know of the way down to it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from schemas import paths
from schemas.cel import structure
from schemas.cel.names import escape
from schemas.cel.static.shapes import shape_of
from schemas.cel.structure import Schema, part
from schemas.cel.types import Shape
from schemas.documents import Pointer
from schemas.extensions import LIST_TYPE, RULES

_BRACKETS = {"items": paths.ITEMS, "additionalProperties": paths.VALUES}
_BRANCHES = ("allOf", "oneOf", "anyOf")


@dataclass(eq=False)
class Place:
    schema: Schema
    parent: Place | None = None
    # From the parent: ("items",), ("properties", name) and so on.
    step: Pointer = ()

    def children(self) -> Iterator[Place]:
        for name, schema in structure.properties(self.schema).items():
            yield Place(schema, self, ("properties", name))
        for keyword in (*_BRACKETS, "not"):
            if (inner := part(self.schema, keyword)) is not None:
                yield Place(inner, self, (keyword,))
        for keyword in _BRANCHES:
            for index, schema in enumerate(structure.listed(self.schema, keyword)):
                if isinstance(schema, dict):
                    yield Place(schema, self, (keyword, index))

    @cached_property
    def lineage(self) -> tuple[Place, ...]:
        """From the root down to this place."""
        return (*self.parent.lineage, self) if self.parent else (self,)

    @property
    def pointer(self) -> Pointer:
        return tuple(key for place in self.lineage for key in place.step)

    @property
    def path(self) -> str:
        path = paths.ROOT
        for keyword, *name in (place.step for place in self.lineage[1:]):
            if keyword == "properties":
                path = paths.child(path, str(name[0]))
            elif keyword in _BRACKETS:
                path = paths.element(path, _BRACKETS[str(keyword)])
        return path

    def server_path(self, *rest: Pointer) -> str:
        steps = [*(place.step for place in self.lineage[1:]), *rest]
        return ".".join(f"{step[0]}[{step[1]}]" if step[1:] else str(step[0]) for step in steps)

    @property
    def is_branch(self) -> bool:
        """Whether it lies under allOf or its like, where the server compiles nothing."""
        return any(place.step[0] in (*_BRANCHES, "not") for place in self.lineage[1:])

    @property
    def unpaired_list(self) -> Place | None:
        """The outermost list around it whose old and new items cannot be paired."""
        lists = (place.parent for place in self.lineage if place.step == ("items",))
        return next((each for each in lists if each and each.schema.get(LIST_TYPE) != "map"), None)

    @cached_property
    def shape(self) -> Shape | None:
        """The type of `self`. Below another rule it is a part of that rule's type."""
        parent = self.parent
        if parent is None or not any(each.schema.get(RULES) for each in parent.lineage):
            return shape_of(self.schema, is_root=parent is None)
        if parent.shape is None or self.step[0] != "properties":
            return parent.shape and parent.shape.element
        return parent.shape.fields.get(escape(str(self.step[1])) or "") or shape_of(self.schema)
