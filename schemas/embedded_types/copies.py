"""A schema laid over one of Kubernetes' types, field by field, and how the two differ."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

from schemas import paths
from schemas.embedded_types.table import (
    LIST,
    MAP,
    OPAQUE,
    KubernetesType,
    Releases,
    TypeField,
    type_named,
)
from schemas.structural.node import Node

# Older generators wrote a quantity as a string, and Java's write an int-or-string so.
_ALSO_WRITTEN_AS = {"int-or-string": ("string", "integer"), "number": ("integer",)}


@dataclass(frozen=True, slots=True)
class Lacked:
    """A field of Kubernetes' type that the copy does not declare."""

    # From the copy, such as `containers[].resizePolicy`.
    path: str
    # The minor release that added it. None if the oldest that we know has it.
    since: int | None


@dataclass(frozen=True, slots=True)
class LostKeys:
    """A list that patches merge in Kubernetes' type, and that the copy does not key."""

    path: str
    # Empty for a list of scalars.
    keys: tuple[str, ...]
    node: Node


@dataclass(eq=False, slots=True)
class Copy:
    """An object's schema, read as a copy of one of Kubernetes' types."""

    type: KubernetesType
    node: Node
    # Those whose type has exactly these fields, at every depth. Empty if the copy was changed.
    exact: Releases
    # Those that have every field of the type that the copy has.
    possible: Releases
    # By field, the copies that it is or holds, each after the steps to it, such as `[]`.
    below: dict[str, tuple[str, Copy]] = field(default_factory=dict)
    # Its fields that the type lacks, or has with another type.
    own: list[str] = field(default_factory=list)
    # At every depth, the fields that agree with the type and those that do not.
    agreeing: int = 0
    differing: int = 0

    def walk(self, path: str = paths.ROOT) -> Iterator[tuple[str, Copy]]:
        """This copy and those within it, each with its path from here."""
        yield path, self
        for name, (steps, copy) in self.below.items():
            yield from copy.walk(paths.child(path, name) + steps)

    def lacked(self, minor: int) -> list[Lacked]:
        """What that release has and this copy does not declare, less what it keeps undeclared."""
        return [
            Lacked(paths.child(path, name), copy.type.added_in(name))
            for path, copy in self.walk()
            if not (copy.node.preserves or copy.node.is_map)
            for name, known in copy.type.fields.items()
            if known.releases >> minor & 1 and name not in copy.node.properties
        ]

    def lost_keys(self) -> list[LostKeys]:
        return [
            LostKeys(paths.child(path, name), keys, node)
            for path, copy in self.walk()
            for name, node in copy.node.properties.items()
            if name not in copy.own
            and (keys := _lost_keys(node, copy.type.fields[name])) is not None
        ]

    def own_paths(self) -> list[str]:
        return [paths.child(path, name) for path, copy in self.walk() for name in copy.own]


def _lost_keys(node: Node, known: TypeField) -> tuple[str, ...] | None:
    keys = known.merge_keys
    if keys is None or node.type != "array" or node.patch_strategy or not node.items:
        return None
    # A list type that Kubernetes did not give is the CRD's author's own choice.
    if node.list_type and not (node.list_type == "atomic" and known.is_atomic):
        return None
    fields = node.items.properties
    # A port with no protocol is told apart by its number.
    kept = tuple(key for key in keys if key in fields or not fields)
    return kept if kept[:1] == keys[:1] else None


def laid_over(node: Node, known_type: KubernetesType) -> Copy:
    """How a schema compares with a type, however little they have in common."""
    copy = Copy(known_type, node, known_type.releases, known_type.releases)
    properties, fields = node.properties, known_type.fields
    for name, declared in properties.items():
        if not (name in fields and _take(copy, name, declared, fields[name])):
            copy.own.append(name)
            copy.differing += 1
            copy.exact = 0
    for name in fields.keys() - properties.keys():
        copy.exact &= ~fields[name].releases
    return copy


def _take(copy: Copy, name: str, node: Node, known: TypeField) -> bool:
    """Counts a field that has the type that it has in some release."""
    exact = possible = 0
    best: tuple[str, Copy] | None = None
    for spelt, releases in known.types:
        if (found := _within_lists_and_maps(node, spelt)) is None:
            continue
        steps, held, held_type = found
        if (inner_type := type_named(held_type)) and _declares_fields(held):
            inner = laid_over(held, inner_type)
            exact |= releases & inner.exact
            possible |= releases & inner.possible
            if best is None or _closeness(inner) > _closeness(best[1]):
                best = steps, inner
        elif _has_type(held, "object" if inner_type else held_type):
            exact |= releases
            possible |= releases
    if not (best or possible):
        return False
    copy.exact &= exact
    copy.possible &= possible
    copy.agreeing += 1
    if best:
        copy.below[name] = best
        copy.agreeing += best[1].agreeing
        copy.differing += best[1].differing
    return True


def _closeness(copy: Copy) -> tuple[bool, int]:
    return bool(copy.exact), copy.agreeing - copy.differing


def _within_lists_and_maps(node: Node, spelt: str) -> tuple[str, Node, str] | None:
    """The steps through a type's lists and maps, with the schema and the type at their end."""
    steps = ""
    while (step := spelt[:2]) in (LIST, MAP):
        if not _has_type(node, "array" if step == LIST else "object") or node.properties:
            return None
        if (held := node.below(step)) is None:
            return steps, node, OPAQUE
        steps, node, spelt = steps + step, held, spelt[2:]
    return steps, node, spelt


def _declares_fields(node: Node) -> bool:
    """An object that declares no fields and keeps none counts, as it prunes them all."""
    return node.type == "object" and bool(node.properties or not (node.preserves or node.is_map))


def _has_type(node: Node, wanted: str) -> bool:
    written = node.type
    return (
        written in (wanted, "any")
        or wanted == OPAQUE
        or written in _ALSO_WRITTEN_AS.get(wanted, ())
        or (wanted == "int-or-string" and "string" in written)
    )
