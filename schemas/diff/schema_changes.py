"""Compares the schemas of pairs of kinds, and finds the paths at which each difference shows."""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import replace
from functools import cache, partial

from schemas import paths
from schemas.apiserver.resource import resource_of
from schemas.diff import codes
from schemas.diff.changes import Change, Delta, KindPath, Steps
from schemas.diff.openapi_v2 import completed_root, omits_keywords
from schemas.diff.side_schema import Dialect, SideSchema
from schemas.diff.walk import DefinitionPair, Reference, Walk
from schemas.model import Kind

# Definitions that hold each other can be reached in more ways than anyone could read.
EXTRA_PATHS = 1_000


class SchemaChanges:
    """The differences between the schemas of some pairs of kinds."""

    def __init__(self, pairs: Iterable[tuple[Kind, Kind]], towards: Steps | None = None) -> None:
        """With `towards`, only the changes on the way to that field are sure to be found."""
        self._roots: dict[DefinitionPair, list[tuple[Kind, Kind]]] = {}
        self._dialects: dict[Hashable, Dialect] = {}
        # Only OpenAPI documents share definitions between kinds.
        walks = [Walk(towards)]
        for old, new in pairs:
            is_shared = {old.format, new.format} <= {"openapi", "named-schema"}
            walks += [] if is_shared else [Walk(towards)]
            self._start(walks[0 if is_shared else -1], old, new, is_shared)
        for walk in walks:
            walk.run()
        self._walked = [owner for walk in walks for owner in walk.definitions]

    def _start(self, walk: Walk, old: Kind, new: Kind, is_shared: bool) -> None:
        was, now = self._root_schema(old), self._root_schema(new)
        if omits_keywords(old, new):
            was = was.read(completed_root(was.written, now))
        elif omits_keywords(new, old):
            now = now.read(completed_root(now.written, was))
        deltas = []
        if old.prunes is False and new.prunes is not False and _prunes_anywhere(now):
            was = was.in_dialect(replace(was.dialect, keeps_everything=False, is_legacy=True))
            what = "The CRD kept unknown fields everywhere, and now prunes"
            deltas.append(Delta(codes.PRUNING_ENABLED, what, False, True, pointer=new.pointer))
        elif old.prunes and new.prunes is False:
            was = was.in_dialect(replace(was.dialect, is_legacy=True))
            deltas.append(Delta(codes.PRUNING_DISABLED, "The CRD no longer prunes", True, False))
        definition = str(new.pointer[-1]) if is_shared else None
        owner = walk.definition_pair(was, now, definition)
        owner.pair.is_root = new.format != "named-schema"
        owner.deltas += deltas
        owner.pair.scale = resource_of(new).scale if now.is_crd else None
        self._roots.setdefault(owner, []).append((old, new))

    def _root_schema(self, kind: Kind) -> SideSchema:
        """Kinds of one document share what has been looked up in it."""
        schema = SideSchema.of(kind)
        key = id(kind.document), schema.dialect.is_builtin
        return schema.in_dialect(self._dialects.setdefault(key, schema.dialect))

    @property
    def descriptions(self) -> int:
        deltas = (delta for owner in self._walked for delta in owner.deltas)
        return sum(delta.code is codes.DESCRIPTION_CHANGED for delta in deltas)

    def changes(self, with_descriptions: bool = False) -> Iterator[Change]:
        left_out = None if with_descriptions else codes.DESCRIPTION_CHANGED
        # Each group's v3 document has its own copy of the definitions that groups share.
        shared: dict[Hashable, Change] = {}
        for owner in self._walked:
            deltas = [delta for delta in owner.deltas if delta.code is not left_out]
            for change in self._changes_of(owner, deltas) if deltas else ():
                if not (owner.definition and owner.is_whole):
                    yield change
                    continue
                delta = change.delta
                key = owner.definition, delta.steps, delta.code, delta.what, repr(delta.after)
                shared[key] = _joined(shared[key], change) if key in shared else change
        yield from shared.values()

    def deltas_at(self, steps: Steps) -> list[tuple[Steps, Delta]]:
        """The deltas of one field and of its elements, each with its steps from the field."""
        links: dict[DefinitionPair, list[tuple[DefinitionPair, Reference]]] = {}
        for owner in self._walked:
            for use in owner.uses:
                links.setdefault(use.holder, []).append((owner, use))
        found = []
        pending = [(root, Steps(), False) for root in self._roots]
        seen = set()
        for owner, route, is_within_atomic in pending:
            # A list of itself is entered once.
            if (visit := (owner, min(len(route), len(steps) + 1))) in seen:
                continue
            seen.add(visit)
            for delta in owner.deltas:
                if len(whole := route + delta.steps) >= len(steps) and _is_on(whole, steps):
                    own = delta.if_atomic if is_within_atomic and delta.if_atomic else delta
                    found.append((whole[len(steps) :], own))
            pending += [
                (target, route + use.steps, is_within_atomic or use.is_within_atomic)
                for target, use in links.get(owner, ())
                if _is_on(route + use.steps, steps)
            ]
        return found

    def _changes_of(self, owner: DefinitionPair, deltas: list[Delta]) -> Iterator[Change]:
        reaching = cache(partial(self._paths_to, owner))
        for delta in deltas:
            reaches = reaching(not delta.if_atomic, delta.code.breaking)
            if delta.if_atomic and not reaches:
                delta = delta.if_atomic
                reaches = reaching(True, delta.code.breaking)
            places = tuple(KindPath(old, new, steps + delta.steps) for old, new, steps in reaches)
            yield Change(delta, places, owner.definition)

    def _paths_to(
        self, owner: DefinitionPair, through_atomic: bool, every_path: bool
    ) -> list[tuple[Kind, Kind, Steps]]:
        """The shortest path to a definition from each kind, or every path, shortest first."""
        reached, spare = {owner}, EXTRA_PATHS * every_path
        pending = [(owner, Steps(), frozenset[DefinitionPair]())]
        for each, route, passed in pending:
            passed = passed | {each} if spare else passed
            for holder, steps, is_within_atomic in each.uses:
                if holder in passed or (is_within_atomic and not through_atomic):
                    continue
                if holder in reached and not spare:
                    continue
                spare -= holder in reached
                reached.add(holder)
                pending.append((holder, steps + route, passed))
        found = [(*pair, route) for each, route, _ in pending for pair in self._roots.get(each, ())]
        return sorted(dict.fromkeys(found), key=lambda each: len(each[2]))


def _is_on(route: Steps, field: Steps) -> bool:
    """Whether a route leads towards the field, or beyond it only into its elements."""
    is_element = {paths.ITEMS, paths.VALUES}.issuperset(route[len(field) :])
    return route[: len(field)] == field[: len(route)] and is_element


def _joined(*changes: Change) -> Change:
    places = sorted((place for each in changes for place in each.places), key=_depth)
    nearest = min(changes, key=lambda each: _depth(each.place))
    return replace(nearest, places=tuple(dict.fromkeys(places)))


def _depth(place: KindPath) -> int:
    return len(place.steps)


def _prunes_anywhere(schema: SideSchema, is_root: bool = True) -> bool:
    if not schema.is_crd:
        return True
    if not schema.is_declared:
        return not schema.keeps_unknown
    below = [each for name, each in schema.properties.items() if not is_root or name != "metadata"]
    if "object" in schema.json_types:
        if (rest := schema.undeclared()) is None:
            return True
        below.append(rest)
    below += [schema.items] if "array" in schema.json_types else []
    return any(_prunes_anywhere(each, is_root=False) for each in below)
