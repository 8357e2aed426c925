"""A schema within a version's schema, with what its rules need to know of the way down to it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from schemas import paths
from schemas.cel.names import escape
from schemas.cel.static.decl_types import decl_type, size_bound
from schemas.cel.types import DeclType
from schemas.documents import Pointer
from schemas.extensions import RULES
from schemas.json_types import JsonObject, mapping, sequence
from schemas.structural.lazy import lazy
from schemas.structural.node import NESTING, Node
from schemas.structural.references import JUNCTORS

_BRACKETS = dict(paths.ELEMENTS)

# A list or a map, the keyword that bounds it, and that keyword's value.
Holder = tuple["Location", str, int | None]


def rule_holders(schema: JsonObject) -> set[int]:
    """The `id` of each schema that has rules in it or below it. Walks need enter no other."""
    found: set[int] = set()
    for keyword in NESTING.intersection(schema):
        held = schema[keyword]
        for each in mapping(held).values() if keyword == "properties" else sequence(held) or [held]:
            if isinstance(each, dict) and (RULES in each or not NESTING.isdisjoint(each)):
                found |= rule_holders(each)
    if found or RULES in schema:
        found.add(id(schema))
    return found


@dataclass(eq=False)
class Location:
    """A node, and the way to it from the root."""

    node: Node
    parent: Location | None = None
    # From the parent: ("items",), ("properties", name) and so on.
    step: Pointer = ()

    def children(self) -> Iterator[Location]:
        node = self.node
        for name, child in node.properties.items():
            yield Location(child, self, ("properties", name))
        held = ("items", node.items), ("additionalProperties", node.values), ("not", node.negated)
        for keyword, inner in held:
            if inner:
                yield Location(inner, self, (keyword,))
        for keyword in ("allOf", "oneOf", "anyOf") if node.composed else ():
            for index, child in enumerate(node.junctors.get(keyword, ())):
                yield Location(child, self, (keyword, index))

    @lazy
    def lineage(self) -> tuple[Location, ...]:
        """From the root down to this location."""
        return (*self.parent.lineage, self) if self.parent else (self,)

    @lazy
    def holders(self) -> tuple[Holder, ...]:
        """The lists and maps around it, from the root down."""
        if (parent := self.parent) is None:
            return ()
        kind = parent.node.declared_type
        if kind != "array" and not (kind == "object" and parent.node.is_map):
            return parent.holders
        keyword = "maxItems" if kind == "array" else "maxProperties"
        return (*parent.holders, (parent, keyword, size_bound(parent.node, keyword)))

    @lazy
    def pointer(self) -> Pointer:
        return tuple(key for location in self.lineage for key in location.step)

    @property
    def path(self) -> str:
        path = paths.ROOT
        for keyword, *name in (location.step for location in self.lineage[1:]):
            if keyword == "properties":
                path = paths.child(path, str(name[0]))
            elif keyword in _BRACKETS:
                path = paths.element(path, _BRACKETS[str(keyword)])
        return path

    def server_path(self, *rest: Pointer) -> str:
        steps = [*(location.step for location in self.lineage[1:]), *rest]
        return ".".join(f"{step[0]}[{step[1]}]" if step[1:] else str(step[0]) for step in steps)

    @property
    def in_junctor(self) -> bool:
        """Whether it lies under allOf or its like, where the server compiles nothing."""
        return any(location.step[0] in JUNCTORS for location in self.lineage[1:])

    @lazy
    def unpaired_list(self) -> Location | None:
        """The outermost list around it whose old and new items cannot be paired."""
        lists = (location.parent for location in self.lineage if location.step == ("items",))
        return next((each for each in lists if each and each.node.list_type != "map"), None)

    @lazy
    def decl_type(self) -> DeclType | None:
        """The type of `self`. Below another rule it is a part of that rule's type."""
        parent = self.parent
        if parent is None or not any(each.node.rules for each in parent.lineage):
            return decl_type(self.node, is_root=parent is None)
        if parent.decl_type is None or self.step[0] != "properties":
            return parent.decl_type and parent.decl_type.element
        return parent.decl_type.fields.get(escape(str(self.step[1])) or "") or decl_type(self.node)
