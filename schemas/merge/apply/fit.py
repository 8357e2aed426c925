"""What server-side apply refuses before it merges: values that do not fit their shape."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from schemas.apiserver.keywords import wrong_type
from schemas.documents import Pointer
from schemas.merge.apply import codes
from schemas.merge.apply.paths import path_text
from schemas.merge.apply.places import parts
from schemas.merge.apply.shapes import Shape
from schemas.problems import Problem, object_path, subject
from schemas.spelling import nearest
from schemas.structural.values import TYPE_NAMES

_NUMBERS = ("integer", "number")
_DIRECTIVES = ("$patch", "$retainKeys", "$setElementOrder/", "$deleteFromPrimitiveList/")


def misfits(value: Any, shape: Shape, is_live: bool = False, at: Pointer = ()) -> Iterator[Problem]:
    """A live object may hold the same item twice. An applied one may not."""
    if not _has_type(value, shape):
        yield Problem(codes.WRONG_TYPE, f"{subject(at)} {wrong_type(value, [shape.type])[1]}.", at)
        return
    seen = set()
    for step, slot, child, below in parts(value, shape):
        here = (*at, slot)
        if isinstance(slot, str) and not shape.allows(slot):
            yield Problem(codes.UNDECLARED_FIELD, _undeclared(here, slot, shape), here)
            continue
        if isinstance(slot, int) and shape.merges("list"):
            if step.startswith("i:"):
                yield Problem(codes.ITEM_UNIDENTIFIED, _unidentified(here, child, shape), here)
            elif step in seen and not is_live:
                message = f"{object_path(at)} has the item {path_text((step,))} twice."
                yield Problem(codes.ITEM_UNIDENTIFIED, message, here)
            seen.add(step)
        yield from misfits(child, below, is_live, here)


def _has_type(value: Any, shape: Shape) -> bool:
    name = TYPE_NAMES[type(value)]
    if value is None or shape.type in ("", name):
        return True
    if shape.type == "string" and shape.node.format not in ("", "byte"):
        return not isinstance(value, dict | list)
    return name in _NUMBERS and shape.type in _NUMBERS


def _undeclared(at: Pointer, name: str, shape: Shape) -> str:
    message = f"{object_path(at)} is not declared in the schema."
    if name.startswith(_DIRECTIVES):
        return f"{message} It is a directive of strategic merge, and server-side apply has none."
    close = nearest(name, shape.node.properties, 0.75)
    return f"{message} Did you mean {close}?" if close else message


def _unidentified(at: Pointer, item: Any, shape: Shape) -> str:
    if shape.list_type == "set":
        return (
            f"{object_path(at)} is not a scalar, and server-side apply merges only sets of those."
        )
    fault = "has none of the keys" if isinstance(item, dict) else "is not an object with the keys"
    return f"{object_path(at)} {fault} of its list: {', '.join(shape.keys)}."
