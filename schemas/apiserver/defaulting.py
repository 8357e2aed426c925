"""Fills in defaults: for absent fields, and for nulls where the schema allows none."""

from collections.abc import Iterator
from typing import Any

from schemas.documents import Pointer
from schemas.limits import NESTING
from schemas.problems import LimitReached
from schemas.structural.node import Node
from schemas.structural.values import received, weight
from schemas.structural.walking import containers

DEFAULTS_PER_OBJECT = 500_000
_HINT_DEPTH = 3


def apply_defaults(value: Any, root: Node) -> list[Pointer]:
    """Changes `value`. A default gets the defaults below it, and those are listed too."""
    filled: list[Pointer] = []
    added = 0
    for holder, node, at in containers(value, root):
        for step, field in list(_gaps(holder, node)):
            added += weight(field.default)
            if added > DEFAULTS_PER_OBJECT or len(at) > NESTING:
                excess = f"{DEFAULTS_PER_OBJECT:,} values, or nest {NESTING} deep"
                raise LimitReached(f"Defaults add over {excess}.")
            holder[step] = received(field.default)
            filled.append((*at, step))
    return filled


def _gaps(holder: Any, node: Node) -> Iterator[tuple[Any, Node]]:
    if isinstance(holder, dict):
        for name, field in node.with_defaults.items():
            if name not in holder or (holder[name] is None and not field.nullable):
                yield name, field
    shared = node.values if isinstance(holder, dict) else node.items
    if shared and shared.default is not None and not shared.nullable:
        for step, child in holder.items() if isinstance(holder, dict) else enumerate(holder):
            if child is None and step not in node.properties:
                yield step, shared


def unreached_defaults(value: Any, root: Node) -> Iterator[tuple[Pointer, list[str]]]:
    """Each absent object that `default: {}` would fill, with the fields that it would get."""
    seen = set()
    for holder, node, at in containers(value, root):
        if isinstance(holder, dict):
            for name, fields in _fillable(node).items():
                if name not in holder and (node, name) not in seen:
                    seen.add((node, name))
                    yield (*at, name), fields


def _fillable(node: Node) -> dict[str, list[str]]:
    if node.fillable is None:
        found = ((name, _inner_defaults(field, 1)) for name, field in node.properties.items())
        node.fillable = {name: fields for name, fields in found if fields}
    return node.fillable


def _inner_defaults(node: Node, depth: int) -> list[str]:
    if "properties" not in node.raw or not node.with_defaults.keys() >= set(node.required):
        return []
    # Every reference to a Secret or a ConfigMap defaults its name to "", which nobody misses.
    fields = [name for name, field in node.with_defaults.items() if field.default != ""]
    if fields or depth == _HINT_DEPTH:
        return fields
    return [
        f"{name}.{inner}"
        for name, field in node.properties.items()
        for inner in _inner_defaults(field, depth + 1)
    ]
