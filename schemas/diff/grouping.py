"""Groups changes for people: a section for each consequence, and in it each difference once."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from schemas import paths
from schemas.diff.changes import Change, Example, KindPath
from schemas.diff.codes import ChangeCode

Item = TypeVar("Item")


def _grouped(items: Iterable[Item], key: Callable[[Item], Hashable]) -> list[list[Item]]:
    groups: dict[Hashable, list[Item]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return list(groups.values())


class Row(NamedTuple):
    """Kinds that have the same difference at the same paths."""

    # As "HTTPRoute v1, v1beta1".
    kinds: list[str]
    # Empty where the change is to the kind itself.
    paths: tuple[str, ...]
    # The other kinds that have it through a shared definition.
    also: list[str]


@dataclass(frozen=True)
class Difference:
    """The changes that make the same difference, at whatever paths."""

    what: str
    changes: list[Change]

    @property
    def example(self) -> Example | None:
        return next((change.example for change in self.changes if change.example), None)

    @property
    def all_paths(self) -> list[tuple[list[str], tuple[str, ...]]]:
        """Every path that has it, as lists of kinds with the paths that they all have."""
        places = [place for change in self.changes for place in change.places]
        kinds: dict[tuple[str, ...], list[str]] = {}
        for same in _grouped(places, lambda place: place.new.key):
            kind = same[0].new
            kinds.setdefault(_paths(same), []).append(f"{kind.name} {kind.version}".strip())
        return [(labels, shared) for shared, labels in kinds.items()]

    @property
    def rows(self) -> list[Row]:
        versions = _grouped(self.changes, lambda change: change.place.new.key)
        rows = []
        for alike in _grouped(versions, _own_paths):
            firsts = [changes[0] for changes in alike]
            labels = [
                f"{same[0].place.new.name} {', '.join(map(_version, same))}".strip()
                for same in _grouped(firsts, lambda each: each.place.new.key[::2])
            ]
            places = (each for changes in alike for change in changes for each in change.places)
            also = {each.new.name for each in places} - {each.place.new.name for each in firsts}
            rows.append(Row(labels, _own_paths(alike[0]), sorted(also)))
        return rows


def _own_paths(changes: list[Change]) -> tuple[str, ...]:
    return _paths(at for each in changes for at in each.places if at.new is each.place.new)


def _paths(places: Iterable[KindPath]) -> tuple[str, ...]:
    """The shallowest first, and none for a change to the kind itself."""
    found = sorted({place.path for place in places}, key=lambda path: (path.count("."), path))
    return () if found == [paths.ROOT] else tuple(found)


def _version(change: Change) -> str:
    old, new = change.place.old, change.place.new
    return new.version if old.version == new.version else f"{old.version}→{new.version}"


@dataclass(frozen=True)
class Section:
    """The changes that have one code, one status and one consequence."""

    code: ChangeCode
    status: str
    # The consequence, as a sentence.
    effect: str
    entries: list[Difference]

    @property
    def count(self) -> int:
        return sum(len(entry.changes) for entry in self.entries)


def sections(changes: Iterable[Change]) -> list[Section]:
    """Groups changes in the order in which they come, which is breaking ones first."""
    found = []
    for group in _grouped(changes, lambda each: (each.status, each.code, each.effect)):
        first = group[0]
        alike = _grouped(group, lambda each: each.delta.what)
        entries = [Difference(each[0].delta.what, each) for each in alike]
        is_name = first.effect.startswith(("kubectl", "kustomize"))
        effect = first.effect if is_name else first.effect[0].upper() + first.effect[1:]
        found.append(Section(first.code, first.status, f"{effect}.", entries))
    return found
