"""A schema node, read once into what the stages ask of it. Children are read when first needed.

A keyword of the wrong type counts as absent: saying so is the job of the CRD check.
"""

from __future__ import annotations

from functools import cached_property
from typing import Any

from schemas.extensions import EMBEDDED, INT_OR_STRING, LIST_KEYS, LIST_TYPE, PRESERVE
from schemas.formats import checker_for
from schemas.formats.table import Checker
from schemas.model import mapping, sequence, text
from schemas.structural.values import TYPE_NAMES, received

_TYPES = frozenset(TYPE_NAMES.values())


def number(value: Any) -> Any:
    return value if type(value) in (int, float) else None


def names(value: Any) -> list[str]:
    return [each for each in sequence(value) if isinstance(each, str)]


class Node:
    """A node of a CRD's schema."""

    # Whether Go's leniencies with types, bounds and enums apply, as they do for a CRD.
    is_crd = True
    # Whether null is among the types, as only JSON Schema has it.
    lists_null = False
    # Keywords that are there but that no stage applies.
    unchecked: tuple[str, ...] = ()
    # Required fields that the server may let go missing.
    loosely_required: tuple[str, ...] = ()
    # Kept here by `defaulting`: the defaults inside each property that is an object.
    fillable: dict[str, list[str]] | None = None

    def __init__(self, raw: Any) -> None:
        self.raw = raw = mapping(raw)
        get = raw.get
        self.types = self._types()
        self.nullable = self.takes_null = get("nullable") is True
        self.default = received(get("default"))
        self.preserves = get(PRESERVE) is True
        self.embedded = get(EMBEDDED) is True
        self.list_type = text(get(LIST_TYPE))
        self.list_keys = names(get(LIST_KEYS))
        self.is_map = isinstance(get("additionalProperties"), dict | bool)
        self.closed = get("additionalProperties") is False
        self.required = names(get("required"))
        self.enum = received(sequence(get("enum")))
        self.format = text(get("format"))
        self.checker: Checker | None = checker_for(self.format)
        self.pattern = text(get("pattern"))
        self.minimum, self.maximum = number(get("minimum")), number(get("maximum"))
        self.above_minimum = get("exclusiveMinimum") is True
        self.below_maximum = get("exclusiveMaximum") is True
        self.multiple_of = number(get("multipleOf"))
        self.sizes: dict[type, tuple[Any, Any]] = {
            kind: (number(get(f"min{word}")), number(get(f"max{word}")))
            for kind, word in ((str, "Length"), (list, "Items"), (dict, "Properties"))
            if f"min{word}" in raw or f"max{word}" in raw
        }
        self.has_junctors = not raw.keys().isdisjoint(("allOf", "anyOf", "oneOf", "not"))

    def _types(self) -> tuple[str, ...]:
        if self.raw.get(INT_OR_STRING) is True:
            return "integer", "string"
        declared = self.raw.get("type")
        return tuple(name for name in names(declared) or [text(declared)] if name in _TYPES)

    def read(self, raw: Any) -> Node:
        return Node(raw)

    def _below(self, keyword: str) -> Node | None:
        raw = self.raw.get(keyword)
        return self.read(raw) if isinstance(raw, dict) else None

    @cached_property
    def properties(self) -> dict[str, Node]:
        return {name: self.read(raw) for name, raw in mapping(self.raw.get("properties")).items()}

    @cached_property
    def values(self) -> Node | None:
        return self._below("additionalProperties")

    @cached_property
    def items(self) -> Node | None:
        return self._below("items")

    @cached_property
    def negated(self) -> Node | None:
        return self._below("not")

    @cached_property
    def junctors(self) -> dict[str, list[Node]]:
        return {
            keyword: [self.read(raw) for raw in members]
            for keyword in ("anyOf", "oneOf", "allOf")
            if (members := sequence(self.raw.get(keyword)))
        }

    @cached_property
    def with_defaults(self) -> dict[str, Node]:
        return {name: node for name, node in self.properties.items() if node.default is not None}

    def field(self, name: str) -> Node | None:
        return self.properties.get(name) or self.values

    def keeps(self, name: str) -> bool:
        """Whether a field that has no schema here is kept whole."""
        return False
