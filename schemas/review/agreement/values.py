"""Values to try at a field: those that a model may refuse, and one that it takes."""

from collections.abc import Iterator
from itertools import islice

from schemas.diff.counterexamples import LONGEST_LIST, numbers_at_bounds, strings_at_limits
from schemas.exports.scalars import candidates
from schemas.generators.python.shapes import Shape, refusals
from schemas.json_types import JsonObject, JsonValue, mapping, number, sequence
from schemas.structural.node import Node

OF_EACH_TYPE: tuple[JsonValue, ...] = ("example", 2, 1.5, True, ["example"], {})
_OF_TEXT_FORM = {
    "a date or time": "2030-01-02T00:00:00Z",
    "a duration as ISO 8601 has it": "PT1H",
    "a UUID": "8c4f3d0e-6b1a-4c7e-9a52-0d3b7e1f2a64",
    "a URL": "https://example.com/",
    "an IP address": "192.0.2.1",
    "an e-mail address": "someone@example.com",
    "a decimal number": "1",
}
_DEEPEST = 12


def members_of(shape: Shape) -> list[Shape]:
    """What a value other than null may be."""
    if shape.choices:
        return [member for each in shape.choices for member in members_of(each)]
    return [shape] * (shape.form != "null")


def suspects(shape: Shape, node: Node, current: JsonValue) -> Iterator[JsonValue]:
    """Values near `current`, which the CRD's node takes, that the shape may refuse."""
    yield from node.enum
    for member in members_of(shape):
        limits = Node(member.limits)
        if isinstance(current, list | dict):
            yield from _resized(current, node, limits)
        else:
            yield from numbers_at_bounds(node, limits)
            yield from strings_at_limits(node, limits)
    yield current
    yield from OF_EACH_TYPE
    yield from islice(candidates(node, ""), 15)
    if node.nullable:
        yield None


def _resized(
    current: list[JsonValue] | JsonObject, node: Node, limits: Node
) -> Iterator[JsonValue]:
    least, most = limits.sizes.get(type(current), (None, None))
    sizes = [int(least) - 1 if least else -1, -1 if most is None else int(most) + 1]
    for size in (size for size in sizes if 0 <= size <= LONGEST_LIST):
        if isinstance(current, dict):
            value = next(iter(current.values()), None) or next(
                candidates(node.values or node, ""), ""
            )
            yield {f"key{index}": value for index in range(size)}
        elif current and node.items:
            yield list(islice(_items(current[0], node, node.items), size))


def _items(first: JsonValue, node: Node, item: Node) -> Iterator[JsonValue]:
    """Items like the first, which differ where the list needs them to."""
    if node.list_type == "set":
        yield from candidates(item, "")
    elif node.list_keys and (key := item.field(name := node.list_keys[0])):
        yield from (mapping(first) | {name: each} for each in candidates(key, name))
    else:
        yield from [first] * LONGEST_LIST


def example_of(shape: Shape, name: str = "", depth: int = 0) -> JsonValue:
    """A small value that the shape takes, as far as that is known."""
    shape = next(iter(members_of(shape)), shape)
    if depth > _DEEPEST:
        return {}
    if shape.form == "model":
        return completed(shape, {}, depth)
    if shape.form in ("array", "map"):
        least = number(shape.limits.get("minItems") or shape.limits.get("minProperties"))
        size = min(int(least or 1), LONGEST_LIST) if not depth else min(int(least or 0), 3)
        item = example_of(shape.element or Shape(), name, depth + 1)
        if shape.form == "array":
            return [item] * size
        first = str(example_of(shape.key)) if shape.key and shape.key.limits else "key"
        return {f"{first}{index or ''}": item for index in range(size)}
    if shape.text_form:
        return _OF_TEXT_FORM[shape.text_form]
    if allowed := sequence(shape.limits.get("enum")):
        return allowed[0]
    kind = "string" if shape.form in ("any", "null") else shape.form
    return next(candidates(Node({"type": kind, **shape.limits}), name), "example")


def completed(shape: Shape, value: JsonValue, depth: int = 0, mends: bool = False) -> JsonValue:
    """The value with the fields that the shape requires, and with others for those it refuses."""
    members = members_of(shape)
    if len(members) != 1:
        return value
    (only,) = members
    if mends and any(not each.pointer for each in refusals(shape, value)):
        return example_of(shape, depth=depth)
    if isinstance(value, list) and only.element:
        return [completed(only.element, each, depth + 1, mends) for each in value]
    if not isinstance(value, dict):
        return value
    if only.element:
        return {key: completed(only.element, x, depth + 1, mends) for key, x in value.items()}
    result = dict(value)
    for each in only.fields:
        if key := next(filter(value.__contains__, each.read_as), None):
            result[key] = completed(each.shape, value[key], depth + 1, mends)
        elif each.is_required and each.read_as:
            result[each.read_as[0]] = example_of(each.shape, each.name, depth + 1)
    return result
