"""What server-side apply refuses before it merges: values that do not fit the schema's types.

Upstream: sigs.k8s.io/structured-merge-diff/typed (validate.go)
"""

from collections.abc import Iterator

from schemas.apiserver.keywords import wrong_type
from schemas.documents import Pointer
from schemas.extensions import PRESERVE
from schemas.json_types import JsonValue
from schemas.merge.apply import codes
from schemas.merge.apply.paths import path_text
from schemas.merge.apply.topology import declares, list_keys, list_type
from schemas.merge.apply.walking import parts
from schemas.merge.strategic.directives import is_directive
from schemas.problems import Problem, object_path, subject
from schemas.spelling import nearest
from schemas.structural.node import Node
from schemas.structural.values import TYPE_NAMES

_NUMBERS = ("integer", "number")


def type_problems(
    value: JsonValue, node: Node, is_live: bool = False, at: Pointer = (), is_open: bool = False
) -> Iterator[Problem]:
    """Checks a value. A live object may hold the same item twice, and an applied one may not."""
    if not _has_type(value, node):
        yield Problem(codes.WRONG_TYPE, f"{subject(at)} {wrong_type(value, node.types)[1]}.", at)
        return
    # Unlike pruning, apply lets unknown fields through at every depth below the marker.
    is_open = is_open or node.keywords.get(PRESERVE) is True
    seen = set()
    for step, slot, child, below in parts(value, node):
        here = (*at, slot)
        if isinstance(slot, str) and not _allows(node, slot, is_open):
            yield Problem(codes.UNDECLARED_FIELD, _undeclared(here, slot, node), here)
            continue
        if isinstance(slot, int) and list_type(node) != "atomic":
            if step.startswith("i:"):
                yield Problem(codes.ITEM_UNIDENTIFIED, _unidentified(here, child, node), here)
            elif step in seen and not is_live:
                message = f"{object_path(at)} has the item {path_text((step,))} twice."
                yield Problem(codes.ITEM_UNIDENTIFIED, message, here)
            seen.add(step)
        is_metadata = node.embedded and slot == "metadata"
        yield from type_problems(child, below, is_live, here, is_open and not is_metadata)


def _has_type(value: JsonValue, node: Node) -> bool:
    name = TYPE_NAMES[type(value)]
    if value is None or len(node.types) != 1 or name in node.types:
        return True
    if node.types == ("string",) and node.format not in ("", "byte"):
        return not isinstance(value, dict | list)
    return name in _NUMBERS and node.types[0] in _NUMBERS


def _allows(node: Node, name: str, is_open: bool) -> bool:
    if declares(node, name) or node.keeps(name):
        return True
    is_bare = not (node.properties or node.embedded)
    return not node.closed and (is_bare or node.is_map or node.preserves or is_open)


def _undeclared(at: Pointer, name: str, node: Node) -> str:
    message = f"{object_path(at)} is not declared in the schema."
    if is_directive(name):
        return f"{message} It is a directive of strategic merge, and server-side apply has none."
    close = nearest(name, node.properties, 0.75)
    return f"{message} Did you mean {close}?" if close else message


def _unidentified(at: Pointer, item: JsonValue, node: Node) -> str:
    if list_type(node) == "set":
        return (
            f"{object_path(at)} is not a scalar, and server-side apply merges only sets of those."
        )
    fault = "has none of the keys" if isinstance(item, dict) else "is not an object with the keys"
    return f"{object_path(at)} {fault} of its list: {', '.join(list_keys(node))}."
