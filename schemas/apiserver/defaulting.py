"""Fills in defaults, and removes the nulls that a schema neither allows nor has a default for.

Upstream: k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting
"""

from collections.abc import Iterator
from weakref import WeakKeyDictionary

from schemas.documents import Pointer
from schemas.json_types import JsonValue
from schemas.limits import NESTING
from schemas.problems import LimitReached
from schemas.structural.node import Node
from schemas.structural.values import may_hold, received
from schemas.structural.walking import Container, containers

DEFAULTS_PER_OBJECT = 500_000
_HINT_DEPTH = 3
# For a node, the defaults inside each of its properties that is an object.
_FILLABLE: WeakKeyDictionary[Node, dict[str, list[str]]] = WeakKeyDictionary()


def drop_nulls(value: JsonValue, root: Node) -> list[Pointer]:
    """Removes nulls in place and lists them. One in a list stays, for validation to refuse."""
    dropped = []
    for holder, node, at in containers(value, root) if may_hold(value, b"null") else ():
        if isinstance(holder, dict) and None in holder.values():
            for name in [name for name, child in holder.items() if child is None]:
                field = node.field(name)
                is_wanted = field and field.lists_null and name in node.required
                if field and not (field.nullable or is_wanted) and field.default is None:
                    del holder[name]
                    dropped.append((*at, name))
    return dropped


def apply_defaults(value: JsonValue, root: Node) -> list[Pointer]:
    """Fills in defaults in place and lists them, with those inside a default."""
    filled: list[Pointer] = []
    added = 0
    for holder, node, at in containers(value, root, "default"):
        for step, field in _gaps(holder, node):
            added += field.default_weight
            if added > DEFAULTS_PER_OBJECT or len(at) > NESTING:
                excess = f"{DEFAULTS_PER_OBJECT:,} values, or nest {NESTING} deep"
                raise LimitReached(f"Defaults add over {excess}.")
            if isinstance(holder, dict):
                holder[str(step)] = received(field.default)
            else:
                holder[int(step)] = received(field.default)
            filled.append((*at, step))
    return filled


def _gaps(holder: Container, node: Node) -> list[tuple[str | int, Node]]:
    gaps: list[tuple[str | int, Node]] = []
    if isinstance(holder, dict):
        for name, field in node.with_defaults.items():
            if name not in holder or (holder[name] is None and not field.nullable):
                gaps.append((name, field))
    shared = node.values if isinstance(holder, dict) else node.items
    if shared and shared.default is not None and not shared.nullable:
        for step, child in holder.items() if isinstance(holder, dict) else enumerate(holder):
            if child is None and step not in node.properties:
                gaps.append((step, shared))
    return gaps


def unreached_defaults(value: JsonValue, root: Node) -> Iterator[tuple[Pointer, list[str]]]:
    """Each absent object that `default: {}` would fill, with the fields that it would get."""
    seen = set()
    for holder, node, at in containers(value, root, "default"):
        if isinstance(holder, dict):
            for name, fields in _fillable(node, root).items():
                if name not in holder and (node, name) not in seen:
                    seen.add((node, name))
                    yield (*at, name), fields


def _fillable(node: Node, root: Node) -> dict[str, list[str]]:
    if (fillable := _FILLABLE.get(node)) is None:
        ways = root.holders["default"] if root.holders else None
        found = ((name, _inner_defaults(each, ways, 1)) for name, each in node.properties.items())
        fillable = _FILLABLE[node] = {name: fields for name, fields in found if fields}
    return fillable


def _inner_defaults(node: Node, ways: set[int] | None, depth: int) -> list[str]:
    if ways is not None and id(node.written) not in ways:
        return []
    if "properties" not in node.keywords or not node.with_defaults.keys() >= set(node.required):
        return []
    # Every reference to a Secret or a ConfigMap defaults its name to "", which nobody misses.
    fields = [name for name, field in node.with_defaults.items() if field.default != ""]
    if fields or depth == _HINT_DEPTH:
        return fields
    return [
        f"{name}.{inner}"
        for name, field in node.properties.items()
        for inner in _inner_defaults(field, ways, depth + 1)
    ]
