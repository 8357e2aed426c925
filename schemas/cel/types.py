"""The types of expressions, and those that schemas declare."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple


@dataclass(frozen=True, slots=True, eq=False)
class DeclType:
    """What CEL sees of a schema. Equal schemas share one, so identity serves as a cache key."""

    kind: str
    # The most items, entries or bytes, and the fewest bytes of JSON, that a value can have.
    largest: int
    fewest_bytes: int
    element: DeclType | None
    # By escaped name.
    fields: dict[str, DeclType]
    # Declared properties that have no type in CEL.
    hidden: tuple[str, ...]
    # For a resource's name, what takes the place of `largest` in the releases that know its limit.
    name_limit: int | None = None
    # For an object that has one type wherever it stands.
    name: str = ""


class Type(NamedTuple):
    name: str
    params: tuple[Type, ...] = ()
    # Set for objects, which are named after their place: like objects in two places differ.
    decl_type: DeclType | None = None

    def __str__(self) -> str:
        if self.decl_type:
            return f"object at {self.name}"
        if self.params:
            return f"{self.name}({', '.join(map(str, self.params))})"
        return "null" if self.name == "null_type" else self.name


BOOL, INT, STRING, DYN, NULL = map(Type, ("bool", "int", "string", "dyn", "null_type"))
OPTIONAL = "optional_type"
# Type variables are named with this prefix.
VARIABLE = "?"


def optional(held: Type) -> Type:
    return Type(OPTIONAL, (held,))


def type_of(decl_type: DeclType, place: str) -> Type:
    if decl_type.kind == "object":
        return Type(decl_type.name or place, (), decl_type)
    if decl_type.element is None:
        return Type(decl_type.kind)
    if decl_type.kind == "list":
        return Type("list", (type_of(decl_type.element, place + "[]"),))
    return Type("map", (STRING, type_of(decl_type.element, place + "{}")))
