"""One side's schema at one path, with what it does with the fields that it does not declare."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from schemas import paths
from schemas.apiserver.defaulting import apply_defaults
from schemas.apiserver.published_nodes import as_go_reads
from schemas.builtin.resources import is_builtin
from schemas.documents import Pointer
from schemas.extensions import PRESERVE
from schemas.json_types import JsonObject, JsonValue, mapping, names, sequence, text, value_at
from schemas.model import Kind
from schemas.structural.lazy import lazy
from schemas.structural.node import FlatNode, Node
from schemas.structural.references import direct_ref, ref_pointer, ref_target
from schemas.structural.values import received

EVERY_TYPE = frozenset(("array", "boolean", "integer", "number", "object", "string"))
DOCUMENTATION = ("description", "title", "example", "examples", "externalDocs")
NESTED = frozenset(("properties", "items", "additionalProperties"))

_BUILTIN = ("io.k8s.api.", "io.k8s.apimachinery.", "io.k8s.apiextensions-", "io.k8s.kube-")
# These two stand in for the schema of a value that is kept and not declared.
_ANYTHING = {PRESERVE: True, "nullable": True}
# What `additionalProperties: true` keeps in a CRD: any value, with the objects in it emptied.
_SHALLOW = {"nullable": True}


@dataclass(frozen=True, slots=True, eq=False)
class Dialect:
    """What sort of document a schema is in, which decides what its keywords mean."""

    # None for a CRD, which has no references.
    document: JsonValue = None
    is_builtin: bool = False
    # For a CRD with `preserveUnknownFields: true`.
    keeps_everything: bool = False
    # For a CRD that starts or stops pruning. Once that is reported, only an object with no
    # properties counts as free-form.
    is_legacy: bool = False
    # Whether it is a kind in an API server's OpenAPI document.
    is_published: bool = False
    targets: dict[str, SideSchema] = field(default_factory=dict)

    @property
    def is_structural(self) -> bool:
        """Whether a value is kept only where the schema declares or preserves it."""
        return self.document is None and not self.is_legacy


class SideSchema(FlatNode):
    """A node that knows where it is in its document, and stands in for undeclared values too."""

    def __init__(
        self, written: object, dialect: Dialect, pointer: Pointer, inherits: bool = False
    ) -> None:
        # Most are equal to their counterpart and never read, so nothing is worked out ahead.
        Node.__init__(self, written, dialect.document)
        self.dialect, self.pointer, self.is_crd = dialect, pointer, dialect.document is None
        # Whether it is the items of a list that keeps unknown fields.
        self.inherits = inherits
        # In a CRD, allOf and its like only add conditions, and are not merged in.
        if self.is_crd or not self.composed:
            self.composed, self.keywords = False, self.written

    @classmethod
    def of(cls, kind: Kind) -> SideSchema:
        dialect = Dialect(
            None if kind.format == "crd" else kind.document,
            is_builtin(kind) or any(str(step).startswith(_BUILTIN) for step in kind.pointer),
            keeps_everything=kind.prunes is False,
            is_published=kind.format == "openapi",
        )
        return cls(value_at(kind.document, kind.pointer), dialect, kind.pointer)

    def read(self, written: object, *steps: str) -> SideSchema:
        return SideSchema(written, self.dialect, self.pointer + steps)

    def in_dialect(self, dialect: Dialect) -> SideSchema:
        return SideSchema(self.written, dialect, self.pointer)

    @property
    def is_declared(self) -> bool:
        return self.written is not _ANYTHING and self.written is not _SHALLOW

    @property
    def reference(self) -> str:
        """Its `$ref`, if it adds no structure of its own."""
        written = self.written
        adds_more = not NESTED.isdisjoint(written) or ("$ref" in written and "allOf" in written)
        return "" if self.is_crd or adds_more else direct_ref(written)

    def target(self, ref: str) -> SideSchema | None:
        """The definition that a reference names, or None if the document lacks it."""
        dialect = self.dialect
        if ref not in dialect.targets:
            if (written := ref_target(self.document, ref)) is None:
                return None
            pointer, inner = ref_pointer(ref), dialect
            if not dialect.is_builtin and pointer and str(pointer[-1]).startswith(_BUILTIN):
                inner = replace(dialect, is_builtin=True, targets={})
            if inner.is_builtin and pointer:
                # Each form of Kubernetes' document has its own schema for Quantity and its like.
                written = as_go_reads(str(pointer[-1]).rpartition(".")[2], mapping(written))
            dialect.targets[ref] = SideSchema(written, inner, pointer)
        return dialect.targets[ref]

    @lazy
    def json_types(self) -> frozenset[str]:
        """Every JSON type that it accepts, whether written or implied. Numbers include integers."""
        keywords = self.keywords
        if self.int_or_string or self.format == "int-or-string":
            return frozenset(("integer", "string"))
        found = _types_in(keywords)
        if not found:
            found = {name for each in type_alternatives(keywords) for name in _types_in(each)}
        if not found and self.is_crd and self.checker:
            # With a format and no type, the server refuses every other type than these.
            found = {"array", "string"}
        if not found and not self.dialect.is_structural and not NESTED.isdisjoint(keywords):
            found = {"array" if "items" in keywords else "object"}
        return frozenset(found | {"integer"} if "number" in found else found) or EVERY_TYPE

    @lazy
    def nullable(self) -> bool:
        keywords = self.keywords
        choices = (keywords, *sequence(keywords.get("anyOf")), *sequence(keywords.get("oneOf")))
        types = (mapping(each).get("type") for each in choices)
        return super().nullable or any(each == "null" or "null" in sequence(each) for each in types)

    @lazy
    def enum(self) -> list[JsonValue]:
        return [received(self.keywords["const"])] if "const" in self.keywords else super().enum

    @property
    def keeps_unknown(self) -> bool:
        """Whether it is marked to keep unknown fields, or its list or its CRD is."""
        return self.inherits or self.dialect.keeps_everything or self.preserves

    @lazy
    def properties(self) -> dict[str, SideSchema]:  # type: ignore[override]
        return {
            name: self.read(written, "properties", name)
            for name, written in mapping(self.keywords.get("properties")).items()
            # Converters to JSON Schema put `false` beside a field that is named properties.
            if written is not False
        }

    def field(self, name: str) -> SideSchema | None:
        """The schema of a field, or None if no stored object has it."""
        return self.properties.get(name) or self.undeclared()

    def undeclared(self, bare_keeps: bool = True) -> SideSchema | None:
        """The schema of the fields that it does not name, or None if they are not kept.

        `bare_keeps` says whether an object with no properties is free-form outside a CRD.
        """
        dialect, values = self.dialect, self.keywords.get("additionalProperties")
        if values is False:
            return None
        if isinstance(values, dict) and (values or dialect.is_structural):
            return self.read(values, "additionalProperties")
        if values in (True, {}):
            is_emptied = dialect.is_structural and not dialect.keeps_everything
            return self.read(_SHALLOW if is_emptied else _ANYTHING, "additionalProperties")
        is_bare = not (dialect.is_structural or dialect.is_builtin or self.properties)
        return self.read(_ANYTHING) if self.keeps_unknown or (bare_keeps and is_bare) else None

    @lazy
    def items(self) -> SideSchema:
        if isinstance(written := self.keywords.get("items"), dict):
            return SideSchema(written, self.dialect, (*self.pointer, "items"), self.keeps_unknown)
        is_kept = self.keeps_unknown or not self.dialect.is_structural
        return self.read(_ANYTHING if is_kept else _SHALLOW)

    def below(self, step: str) -> SideSchema | None:
        if step == paths.ITEMS:
            return self.items
        return self.undeclared() if step == paths.VALUES else self.field(step)

    def defaulted(self, value: JsonValue) -> JsonValue:
        """A copy of a value, with the defaults that the API server gives it."""
        copy: JsonValue = received(value)
        if self.is_crd:
            apply_defaults(copy, Node(self.written))
        return copy


def _types_in(schema: JsonValue) -> set[str]:
    written = mapping(schema).get("type")
    return set(names(written) or [text(written)]) & EVERY_TYPE


def type_alternatives(keywords: JsonObject) -> list[JsonValue]:
    """The members of an anyOf or oneOf that only lists types."""
    for keyword in ("anyOf", "oneOf"):
        members = sequence(keywords.get(keyword))
        if members and all(mapping(each).keys() == {"type"} for each in members):
            return members
    return []


def type_label(types: frozenset[str]) -> str:
    """A set of JSON types as people read it, such as `int-or-string`."""
    if types == EVERY_TYPE:
        return "any"
    if types == {"integer", "string"}:
        return "int-or-string"
    return " or ".join(sorted(types - {"integer"} if "number" in types else types))
