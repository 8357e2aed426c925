"""Copies in one walk a custom resource that, like most, has nothing to prune, drop or convert."""

from schemas.apiserver.pruning import RESOURCE_FIELDS
from schemas.extensions import PRESERVE
from schemas.json_types import JsonObject, JsonValue
from schemas.limits import NESTING, PATH_CHARACTERS
from schemas.structural.node import Node
from schemas.structural.values import INT64

# With a level counted as this many characters, one count keeps a path within both limits.
_LEVEL = PATH_CHARACTERS // NESTING + 1
_ANYTHING = Node({PRESERVE: True})


class _NotPlain(Exception):
    pass


def plain_copy(value: JsonObject, root: Node) -> JsonObject | None:
    """None unless `received` would only copy it, and it has nothing to prune, no null, and
    no embedded resource.
    """
    if root.embedded:
        return None
    copy = value.copy()
    try:
        for name, child in value.items():
            field = _ANYTHING if name in RESOURCE_FIELDS else _field(root, name)
            if type(child) is not str:
                copy[name] = _copied(child, field, PATH_CHARACTERS - _LEVEL - len(name))
    except _NotPlain:
        return None
    return copy


def _field(node: Node, name: str) -> Node:
    if field := node.properties.get(name) or node.values:
        return field
    if node.is_map or not node.preserves:
        raise _NotPlain
    return _ANYTHING


def _copied(value: JsonValue, node: Node, room: int) -> JsonValue:
    if room < 0:
        raise _NotPlain
    if type(value) is dict and not node.embedded:
        copy, properties = value.copy(), node.properties
        for name, child in value.items():
            field = properties.get(name) or (node if node is _ANYTHING else _field(node, name))
            if type(child) is not str:
                copy[name] = _copied(child, field, room - _LEVEL - len(name))
        return copy
    if type(value) is list and (items := node.items or (_ANYTHING if node.preserves else None)):
        return [x if type(x) is str else _copied(x, items, room - _LEVEL) for x in value]
    if type(value) is bool or (type(value) is int and -INT64 <= value < INT64):
        return value
    raise _NotPlain
