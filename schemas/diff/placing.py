"""Compares the schemas of pairs of kinds, and gives each difference the places that it reaches."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache, partial
from typing import Any

from schemas import paths
from schemas.diff import codes
from schemas.diff.changes import Change, Delta, Place, Steps
from schemas.diff.published import completed_root, says_less
from schemas.diff.scaling import scale_of
from schemas.diff.shapes import Reading, Shape
from schemas.diff.walk import Unit, Use, Walk
from schemas.model import Kind

# Definitions that hold each other can be reached in more ways than anyone could read.
MORE_WAYS = 1_000

Roots = dict[Unit, list[tuple[Kind, Kind]]]


class SchemaChanges:
    def __init__(self, pairs: Iterable[tuple[Kind, Kind]], towards: Steps | None = None) -> None:
        """With `towards`, only the changes on the way to that field are sure to be found."""
        self._roots: Roots = {}
        self._readings: dict[Any, Reading] = {}
        # Only OpenAPI documents share definitions between kinds.
        walks = [Walk(towards)]
        for old, new in pairs:
            is_shared = {old.format, new.format} <= {"openapi", "named-schema"}
            walks += [] if is_shared else [Walk(towards)]
            self._start(walks[0 if is_shared else -1], old, new, is_shared)
        for walk in walks:
            walk.run()
        self._walked = [unit for walk in walks for unit in walk.units]
        self._units = [unit for unit in self._walked if unit.deltas]

    def _start(self, walk: Walk, old: Kind, new: Kind, is_shared: bool) -> None:
        was, now = self._shape(old), self._shape(new)
        if says_less(old, new):
            was = Shape(completed_root(was.raw, now), was.reading, was.pointer)
        elif says_less(new, old):
            now = Shape(completed_root(now.raw, was), now.reading, now.pointer)
        deltas = []
        if old.prunes is False and new.prunes is not False and _prunes_anywhere(now):
            was.reading = replace(was.reading, keeps_everything=False, is_legacy=True)
            what = "The CRD kept unknown fields everywhere, and now prunes"
            deltas.append(Delta(codes.PRUNING_ENABLED, what, False, True, pointer=new.pointer))
        elif old.prunes and new.prunes is False:
            was.reading = replace(was.reading, is_legacy=True)
            deltas.append(Delta(codes.PRUNING_DISABLED, "The CRD no longer prunes", True, False))
        definition = str(new.pointer[-1]) if is_shared else None
        unit = walk.start(was, now, new.format != "named-schema", definition)
        unit.deltas += deltas
        unit.site.scale = scale_of(new)
        self._roots.setdefault(unit, []).append((old, new))

    def _shape(self, kind: Kind) -> Shape:
        """Kinds of one document share what has been looked up in it."""
        shape = Shape.of(kind)
        key = id(kind.document), shape.reading.is_builtin
        shape.reading = self._readings.setdefault(key, shape.reading)
        return shape

    @property
    def descriptions(self) -> int:
        deltas = (delta for unit in self._units for delta in unit.deltas)
        return sum(delta.code is codes.DESCRIPTION_CHANGED for delta in deltas)

    def changes(self, with_descriptions: bool = False) -> Iterator[Change]:
        left_out = None if with_descriptions else codes.DESCRIPTION_CHANGED
        # Each group's v3 document has its own copy of the definitions that groups share.
        shared: dict[Any, Change] = {}
        for unit in self._units:
            deltas = [delta for delta in unit.deltas if delta.code is not left_out]
            for change in self._placed(unit, deltas) if deltas else ():
                if not (unit.definition and unit.is_whole):
                    yield change
                    continue
                delta = change.delta
                key = unit.definition, delta.steps, delta.code, delta.what, repr(delta.after)
                shared[key] = _joined(shared[key], change) if key in shared else change
        yield from shared.values()

    def deltas_at(self, steps: Steps) -> list[tuple[Steps, Delta]]:
        """Those of one field, and of its items or values, each with the way on from the field."""
        links: dict[Unit, list[tuple[Unit, Use]]] = {}
        for unit in self._walked:
            for use in unit.uses:
                links.setdefault(use.holder, []).append((unit, use))
        found = []
        pending: list[tuple[Unit, Steps, bool]] = [(unit, (), False) for unit in self._roots]
        seen = set()
        for unit, way, is_within_atomic in pending:
            # A list of itself is entered once.
            if (visit := (unit, min(len(way), len(steps) + 1))) in seen:
                continue
            seen.add(visit)
            for delta in unit.deltas:
                if len(whole := way + delta.steps) >= len(steps) and _is_on(whole, steps):
                    own = delta.if_atomic if is_within_atomic and delta.if_atomic else delta
                    found.append((whole[len(steps) :], own))
            pending += [
                (target, way + use.steps, is_within_atomic or use.is_within_atomic)
                for target, use in links.get(unit, ())
                if _is_on(way + use.steps, steps)
            ]
        return found

    def _placed(self, unit: Unit, deltas: list[Delta]) -> Iterator[Change]:
        reaching = cache(partial(self._reaches, unit))
        for delta in deltas:
            reaches = reaching(not delta.if_atomic, delta.code.breaking)
            if delta.if_atomic and not reaches:
                delta = delta.if_atomic
                reaches = reaching(True, delta.code.breaking)
            places = tuple(Place(old, new, steps + delta.steps) for old, new, steps in reaches)
            yield Change(delta, places, unit.definition)

    def _reaches(
        self, unit: Unit, through_atomic: bool, every_way: bool
    ) -> list[tuple[Kind, Kind, Steps]]:
        """The shortest way to the unit from each kind, or every way. The shortest come first."""
        reached, spare = {unit}, MORE_WAYS * every_way
        pending: list[tuple[Unit, Steps, frozenset[Unit]]] = [(unit, (), frozenset())]
        for each, way, passed in pending:
            passed = passed | {each} if spare else passed
            for holder, steps, is_within_atomic in each.uses:
                if holder in passed or (is_within_atomic and not through_atomic):
                    continue
                if holder in reached and not spare:
                    continue
                spare -= holder in reached
                reached.add(holder)
                pending.append((holder, steps + way, passed))
        found = [(*pair, way) for each, way, _ in pending for pair in self._roots.get(each, ())]
        return sorted(dict.fromkeys(found), key=lambda each: len(each[2]))


def _is_on(way: Steps, field: Steps) -> bool:
    """Whether it leads towards the field, or on through nothing but its elements."""
    is_element = {paths.ITEMS, paths.VALUES}.issuperset(way[len(field) :])
    return way[: len(field)] == field[: len(way)] and is_element


def _joined(*changes: Change) -> Change:
    places = sorted((place for each in changes for place in each.places), key=_depth)
    nearest = min(changes, key=lambda each: _depth(each.place))
    return replace(nearest, places=tuple(dict.fromkeys(places)))


def _depth(place: Place) -> int:
    return len(place.steps)


def _prunes_anywhere(shape: Shape, is_root: bool = True) -> bool:
    if not shape.reading.is_crd:
        return True
    if not shape.is_declared:
        return not shape.keeps
    below = [shape.child(name) for name in shape.properties if not is_root or name != "metadata"]
    if "object" in shape.types:
        if (rest := shape.rest()) is None:
            return True
        below.append(rest)
    below += [shape.items()] if "array" in shape.types else []
    return any(_prunes_anywhere(each, is_root=False) for each in below)
