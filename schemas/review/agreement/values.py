"""Values to try at a field: those that a model may refuse, and one that it takes."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from schemas.diff.counterexamples import LONGEST_LIST, numbers_at_bounds, strings_at_limits
from schemas.documents import Pointer
from schemas.exports.scalars import candidates
from schemas.generators.python.shapes import Shape, refusals
from schemas.json_types import JsonObject, JsonValue, mapping, number, sequence, value_at
from schemas.problems import LimitReached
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
_DEEPEST, _MOST_VALUES = 12, 2_000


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


def example_of(shape: Shape, name: str = "") -> JsonValue:
    """A small value that the shape takes, as far as that is known. Raises `LimitReached`."""
    return _Builder(mends=False).example(shape, name, 0)


def completed(shape: Shape, value: JsonValue, mends: bool) -> JsonValue:
    """The value with the fields that the shape requires. `mends` replaces those that it refuses."""
    return _Builder(mends).completed(shape, value, 0)


def with_known_parts(
    shape: Shape, value: JsonValue, known: Sequence[JsonValue], keep: Pointer | None
) -> JsonValue:
    """The value with a sample's part wherever a validator may refuse one that was made up.

    `known` is what the samples have in the value's place. What is at `keep` stays.
    """
    members = members_of(shape)
    if keep == () or not known or len(members) != 1:
        return value
    (only,) = members
    is_validated = bool(shape.doubts or only.doubts)
    if is_validated and keep is None:
        return known[0]

    def below(step: str | int, held: Shape, others: Iterable[JsonValue]) -> JsonValue:
        rest = keep[1:] if keep and keep[0] == step else None
        there = [each for each in others if each is not None]
        return with_known_parts(held, value_at(value, (step,)), there, rest)

    if isinstance(value, list) and only.element:
        items = [item for each in known for item in sequence(each)]
        return [below(index, only.element, items) for index in range(len(value))]
    if not isinstance(value, dict):
        return value
    mended = {
        key: below(key, field.shape, (mapping(each).get(key) for each in known))
        for field in only.fields
        for key in field.read_as
        if key in value
    }
    return (mapping(known[0]) if is_validated else {}) | value | mended


class _Builder:
    def __init__(self, mends: bool) -> None:
        self._mends, self._values = mends, 0

    def example(self, shape: Shape, name: str, depth: int) -> JsonValue:
        self._values += 1
        if self._values > _MOST_VALUES:
            raise LimitReached(f"It requires more than {_MOST_VALUES:,} values.")
        shape = next(iter(members_of(shape)), shape)
        if shape.form == "model":
            return self.completed(shape, {}, depth) if depth < _DEEPEST else {}
        if shape.form in ("array", "map"):
            least = number(shape.limits.get("minItems") or shape.limits.get("minProperties"))
            size = min(int(least or depth == 0), LONGEST_LIST)
            items = [self.example(shape.element or Shape(), name, depth + 1) for _ in range(size)]
            if shape.form == "array":
                return items
            is_any_key = not (shape.key and any(refusals(shape.key, "key")))
            key = "key" if is_any_key else self.example(shape.key or shape, "", depth + 1)
            return {f"{key}{index or ''}": item for index, item in enumerate(items)}
        if shape.text_form:
            return _OF_TEXT_FORM[shape.text_form]
        if allowed := sequence(shape.limits.get("enum")):
            return allowed[0]
        kind = "string" if shape.form in ("any", "null") else shape.form
        return next(candidates(Node({"type": kind, **shape.limits}), name), "example")

    def completed(self, shape: Shape, value: JsonValue, depth: int) -> JsonValue:
        if len(members := members_of(shape)) != 1:
            return value
        (only,) = members
        if self._mends and any(not each.pointer for each in refusals(shape, value)):
            return self.example(shape, "", depth)
        if isinstance(value, list) and only.element:
            return [self.completed(only.element, each, depth + 1) for each in value]
        if not isinstance(value, dict):
            return value
        if only.element:
            return {key: self.completed(only.element, x, depth + 1) for key, x in value.items()}
        result = dict(value)
        for each in only.fields:
            if key := next(filter(value.__contains__, each.read_as), None):
                result[key] = self.completed(each.shape, value[key], depth + 1)
            elif each.is_required and each.read_as:
                result[each.read_as[0]] = self.example(each.shape, each.name, depth + 1)
        return result
