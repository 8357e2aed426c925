"""One side's schema at one place, and what it does with the fields that it does not declare."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Any

from schemas import paths
from schemas.apiserver.strategies.builtin import as_go_reads
from schemas.builtin.resources import is_builtin
from schemas.documents import Pointer
from schemas.extensions import EMBEDDED, INT_OR_STRING, PRESERVE
from schemas.formats import checker_for
from schemas.model import Kind, Schema, mapping, ref_pointer, ref_target, sequence, text
from schemas.structural.node import names

EVERY_TYPE = frozenset(("array", "boolean", "integer", "number", "object", "string"))
PROSE = ("description", "title", "example", "examples", "externalDocs")
NESTED = frozenset(("properties", "items", "additionalProperties"))
JUNCTORS = ("allOf", "anyOf", "oneOf", "not")
COMPOSING = frozenset(("$ref", "allOf", "anyOf", "oneOf"))

_BUILTIN = ("io.k8s.api.", "io.k8s.apimachinery.", "io.k8s.apiextensions-", "io.k8s.kube-")
_ANYTHING = {PRESERVE: True, "nullable": True}
# What `additionalProperties: true` keeps in a CRD: any value, with the objects in it emptied.
_SHALLOW = {"nullable": True}


@dataclass(frozen=True, slots=True, eq=False)
class Reading:
    """How a document's schemas are to be understood."""

    document: Any
    is_crd: bool
    is_builtin: bool = False
    keeps_everything: bool = False
    # For a CRD that did not prune, once that has been reported: it is taken at its word, so that
    # only an object with no properties is free-form.
    is_legacy: bool = False
    # Whether it is a kind in an API server's OpenAPI document.
    is_served: bool = False
    targets: dict[str, Shape] = field(default_factory=dict)

    @property
    def is_literal(self) -> bool:
        return self.is_crd and not self.is_legacy


class Shape:
    __slots__ = ("_keywords", "inherits", "pointer", "raw", "reading")

    def __init__(self, raw: Any, reading: Reading, pointer: Pointer, inherits: bool = False):
        self.raw, self.reading, self.pointer = mapping(raw), reading, pointer
        # Whether it is the items of a list that keeps unknown fields.
        self.inherits = inherits
        self._keywords = None if self.is_composed else self.raw

    @classmethod
    def of(cls, kind: Kind) -> Shape:
        is_crd = kind.format == "crd"
        is_own = is_builtin(kind) or any(str(step).startswith(_BUILTIN) for step in kind.pointer)
        is_served = kind.format == "openapi"
        reading = Reading(kind.document, is_crd, is_own, kind.prunes is False, is_served=is_served)
        return cls(kind.schema.raw, reading, kind.pointer)

    @property
    def is_composed(self) -> bool:
        """In a CRD, allOf and its like only add conditions."""
        return not self.reading.is_crd and not COMPOSING.isdisjoint(self.raw)

    @property
    def keywords(self) -> dict[str, Any]:
        if self._keywords is None:
            self._keywords = Schema(self.raw, self.reading.document).keywords
        return self._keywords

    @property
    def is_declared(self) -> bool:
        return self.raw is not _ANYTHING and self.raw is not _SHALLOW

    @property
    def reference(self) -> str:
        """The $ref that it is, if it adds no structure of its own."""
        raw = self.raw
        if self.reading.is_crd or not NESTED.isdisjoint(raw):
            return ""
        if "$ref" in raw:
            return "" if "allOf" in raw else text(raw["$ref"])
        members = sequence(raw.get("allOf"))
        is_wrapper = len(members) == 1 and mapping(members[0]).keys() == {"$ref"}
        return text(members[0]["$ref"]) if is_wrapper else ""

    def target(self, ref: str) -> Shape | None:
        reading = self.reading
        if ref not in reading.targets:
            if (raw := ref_target(reading.document, ref)) is None:
                return None
            pointer, inner = ref_pointer(ref), reading
            if not reading.is_builtin and pointer and str(pointer[-1]).startswith(_BUILTIN):
                inner = replace(reading, is_builtin=True, targets={})
            if inner.is_builtin and pointer:
                # Each form of Kubernetes' document has its own schema for Quantity and its like.
                raw = as_go_reads(str(pointer[-1]).rpartition(".")[2], mapping(raw))
            reading.targets[ref] = Shape(raw, inner, pointer)
        return reading.targets[ref]

    @property
    def types(self) -> frozenset[str]:
        """The JSON types that it takes. A number may be an integer."""
        keywords = self.keywords
        if keywords.get(INT_OR_STRING) is True or keywords.get("format") == "int-or-string":
            return frozenset(("integer", "string"))
        found = _types_in(keywords)
        if not found and (members := type_alternatives(keywords)):
            found = {name for member in members for name in _types_in(member)}
        if not found and self.reading.is_crd and checker_for(text(keywords.get("format"))):
            # With a format and no type, the server refuses every other type than these.
            found = {"array", "string"}
        if not found and not self.reading.is_literal and not NESTED.isdisjoint(keywords):
            found = {"array" if "items" in keywords else "object"}
        return frozenset(found | {"integer"} if "number" in found else found) or EVERY_TYPE

    @property
    def nullable(self) -> bool:
        keywords = self.keywords
        choices = (keywords, *sequence(keywords.get("anyOf")), *sequence(keywords.get("oneOf")))
        written = (mapping(each).get("type") for each in choices)
        return keywords.get("nullable") is True or any(
            each == "null" or "null" in sequence(each) for each in written
        )

    @property
    def properties(self) -> dict[str, Any]:
        declared = mapping(self.keywords.get("properties"))
        if False in declared.values():
            # Converters to JSON Schema put this beside a field that is named properties.
            return {name: raw for name, raw in declared.items() if raw is not False}
        return declared

    @property
    def required(self) -> list[str]:
        return names(self.keywords.get("required"))

    @property
    def default(self) -> Any:
        return self.keywords.get("default")

    @property
    def embedded(self) -> bool:
        return self.keywords.get(EMBEDDED) is True

    @property
    def closed(self) -> bool:
        return self.keywords.get("additionalProperties") is False

    @property
    def keeps(self) -> bool:
        """Whether it is marked to keep unknown fields, or its list or its CRD is."""
        return self.inherits or self.reading.keeps_everything or self.keywords.get(PRESERVE) is True

    def child(self, name: str) -> Shape:
        raw = self.keywords["properties"][name]
        return Shape(raw, self.reading, (*self.pointer, "properties", name))

    def field(self, name: str) -> Shape | None:
        """None for a field that no stored object has."""
        return self.child(name) if name in self.properties else self.rest()

    def rest(self, bare_keeps: bool = True) -> Shape | None:
        """The schema of the fields that it does not name, or None if they are not kept."""
        reading, values = self.reading, self.keywords.get("additionalProperties")
        at = (*self.pointer, "additionalProperties")
        if values is False:
            return None
        if isinstance(values, dict) and (values or reading.is_literal):
            return Shape(values, reading, at)
        if values in (True, {}):
            is_emptied = reading.is_literal and not reading.keeps_everything
            return Shape(_SHALLOW if is_emptied else _ANYTHING, reading, at)
        is_loose = bare_keeps and not (reading.is_literal or reading.is_builtin or self.properties)
        return Shape(_ANYTHING, reading, self.pointer) if self.keeps or is_loose else None

    def items(self) -> Shape:
        raw = self.keywords.get("items")
        if isinstance(raw, dict):
            return Shape(raw, self.reading, (*self.pointer, "items"), self.keeps)
        is_kept = self.keeps or not self.reading.is_literal
        return Shape(_ANYTHING if is_kept else _SHALLOW, self.reading, self.pointer)

    def filled(self, value: Any) -> Any:
        """A value with the defaults of the fields that it leaves out."""
        if isinstance(value, list):
            return [self.items().filled(each) for each in value]
        if not isinstance(value, dict) or not self.reading.is_crd:
            return value
        defaults = {name: self.child(name).default for name in self.properties}
        whole = {name: each for name, each in defaults.items() if each is not None} | value
        return {
            name: below.filled(each) if (below := self.field(name)) else each
            for name, each in whole.items()
        }

    def below(self, step: str) -> Shape | None:
        if step == paths.ITEMS:
            return self.items()
        return self.rest() if step == paths.VALUES else self.field(step)


def _types_in(keywords: dict[str, Any]) -> set[str]:
    written = keywords.get("type")
    return set(names(written) or [text(written)]) & EVERY_TYPE


def type_alternatives(keywords: dict[str, Any]) -> list[Any]:
    """The members of an anyOf or oneOf that says nothing but which types are taken."""
    for keyword in ("anyOf", "oneOf"):
        members = sequence(keywords.get(keyword))
        if members and all(mapping(each).keys() == {"type"} for each in members):
            return members
    return []


def type_label(types: frozenset[str]) -> str:
    if types == EVERY_TYPE:
        return "any"
    if types == {"integer", "string"}:
        return "int-or-string"
    return " or ".join(sorted(types - {"integer"} if "number" in types else types))
