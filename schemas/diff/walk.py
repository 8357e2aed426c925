"""Walks two schemas side by side. A pair of definitions is walked once, however it is reached."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from schemas import paths
from schemas.diff import codes
from schemas.diff.changes import Delta, Steps
from schemas.diff.keywords.defaults import default_deltas
from schemas.diff.keywords.fields import ChildPair, field_parts, selectable_field_deltas
from schemas.diff.keywords.junctors import junctor_deltas
from schemas.diff.keywords.merge_markers import list_type, merge_deltas
from schemas.diff.keywords.validations import type_deltas, value_deltas
from schemas.diff.schema_pair import SchemaPair
from schemas.diff.side_schema import DOCUMENTATION, EVERY_TYPE, NESTED, SideSchema
from schemas.extensions import RULES
from schemas.json_types import JsonObject, JsonValue, mapping, sequence, text
from schemas.markers import MARKERS
from schemas.structural.references import COMPOSING

_SHAPING = NESTED | COMPOSING
_NOT_CHECKS = frozenset((*NESTED, *DOCUMENTATION, "required"))
_HOLD_VALUES = ("default", "enum", "const")
_ONLY_A_REFERENCE = frozenset(("$ref", "allOf", *DOCUMENTATION))
_OF_A_TYPE = (codes.TYPE_CHANGED, codes.TYPE_WIDENED, codes.FORMAT_INERT)
_SELECTABLE = "selectable-fields"
_JUDGED_MARKERS = MARKERS.keys() - {"unions", _SELECTABLE}


class Reference(NamedTuple):
    """One place where a pair of definitions is used, and the steps to it within its holder."""

    holder: DefinitionPair
    steps: Steps
    is_within_atomic: bool


@dataclass(eq=False)
class DefinitionPair:
    """An old and a new definition, compared down to where either refers to another."""

    pair: SchemaPair
    definition: str | None
    # False for a part of the definition, such as a property that is composed of others.
    is_whole: bool = True
    deltas: list[Delta] = field(default_factory=list)
    uses: list[Reference] = field(default_factory=list)


class Walk:
    """Collects the differences of pairs of schemas, by definition."""

    def __init__(self, towards: Steps | None = None) -> None:
        """With `towards`, it enters only the fields that may be on the way to that one."""
        self._entered = None if towards is None else {*towards, paths.ITEMS, paths.VALUES}
        self.definitions: list[DefinitionPair] = []
        self._by_key: dict[Hashable, DefinitionPair] = {}

    def run(self) -> None:
        # The list grows as references lead to further definitions.
        for owner in self.definitions:
            self._compare(owner.pair, owner)

    def definition_pair(
        self, old: SideSchema, new: SideSchema, definition: str | None
    ) -> DefinitionPair:
        """The one pair for these two schemas, which `run` will compare."""
        key = _identity(old), _identity(new)
        if key not in self._by_key:
            self._by_key[key] = DefinitionPair(SchemaPair(old, new), definition)
            self.definitions.append(self._by_key[key])
        return self._by_key[key]

    def _compare(self, pair: SchemaPair, owner: DefinitionPair) -> None:
        old, new = pair.old, pair.new
        if pair is owner.pair and old.reference and new.reference:
            self._link(pair, owner)
            return
        _record(owner, pair, _own_deltas(pair))
        types = _walked_types(pair)
        is_atomic = pair.is_within_atomic
        if "object" in types:
            is_whole = is_atomic or new.map_type == "atomic"
            for part in field_parts(pair):
                if isinstance(part, Delta):
                    _record(owner, pair, [part])
                else:
                    self._descend(pair, owner, part, is_whole)
        if "array" in types and ("items" in old.keywords or "items" in new.keywords):
            is_whole = is_atomic or list_type(new)[0] == "atomic"
            self._descend(pair, owner, (paths.ITEMS, old.items, new.items), is_whole)

    def _descend(
        self, parent: SchemaPair, owner: DefinitionPair, child: ChildPair, is_within_atomic: bool
    ) -> None:
        step, old, new = child
        if self._entered and step not in self._entered:
            return
        was, now = old.written, new.written
        if was == now and _is_context_free(old, new) and _is_same(was, now):
            return
        pair = SchemaPair(old, new, (*parent.steps, step), parent, is_within_atomic)
        if old.composed or new.composed:
            self._link(pair, owner)
        else:
            self._compare(pair, owner)

    def _link(self, pair: SchemaPair, owner: DefinitionPair) -> None:
        old, new = pair.old, pair.new
        refs = old.reference, new.reference
        was, now = (each.target(each.reference) if each.reference else each for each in (old, new))
        if not (was and now):
            if was or now or refs[0] != refs[1]:
                what = f"The reference {refs[1] if was else refs[0]} cannot be followed"
                _record(owner, pair, [pair.delta(codes.REFERENCE_UNRESOLVED, what, *refs)])
            return
        if all(refs):
            target = self.definition_pair(was, now, str(now.pointer[-1]) if now.pointer else None)
            _record(owner, pair, _deltas_beside_reference(pair, target.pair))
        else:
            target = self.definition_pair(old, new, owner.definition)
            target.is_whole = False
        target.uses.append(Reference(owner, pair.steps, pair.is_within_atomic))


def _identity(schema: SideSchema) -> Hashable:
    # A property that several parts of a schema declare is put together anew each time.
    return getattr(schema.written, "identity", id(schema.written)), schema.inherits


def _is_same(old: JsonValue, new: JsonValue) -> bool:
    """Tells 1 from true, as `==` does not. Reordered keys are then compared in full."""
    return repr(old) == repr(new)


def _is_context_free(old: SideSchema, new: SideSchema) -> bool:
    """Whether equal keywords mean that nothing differs, here or below."""
    first, second = old.dialect, new.dialect
    if old.is_crd and new.is_crd and not first.is_legacy:
        return old.inherits == new.inherits and first.keeps_everything == second.keeps_everything
    is_alike = not (old.is_crd or new.is_crd) and old.inherits == new.inherits
    return is_alike and _SHAPING.isdisjoint(old.written)


def _walked_types(pair: SchemaPair) -> frozenset[str]:
    """The types whose keywords are compared. A change from any type to one covers them all."""
    old, new = pair.old.json_types, pair.new.json_types
    if pair.is_root:
        return frozenset(("object",))
    return frozenset() if old == EVERY_TYPE != new else old & new


def _record(owner: DefinitionPair, pair: SchemaPair, deltas: Iterable[Delta]) -> None:
    for delta in deltas:
        # That a field is no longer declared is said once, and not for each check that it had.
        if pair.new.is_declared or delta.code.breaking:
            owner.deltas.append(delta.if_atomic or delta if pair.is_within_atomic else delta)


def _own_deltas(pair: SchemaPair) -> Iterator[Delta]:
    old, new = pair.old.keywords, pair.new.keywords
    yield from _description_deltas(pair, old, new)
    yield from type_deltas(pair)
    is_same = all(old.get(key) == new.get(key) for key in (old.keys() | new.keys()) - _NOT_CHECKS)
    is_same = is_same and all(_is_same(old.get(key), new.get(key)) for key in _HOLD_VALUES)
    if is_same or not _walked_types(pair):
        return
    yield from value_deltas(pair)
    yield from default_deltas(pair)
    yield from junctor_deltas(pair)
    yield from merge_deltas(pair)
    if old.get(RULES) != new.get(RULES):
        # Most comparisons need no CEL parser.
        from schemas.diff.keywords.rules import rule_deltas

        yield from rule_deltas(pair)
    is_reformatted = old.get("format") != new.get("format") and pair.new.is_crd
    if is_reformatted and any(RULES in each.new.keywords for each in (pair, *pair.ancestors())):
        from schemas.diff.keywords.rules import format_rule_deltas

        yield from format_rule_deltas(pair)
    before, after = pair.old.markers, pair.new.markers
    for name in sorted((before.keys() | after.keys()) - _JUDGED_MARKERS):
        if name == _SELECTABLE:
            yield from _selector_deltas(pair)
        elif before.get(name) != after.get(name):
            yield pair.keyword_delta(codes.MARKER_INERT, f"x-kubernetes-{name}")


def _selector_deltas(pair: SchemaPair) -> Iterator[Delta]:
    """A CRD has these beside its schema, and the server publishes them inside it."""
    if pair.old.is_crd or pair.new.is_crd:
        return
    before, after = (
        {text(mapping(each).get("fieldPath")) for each in sequence(listed)}
        for listed in pair.values(f"x-kubernetes-{_SELECTABLE}")
    )
    for delta in selectable_field_deltas(before, after, pair.new.pointer):
        yield replace(delta, steps=pair.steps)


def _description_deltas(pair: SchemaPair, old: JsonObject, new: JsonObject) -> Iterator[Delta]:
    for keyword in DOCUMENTATION:
        before, after = old.get(keyword), new.get(keyword)
        if before != after and (before or after):
            what = f"The {keyword} changes"
            yield pair.delta(codes.DESCRIPTION_CHANGED, what, before, after, at=(keyword,))
            return


def _deltas_beside_reference(pair: SchemaPair, definitions: SchemaPair) -> Iterator[Delta]:
    """Markers and limits beside a $ref belong to the property, and the rest to the definition."""
    old, new = pair.old.written, pair.new.written
    yield from _description_deltas(pair, old, new)
    if all(old.get(key) == new.get(key) for key in (old.keys() | new.keys()) - _ONLY_A_REFERENCE):
        return
    shared = {(each.code, each.what) for each in _own_deltas(definitions)}
    for delta in _own_deltas(pair):
        # A built-in type is compared as Go reads it, and not as the document spells it.
        is_own = not definitions.is_builtin or delta.code not in _OF_A_TYPE
        is_shared = (delta.code, delta.what) in shared or delta.code is codes.DESCRIPTION_CHANGED
        if is_own and not is_shared:
            yield delta
    if pair.old.keeps_unknown != pair.new.keeps_unknown or pair.old.embedded != pair.new.embedded:
        parts = field_parts(pair)
        yield from (p for p in parts if isinstance(p, Delta) and p.code.category == "pruning")
