"""The scale subresource makes the server check the fields that it reads."""

import math
from collections.abc import Iterator
from typing import Any

from schemas.apiserver.scale import scale_problems
from schemas.diff.changes import Steps
from schemas.diff.settings import setting_of
from schemas.diff.shapes import Shape
from schemas.model import Kind, mapping, text
from schemas.structural.node import number

MOST_REPLICAS = 2**31 - 1
_TYPES = {
    "specReplicasPath": "integer",
    "statusReplicasPath": "integer",
    "labelSelectorPath": "string",
}


def scale_of(kind: Kind) -> dict[str, Any]:
    subresources = setting_of(kind, "subresources")[0] if kind.format == "crd" else None
    return mapping(mapping(subresources).get("scale"))


def steps_of(path: Any) -> Steps:
    return tuple(text(path).removeprefix(".").split("."))


def _along(shape: Shape | None, steps: Steps) -> Iterator[Shape | None]:
    for step in steps:
        yield (shape := shape and shape.field(step))


def has_its_type(root: Shape, keyword: str, path: Any) -> bool:
    *holders, leaf = _along(root, steps_of(path))
    is_reached = all(each is None or each.types == {"object"} for each in holders)
    return is_reached and (leaf is None or leaf.types == {_TYPES.get(keyword)})


def may_be_refused(root: Shape, keyword: str, path: Any) -> bool:
    """Whether a field of the right type may hold a null, or a count that scale does not take."""
    *_, leaf = _along(root, steps_of(path))
    if leaf is None or leaf.nullable or _TYPES.get(keyword) != "integer":
        return bool(leaf and leaf.nullable)
    least, most = (number(leaf.keywords.get(end)) for end in ("minimum", "maximum"))
    least, most = -math.inf if least is None else least, math.inf if most is None else most
    return least < 0 or most > MOST_REPLICAS


def refuses_default(scale: dict[str, Any], steps: Steps, field: Shape) -> bool:
    """Whether the default of the field at `steps` puts something unfit where scale reads."""
    for keyword, path in scale.items():
        whole = steps_of(path)
        if whole[: len(steps)] == steps and field.default is not None:
            value = field.filled(field.default)
            for step in reversed(steps):
                value = {step: value}
            if any(scale_problems(value, {keyword: path})):
                return True
    return False
