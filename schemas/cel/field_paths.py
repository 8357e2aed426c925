"""A rule's `fieldPath`, as in `.spec.labels['a.b']`."""

import re
from typing import NamedTuple

from schemas.structural.node import Node

_QUOTED = r"'(?:[^']|(?<=\\)')*+'"
# After a dot, the server takes any one token for a name.
_STEP = re.compile(rf"\[({_QUOTED})\]|\.({_QUOTED}|'.*|[^.\[\]]+|.)", re.DOTALL)
_ESCAPES = dict(zip("abfnrtv'\\", "\a\b\f\n\r\t\v'\\", strict=True))


class FieldPath(NamedTuple):
    keys: tuple[str, ...]
    # As the server writes it: `spec.labels[a.b]`.
    text: str


def read_field_path(text: str, node: Node) -> FieldPath:
    """Raises ValueError, with the reason, unless the path leads to a field of the schema."""
    keys: list[str] = []
    written, position = "", 0
    while position < len(text):
        step = _STEP.match(text, position)
        if step is None:
            raise ValueError(f"expected .name or ['name'] at column {position + 1}")
        key = step[2] or re.sub(r"\\(.)", _unescaped, step[1][1:-1])
        if key in node.properties:
            node, written = node.properties[key], f"{written}.{key}" if keys else key
        elif node.is_map and not node.properties:
            node, written = node.values or Node({}), f"{written}[{key}]"
        else:
            raise ValueError(f"the schema has no field {key} there")
        keys.append(key)
        position = step.end()
    return FieldPath(tuple(keys), written)


def _unescaped(found: re.Match[str]) -> str:
    if found[1] not in _ESCAPES:
        raise ValueError(f"{found[0]} is not an escape")
    return _ESCAPES[found[1]]
