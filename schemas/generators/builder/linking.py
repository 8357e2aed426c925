"""Puts each type's draft in the place of the references to it, and cuts cycles."""

from collections.abc import Callable

from schemas.generators.builder.draft import ANNOTATIONS, Draft
from schemas.generators.builder.result import Cycle, Member
from schemas.generators.declarations import Named


class Linker:
    def __init__(self, draft_of: Callable[[Named], Draft], cycles: list[Cycle]) -> None:
        self._draft_of = draft_of
        self._cycles = cycles
        self._linked: dict[Named, Draft] = {}
        self._open: list[Named] = []

    def link(self, draft: Draft, member: Member | None = None) -> Draft:
        member = draft.member or member
        if draft.reference:
            target = self.type(draft.reference, member)
            both = target.keywords | draft.keywords
            annotations = {key: both[key] for key in ANNOTATIONS if key in both}
            return Draft(annotations, parts=(target, draft), member=draft.member)
        linked = draft.copy()
        keywords = linked.keywords
        if isinstance(keywords.get("items"), Draft):
            keywords["items"] = self.link(keywords["items"], member)
        linked.parts = tuple(self.link(part, member) for part in draft.parts)
        if properties := keywords.get("properties"):
            keywords["properties"] = {name: self.link(each) for name, each in properties.items()}
        if isinstance(keywords.get("additionalProperties"), Draft):
            keywords["additionalProperties"] = self.link(keywords["additionalProperties"], member)
        return linked

    def type(self, named: Named, member: Member | None) -> Draft:
        if named in self._linked:
            return self._linked[named]
        if named in self._open:
            cycle = Cycle(tuple(self._open[self._open.index(named) :]), member)
            self._cycles.append(cycle)
            return Draft(notes=(cycle,))
        self._open.append(named)
        try:
            self._linked[named] = self.link(self._draft_of(named), member)
        finally:
            self._open.pop()
        return self._linked[named]
