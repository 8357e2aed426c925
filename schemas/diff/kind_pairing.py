"""Pairs the kinds and versions of two sides, and reports those that only one has."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from schemas.diff import codes
from schemas.diff.changes import Change, Delta, KindPath
from schemas.diff.crd_settings import kind_changes, version_changes
from schemas.json_types import sequence, value_at
from schemas.model import Kind

# A kind's versions by name, in kubectl's order.
Versions = dict[str, Kind]
# A kind's group, and its name in lower case.
Key = tuple[str, str]


@dataclass
class Pairing:
    """The kinds to compare with each other, and the changes found while pairing them."""

    # The kinds of each side that were asked for.
    old: list[Kind]
    new: list[Kind]
    pairs: list[tuple[Kind, Kind]] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)

    def note(self, kind: Kind, delta: Delta) -> None:
        self.changes.append(Change(delta, (KindPath(kind, kind),)))


def paired(old: list[Kind], new: list[Kind]) -> Pairing:
    """Pairs kinds by group and name, and their versions by name."""
    before, after, pairing = _by_kind(old), _by_kind(new), Pairing(old, new)
    moves = dict(_moves(before, after))
    for key, was in before.items():
        if now := after.get(moves.get(key, key)):
            _pair_versions(was, now, pairing)
        else:
            kind = _preferred(was)
            what = "The kind is gone" if kind.version else "The schema is gone"
            pairing.note(kind, Delta(codes.KIND_REMOVED, what, list(was), None))
    for key in after.keys() - before.keys() - set(moves.values()):
        kind = _preferred(after[key])
        what = "The kind is new" if kind.version else "The schema is new"
        pairing.note(kind, Delta(codes.KIND_ADDED, what, None, list(after[key])))
    later = _envelopes(new)
    pairing.pairs += [(was, later[name]) for name, was in _envelopes(old).items() if name in later]
    return pairing


def _by_kind(kinds: list[Kind]) -> dict[Key, Versions]:
    found: dict[Key, Versions] = {}
    for kind in sorted(kinds, key=lambda kind: kind.sort_key):
        if not kind.auxiliary:
            # A JSON Schema's kind may be known only from its file's name, in lower case.
            found.setdefault((kind.group, kind.name.lower()), {})[kind.version] = kind
    return found


def _envelopes(kinds: list[Kind]) -> dict[str, Kind]:
    """DeleteOptions and its like are listed in every group. A List only repeats its kind."""
    found = (kind for kind in kinds if kind.auxiliary and not kind.name.endswith("List"))
    return {kind.name: kind for kind in sorted(found, key=lambda kind: kind.key, reverse=True)}


def _preferred(versions: Versions) -> Kind:
    return next(iter(versions.values()))


def _moves(before: dict[Key, Versions], after: dict[Key, Versions]) -> Iterator[tuple[Key, Key]]:
    """Yields the old and new key of each CRD that left one group and is new in one other."""
    gone, fresh = before.keys() - after.keys(), after.keys() - before.keys()
    for key in gone:
        rivals, found = ([each for each in keys if each[1] == key[1]] for keys in (gone, fresh))
        if len(rivals) == len(found) == 1 and _preferred(before[key]).format == "crd":
            yield key, found[0]


def _pair_versions(old: Versions, new: Versions, pairing: Pairing) -> None:
    first, second = _preferred(old), _preferred(new)
    pairs = [(was, new[name]) for name, was in old.items() if name in new and _is_used(was)]
    if not pairs and first.format == "crd":
        # Whoever migrates needs to know what differs from the version that takes its place.
        pairs = [(first, second)]
    pairing.pairs += pairs
    pairing.changes += kind_changes(old, new)
    for was, now in pairs:
        pairing.changes += version_changes(was, now)
    if first.group != second.group:
        return
    for name, was in old.items():
        if name not in new:
            # The server refuses an update of the CRD that leaves out a version in these lists.
            lists = (value_at(x.document, ("status", "storedVersions")) for x in (was, second))
            is_stored = not _is_used(was) and any(name in sequence(each) for each in lists)
            code = codes.VERSION_REMOVED if _is_used(was) or is_stored else codes.VERSION_RETIRED
            what = f"{was.api_version} is gone{', and status.storedVersions lists it' * is_stored}"
            pairing.note(was, Delta(code, what, name, None))
    for name, now in new.items():
        was_served = name in old and old[name].served
        if now.served != was_served:
            code = codes.VERSION_ADDED if now.served else codes.VERSION_UNSERVED
            what = f"{now.api_version} is {'now' if now.served else 'no longer'} served"
            delta = Delta(code, what, was_served, now.served, pointer=(*now.pointer[:3], "served"))
            pairing.changes.append(Change(delta, (KindPath(old.get(name, now), now),)))


def _is_used(kind: Kind) -> bool:
    return kind.served or bool(kind.storage)
