"""A schema whose parts are not yet merged, and the linker that resolves its references.

Upstream: sigs.k8s.io/controller-tools/pkg/crd/flatten.go (Flattener)
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from schemas.extensions import RULES
from schemas.findings import Code
from schemas.generators.builder.result import Cycle, Member
from schemas.generators.declarations import Named, Span
from schemas.json_types import JsonObject, JsonValue

# These describe a schema without constraining it. A field's replace its type's.
ANNOTATIONS = ("description", "title", "example", "externalDocs")


@dataclass(slots=True, eq=False)
class PendingFinding:
    """A finding about a declaration, which gets its path when a schema first uses that."""

    code: Code
    message: str
    span: Span | None
    # A name to add to the path, for a field that is left out of the schema.
    below: str = ""
    # The type that a placeholder stands for.
    placeholder: str = ""
    path: str | None = None
    # The names of the CRDs that it is in.
    crds: set[str] = field(default_factory=set)


@dataclass(frozen=True, slots=True, eq=False)
class FromMarker:
    """A keyword's value that merges with itself, but not with an equal one from another marker."""

    value: object


def unwrapped(value: object) -> object:
    return value.value if isinstance(value, FromMarker) else value


@dataclass(slots=True, eq=False, repr=False)
class RawSchema:
    """A schema whose `properties`, `items` and `additionalProperties` hold other raw schemas.

    Those of declared types are shared: copy one before changing it.
    """

    keywords: dict[str, Any] = field(default_factory=dict)
    reference: Named | None = None
    # Schemas to merge into this one: inlined fields, or a type and the field that uses it.
    parts: tuple[RawSchema, ...] = ()
    notes: tuple[PendingFinding | Cycle, ...] = ()
    member: Member | None = None

    def copy(self) -> RawSchema:
        return RawSchema(dict(self.keywords), self.reference, self.parts, self.notes, self.member)

    @property
    def is_placeholder(self) -> bool:
        return any(isinstance(note, PendingFinding) and note.placeholder for note in self.notes)

    def overlaid(self, keywords: JsonObject) -> RawSchema:
        """A copy in which the keywords of a plain schema replace these. Rules add up."""
        result = self.copy()
        own = result.keywords
        for key, value in keywords.items():
            if value is None:
                own.pop(key, None)
            elif key == "properties" and isinstance(value, dict):
                known = own.get(key, {})
                own[key] = known | {k: _overlay(known.get(k), v) for k, v in value.items()}
            elif key in ("items", "additionalProperties") and isinstance(value, dict):
                own[key] = _overlay(own.get(key), value)
            elif key == RULES and isinstance(value, list):
                own[key] = [*own.get(key, ()), *value]
            else:
                own[key] = value
        return result


def _overlay(base: object, keywords: JsonValue) -> RawSchema:
    raw = base if isinstance(base, RawSchema) else RawSchema()
    return raw.overlaid(keywords) if isinstance(keywords, dict) else raw


class Linker:
    def __init__(self, schema_of: Callable[[Named], RawSchema], cycles: list[Cycle]) -> None:
        self._schema_of = schema_of
        self._cycles = cycles
        self._linked: dict[Named, RawSchema] = {}
        self._open: list[Named] = []

    def link(self, raw: RawSchema, member: Member | None = None) -> RawSchema:
        member = raw.member or member
        if raw.reference:
            target = self.type(raw.reference, member)
            both = target.keywords | raw.keywords
            annotations = {key: both[key] for key in ANNOTATIONS if key in both}
            return RawSchema(annotations, parts=(target, raw), member=raw.member)
        linked = raw.copy()
        keywords = linked.keywords
        if isinstance(keywords.get("items"), RawSchema):
            keywords["items"] = self.link(keywords["items"], member)
        linked.parts = tuple(self.link(part, member) for part in raw.parts)
        if properties := keywords.get("properties"):
            keywords["properties"] = {name: self.link(each) for name, each in properties.items()}
        if isinstance(keywords.get("additionalProperties"), RawSchema):
            keywords["additionalProperties"] = self.link(keywords["additionalProperties"], member)
        return linked

    def type(self, named: Named, member: Member | None) -> RawSchema:
        if named in self._linked:
            return self._linked[named]
        if named in self._open:
            cycle = Cycle(tuple(self._open[self._open.index(named) :]), member)
            self._cycles.append(cycle)
            return RawSchema(notes=(cycle,))
        self._open.append(named)
        try:
            self._linked[named] = self.link(self._schema_of(named), member)
        finally:
            self._open.pop()
        return self._linked[named]
