"""Who owns what: managedFields read and written, and the owners as messages name them."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from schemas.apiserver.metadata import DELETION_FIELDS, SERVER_FIELDS
from schemas.json_types import JsonObject, JsonValue, mapping, text
from schemas.merge.apply.changes import Changes
from schemas.merge.apply.paths import Path, from_fields_v1, to_fields_v1
from schemas.merge.apply.topology import form_of, merges
from schemas.merge.apply.walking import nodes_along
from schemas.structural.node import Node

BEFORE_FIRST_APPLY = "before-first-apply"
_MOST_UPDATERS = 10
_IDENTITY = ("name", "namespace", *(name for name in SERVER_FIELDS if name not in DELETION_FIELDS))
_UNTRACKED: set[Path] = {("f:apiVersion",), ("f:kind",), ("f:metadata",)}
_UNTRACKED |= {("f:metadata", f"f:{name}") for name in _IDENTITY}


class Manager(NamedTuple):
    """One name is two managers if it both applies and updates, and they can conflict."""

    name: str
    operation: str
    api_version: str
    subresource: str = ""

    def is_same(self, other: Manager) -> bool:
        """An applier stays the same across versions, and an updater does not."""
        version = other.api_version if self.operation == "Apply" else self.api_version
        return self._replace(api_version=version) == other


@dataclass(frozen=True)
class Ownership:
    """The paths that each manager owns."""

    # The manager that wrote last comes last.
    paths: dict[Manager, set[Path]] = field(default_factory=dict)

    def of(self, manager: Manager) -> set[Path]:
        return _union(paths for each, paths in self.paths.items() if manager.is_same(each))

    def without(self, manager: Manager) -> Ownership:
        return Ownership(
            {each: self.paths[each] for each in self.paths if not manager.is_same(each)}
        )

    @property
    def owned(self) -> set[Path]:
        return _union(self.paths.values())

    def owners_of(self, wanted: set[Path]) -> list[tuple[Path, Manager]]:
        return sorted((path, each) for each, paths in self.paths.items() for path in paths & wanted)

    def after(self, changed: Changes) -> Ownership:
        """Nobody keeps a field that a write changed or removed."""
        lost = changed.written | changed.removed
        left = {each: paths - lost for each, paths in self.paths.items()}
        return Ownership({each: paths for each, paths in left.items() if paths})

    def granting(self, manager: Manager, paths: set[Path]) -> Ownership:
        """The manager then owns these paths and no others."""
        tracked = paths - _UNTRACKED
        return Ownership(self.without(manager).paths | ({manager: tracked} if tracked else {}))

    def capped(self) -> Ownership:
        """The server folds its oldest updaters into one entry for each version."""
        paths, oldest = dict(self.paths), {}
        for each in [each for each in paths if each.operation == "Update"]:
            if sum(other.operation == "Update" for other in paths) <= _MOST_UPDATERS:
                break
            if each.api_version not in oldest:
                oldest[each.api_version] = each
                continue
            bucket = Manager("ancient-changes", "Update", each.api_version)
            first = bucket if bucket in paths else oldest[each.api_version]
            folded = paths.pop(first) | paths.pop(each, set())
            paths = {bucket: folded} | paths
        return Ownership(paths)

    def entries(self) -> list[JsonObject]:
        in_order = sorted(self.paths, key=lambda each: each.operation)
        return [_entry(each, self.paths[each]) for each in in_order]


def _entry(manager: Manager, paths: set[Path]) -> JsonObject:
    entry: JsonObject = {
        "manager": manager.name,
        "operation": manager.operation,
        "apiVersion": manager.api_version,
        "fieldsType": "FieldsV1",
        "fieldsV1": to_fields_v1(paths),
    }
    return entry | {"subresource": manager.subresource} if manager.subresource else entry


def _union(sets: Iterable[set[Path]]) -> set[Path]:
    return set().union(*sets)


def read_ownership(entries: list[JsonValue], node: Node) -> Ownership:
    """Raises ValueError, with the reason, for entries that the server could not read."""
    paths = {}
    for entry in map(mapping, entries):
        manager = Manager(
            *(text(entry.get(key)) for key in ("manager", "operation", "apiVersion", "subresource"))
        )
        if manager.operation not in ("Apply", "Update"):
            raise ValueError("an operation is neither Apply nor Update")
        if not manager.api_version or entry.get("fieldsType") != "FieldsV1":
            raise ValueError("an entry lacks its apiVersion, or the fieldsType FieldsV1")
        if owned := from_fields_v1(entry.get("fieldsV1") or {}):
            paths[manager] = {_ownable(path, node) for path in owned}
    return Ownership(paths)


def _ownable(path: Path, node: Node) -> Path:
    """Whoever owned a part of what has since become atomic owns the whole."""
    for length, holder in enumerate(nodes_along(path, node)):
        form = form_of(holder, None)
        if length and form != "scalar" and not merges(holder, form):
            return path[:length]
    return path


def owner_in_words(owner: Manager, writer: Manager) -> str:
    """To follow "is owned by" or "was taken from"."""
    if owner.name == BEFORE_FIRST_APPLY:
        return f"{owner.name} (which gets every field that has no owner at the first apply)"
    through = f" to {owner.subresource}" if owner.subresource else ""
    if owner.operation == "Apply":
        return f"{owner.name}'s apply{through}" if through else owner.name
    apart = " (the server counts its updates and its applies as two managers)"
    return f"{owner.name}'s update{through}{apart if owner.name == writer.name else ''}"


def removal_in_words(writer: Manager, owners: Iterable[Manager], has_default: bool) -> str:
    """`owners` had the field, or something in it, before the write."""
    others = [each for each in owners if not writer.is_same(each)]
    if writer.operation == "Update":
        names = ", ".join(dict.fromkeys(each.name for each in others if each.name != writer.name))
        why = f"{writer.name}'s update leaves it out, and an update replaces the whole object"
        return f"{why}, with what {names} owned" if names else why
    why = f"{writer.name} no longer applies it"
    if others:
        names = ", ".join(dict.fromkeys(_short(each) for each in others))
        return f"{why}, and it takes along what {names} owned inside it"
    why += ", and nobody else owns it"
    return f"{why}, so it goes back to its default" if has_default else why


def _short(owner: Manager) -> str:
    return owner.name if owner.operation == "Apply" else f"{owner.name}'s update"
