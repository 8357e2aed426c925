"""Walks two schemas side by side. A pair of definitions is walked once, however it is reached."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from schemas import paths
from schemas.diff import codes
from schemas.diff.alternatives import alternative_deltas
from schemas.diff.changes import Delta, Steps
from schemas.diff.defaults import default_deltas
from schemas.diff.merging import list_type, merge_deltas
from schemas.diff.objects import Pair, object_parts
from schemas.diff.shapes import COMPOSING, EVERY_TYPE, NESTED, PROSE, Shape
from schemas.diff.sites import Site, worded
from schemas.diff.values import type_deltas, value_deltas
from schemas.extensions import MAP_TYPE, RULES
from schemas.markers import MARKERS, markers_in
from schemas.model import mapping, sequence, text

_SHAPING = NESTED | COMPOSING
_NOT_CHECKS = frozenset((*NESTED, *PROSE, "required"))
_HOLD_VALUES = ("default", "enum", "const")
_ONLY_A_REFERENCE = frozenset(("$ref", "allOf", *PROSE))
_OF_A_TYPE = (codes.TYPE_CHANGED, codes.TYPE_WIDENED, codes.FORMAT_INERT)
_SELECTABLE = "selectable-fields"
_JUDGED_MARKERS = MARKERS.keys() - {"unions", _SELECTABLE}


class Use(NamedTuple):
    holder: Unit
    steps: Steps
    is_within_atomic: bool


@dataclass(eq=False)
class Unit:
    """A pair of schemas, down to where either refers to another."""

    site: Site
    definition: str | None
    # False for a part of the definition, such as a property that is composed of others.
    is_whole: bool = True
    deltas: list[Delta] = field(default_factory=list)
    uses: list[Use] = field(default_factory=list)


class Walk:
    def __init__(self, towards: Steps | None = None) -> None:
        """With `towards`, it enters only the fields that may be on the way to that one."""
        self._entered = None if towards is None else {*towards, paths.ITEMS, paths.VALUES}
        self.units: list[Unit] = []
        self._by_key: dict[tuple[Any, Any], Unit] = {}
        self._walked = 0

    def start(self, old: Shape, new: Shape, is_root: bool, definition: str | None) -> Unit:
        unit = self._unit(old, new, definition)
        unit.site.is_root = is_root
        return unit

    def run(self) -> None:
        while self._walked < len(self.units):
            unit = self.units[self._walked]
            self._walked += 1
            self._compare(unit.site, unit)

    def _unit(self, old: Shape, new: Shape, definition: str | None) -> Unit:
        key = _identity(old), _identity(new)
        if key not in self._by_key:
            self.units.append(self._by_key.setdefault(key, Unit(Site(old, new), definition)))
        return self._by_key[key]

    def _compare(self, site: Site, unit: Unit) -> None:
        old, new = site.old, site.new
        if site is unit.site and old.reference and new.reference:
            self._link(site, unit)
            return
        _record(unit, site, _own_deltas(site))
        types = _walked_types(site)
        is_atomic = site.is_within_atomic
        if "object" in types:
            is_whole = is_atomic or new.keywords.get(MAP_TYPE) == "atomic"
            for part in object_parts(site):
                if isinstance(part, Delta):
                    _record(unit, site, [part])
                else:
                    self._descend(site, unit, part, is_whole)
        if "array" in types and ("items" in old.keywords or "items" in new.keywords):
            is_whole = is_atomic or list_type(new)[0] == "atomic"
            self._descend(site, unit, (paths.ITEMS, old.items(), new.items()), is_whole)

    def _descend(self, parent: Site, unit: Unit, pair: Pair, is_within_atomic: bool) -> None:
        step, old, new = pair
        if self._entered and step not in self._entered:
            return
        if old.raw == new.raw and _is_settled(old, new) and _is_same(old.raw, new.raw):
            return
        site = Site(old, new, (*parent.steps, step), parent, is_within_atomic)
        if old.is_composed or new.is_composed:
            self._link(site, unit)
        else:
            self._compare(site, unit)

    def _link(self, site: Site, unit: Unit) -> None:
        old, new = site.old, site.new
        refs = old.reference, new.reference
        was, now = (
            each.target(ref) if ref else each for each, ref in zip((old, new), refs, strict=True)
        )
        if not (was and now):
            if was or now or refs[0] != refs[1]:
                what = f"The reference {refs[1] if was else refs[0]} cannot be followed"
                _record(unit, site, [site.delta(codes.REFERENCE_UNRESOLVED, what, *refs)])
            return
        if all(refs):
            target = self._unit(was, now, str(now.pointer[-1]) if now.pointer else None)
            _record(unit, site, _deltas_beside_reference(site, target.site))
        else:
            target = self._unit(old, new, unit.definition)
            target.is_whole = False
        target.uses.append(Use(unit, site.steps, site.is_within_atomic))


def _identity(shape: Shape) -> Any:
    # A property that several parts of a schema declare is put together anew each time.
    return getattr(shape.raw, "identity", id(shape.raw)), shape.inherits


def _is_same(old: Any, new: Any) -> bool:
    """Python takes 1 and true for equal. What is only written otherwise is compared in full."""
    return repr(old) == repr(new)


def _is_settled(old: Shape, new: Shape) -> bool:
    """Whether equal keywords mean that nothing differs, here or below."""
    first, second = old.reading, new.reading
    if first.is_crd and second.is_crd and not first.is_legacy:
        return old.inherits == new.inherits and first.keeps_everything == second.keeps_everything
    is_alike = not (first.is_crd or second.is_crd) and old.inherits == new.inherits
    return is_alike and _SHAPING.isdisjoint(old.raw)


def _walked_types(site: Site) -> frozenset[str]:
    """Where anything was taken and now one type is, that says it all."""
    old, new = site.old.types, site.new.types
    if site.is_root:
        return frozenset(("object",))
    return frozenset() if old == EVERY_TYPE != new else old & new


def _record(unit: Unit, site: Site, deltas: Iterable[Delta]) -> None:
    for delta in deltas:
        # That a field is no longer declared is said once, and not for each check that it had.
        if site.new.is_declared or delta.code.breaking:
            unit.deltas.append(delta.if_atomic or delta if site.is_within_atomic else delta)


def _own_deltas(site: Site) -> Iterator[Delta]:
    old, new = site.old.keywords, site.new.keywords
    yield from _prose_deltas(site, old, new)
    yield from type_deltas(site)
    is_same = all(old.get(key) == new.get(key) for key in (old.keys() | new.keys()) - _NOT_CHECKS)
    is_same = is_same and all(_is_same(old.get(key), new.get(key)) for key in _HOLD_VALUES)
    if is_same or not _walked_types(site):
        return
    yield from value_deltas(site)
    yield from default_deltas(site)
    yield from alternative_deltas(site)
    yield from merge_deltas(site)
    if old.get(RULES) != new.get(RULES):
        # Most comparisons need no CEL parser.
        from schemas.diff.rules import rule_deltas

        yield from rule_deltas(site)
    if old.get("format") != new.get("format") and site.new.reading.is_crd and _has_rules(site):
        from schemas.diff.rules import rereading_deltas

        yield from rereading_deltas(site)
    before, after = markers_in(old), markers_in(new)
    for name in sorted((before.keys() | after.keys()) - _JUDGED_MARKERS):
        if name == _SELECTABLE:
            yield from _selector_deltas(site)
        elif before.get(name) != after.get(name):
            yield site.keyword_delta(codes.MARKER_INERT, f"x-kubernetes-{name}")


def _selector_deltas(site: Site) -> Iterator[Delta]:
    """A CRD has these beside its schema, and the server publishes them inside it."""
    if site.old.reading.is_crd or site.new.reading.is_crd:
        return
    before, after = (
        {text(mapping(each).get("fieldPath")) for each in sequence(listed)}
        for listed in site.values(f"x-kubernetes-{_SELECTABLE}")
    )
    for path in sorted(before ^ after):
        values = (path, None) if path in before else (None, path)
        code = codes.SELECTOR_REMOVED if path in before else codes.LISTING_CHANGED
        yield site.delta(code, worded("The selectable field", *values), *values)


def _has_rules(site: Site) -> bool:
    return any(RULES in each.new.keywords for each in (site, *site.ancestors()))


def _prose_deltas(site: Site, old: dict[str, Any], new: dict[str, Any]) -> Iterator[Delta]:
    for keyword in PROSE:
        before, after = old.get(keyword), new.get(keyword)
        if before != after and (before or after):
            what = f"The {keyword} changes"
            yield site.delta(codes.DESCRIPTION_CHANGED, what, before, after, at=(keyword,))
            return


def _deltas_beside_reference(site: Site, definitions: Site) -> Iterator[Delta]:
    """Markers and limits beside a $ref belong to the property, and the rest to the definition."""
    old, new = site.old.raw, site.new.raw
    yield from _prose_deltas(site, old, new)
    if all(old.get(key) == new.get(key) for key in (old.keys() | new.keys()) - _ONLY_A_REFERENCE):
        return
    shared = {(each.code, each.what) for each in _own_deltas(definitions)}
    for delta in _own_deltas(site):
        # A built-in type is compared as Go reads it, and not as the document spells it.
        is_own = not definitions.is_builtin or delta.code not in _OF_A_TYPE
        is_shared = (delta.code, delta.what) in shared or delta.code is codes.DESCRIPTION_CHANGED
        if is_own and not is_shared:
            yield delta
    if site.old.keeps != site.new.keeps or site.old.embedded != site.new.embedded:
        parts = object_parts(site)
        yield from (p for p in parts if isinstance(p, Delta) and p.code.category == "pruning")
