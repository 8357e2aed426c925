"""Replaces each reference with the raw schema of its type, and cuts cycles.

Upstream: sigs.k8s.io/controller-tools/pkg/crd/flatten.go (Flattener)
"""

from collections.abc import Callable

from schemas.generators.builder.raw_schema import ANNOTATIONS, RawSchema
from schemas.generators.builder.result import Cycle, Member
from schemas.generators.declarations import Named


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
