"""The shape that a schema has in CEL, with the sizes that cost estimates rest on."""

from __future__ import annotations

from functools import lru_cache

from schemas.cel import structure
from schemas.cel.names import escape
from schemas.cel.structure import Schema, bound, part
from schemas.cel.types import Shape
from schemas.extensions import EMBEDDED, INT_OR_STRING
from schemas.server_limits import API_REQUEST_BYTES

_ROOM = API_REQUEST_BYTES - 2
BYTES_PER_CHARACTER = 4
# Kind, most and fewest bytes.
_SCALARS = {"boolean": ("bool", 0, 4), "number": ("double", 0, 1), "integer": ("int", 0, 1)}
_TIMES = {
    "duration": ("duration", 32, 3),
    "date": ("timestamp", 12, 12),
    "date-time": ("timestamp", 32, 21),
}


@lru_cache(maxsize=16384)
def _shared(
    kind: str,
    largest: int,
    fewest_bytes: int,
    element: Shape | None = None,
    fields: tuple[tuple[str, Shape], ...] = (),
    hidden: tuple[str, ...] = (),
) -> Shape:
    return Shape(kind, largest, fewest_bytes, element, dict(fields), hidden)


def shape_of(schema: Schema, is_root: bool = False) -> Shape | None:
    """None for a schema without a type, and for lists and maps of such."""
    if schema.get(INT_OR_STRING):
        return _shared("dyn", _longest(schema, []), 1)
    kind = structure.text(schema, "type")
    if kind == "string":
        return _string(schema)
    if kind == "array":
        return _container("list", part(schema, "items"), bound(schema, "maxItems"), 1)
    if kind != "object":
        return _shared(*_SCALARS[kind]) if kind in _SCALARS else None
    if (values := part(schema, "additionalProperties")) is not None:
        return _container("map", values, bound(schema, "maxProperties"), 6)
    return _object(structure.as_resource(schema) if is_root or schema.get(EMBEDDED) else schema)


def _string(schema: Schema) -> Shape:
    form = structure.text(schema, "format")
    if form in _TIMES:
        return _shared(*_TIMES[form])
    if form == "byte":
        length = bound(schema, "maxLength")
        return _shared("bytes", _ROOM if length is None else length, 2)
    return _shared("string", _longest(schema, structure.listed(schema, "enum")), 2)


def _longest(schema: Schema, choices: list[object]) -> int:
    if (length := bound(schema, "maxLength")) is not None:
        return length * BYTES_PER_CHARACTER
    lengths = (len(each.encode(errors="replace")) for each in choices if isinstance(each, str))
    return max(lengths, default=0 if choices else _ROOM)


def _container(kind: str, held: Schema | None, most: int | None, overhead: int) -> Shape | None:
    element = None if held is None else shape_of(held)
    if element is None:
        return None
    if most is None:
        most = _ROOM // (element.fewest_bytes + overhead)
    return _shared(kind, most, 2, element)


def _object(schema: Schema) -> Shape:
    required = structure.listed(schema, "required")
    fields, hidden, fewest_bytes = [], [], 2
    for name, field in structure.properties(schema).items():
        shape = shape_of(field)
        if shape is None:
            hidden.append(name)
            continue
        if spelling := escape(name):
            fields.append((spelling, shape))
        if name in required and field.get("default") is None:
            fewest_bytes += len(name.encode(errors="replace")) + shape.fewest_bytes + 4
    return _shared("object", 0, fewest_bytes, None, tuple(fields), tuple(hidden))
