"""Which parts of a base are gone from a result, and which parts of the result are new."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import islice

import orjson

from schemas import paths
from schemas.documents import Pointer
from schemas.index.fields import Field
from schemas.json_types import JsonValue, mapping, sequence, text, value_at

# For a list with no keys: what people know an item by, the first of which it must have.
_USUAL_KEYS = ("name", "namespace", "kind")
_TAG = "\0place"
# Each unpaired item is held against each other one, so the search is cut short.
_SEARCHED_ITEMS = 200


@dataclass(frozen=True, slots=True)
class Gone:
    """A part of the base that the result lacks."""

    # Into the base, and to the list or map in the result that would have held it.
    pointer: Pointer
    holder: Pointer
    value: JsonValue


@dataclass
class Difference:
    """What is gone from a base, and what is new in a result."""

    gone: list[Gone] = field(default_factory=list)
    # Into the result: what was added, or given another value.
    new: list[Pointer] = field(default_factory=list)


def difference(
    base: JsonValue, result: JsonValue, root: Field | None, tool: str = ""
) -> Difference:
    """Compares two objects. `tool` names the verdict whose keys tell a list's items apart."""
    found = Difference()

    def visit(
        old: JsonValue, new: JsonValue, at: Pointer, to: Pointer, field: Field | None
    ) -> None:
        pairs: dict[str | int, str | int]
        if isinstance(old, dict) and isinstance(new, dict):
            pairs = {key: key for key in old if new.get(key) is not None}
        elif isinstance(old, list) and isinstance(new, list):
            pairs = dict(_paired(old, new, _keys(field, tool)).items())
        else:
            if at and isinstance(old, dict | list) and old:
                found.gone.append(Gone(at, to[:-1], old))
            if _text(old) != _text(new):
                found.new.append(to)
            return
        news = _children(new)
        for step, child in _children(old).items():
            if step in pairs:
                match = pairs[step]
                visit(child, news.pop(match), (*at, step), (*to, match), below(field, step))
            elif child is not None:
                found.gone.append(Gone((*at, step), to, child))
        found.new += [(*to, step) for step, child in news.items() if child is not None]

    visit(base, result, (), (), root)
    return found


def _children(value: JsonValue) -> dict[str | int, JsonValue]:
    return dict(value.items() if isinstance(value, dict) else enumerate(sequence(value)))


def difference_under(
    edit: Callable[[JsonValue], JsonValue], base: JsonValue, root: Field | None
) -> Difference:
    """For edits by position, as a JSON patch makes: a tag follows each item wherever it goes."""
    tagged = _tagged(base)
    found = difference(tagged, edit(tagged), root)
    gone = [each for each in found.gone if each.pointer[-1] != _TAG]
    return Difference(
        [replace(each, value=value_at(base, each.pointer)) for each in gone],
        [pointer for pointer in found.new if pointer[-1:] != (_TAG,)],
    )


def _tagged(value: JsonValue) -> JsonValue:
    if isinstance(value, dict):
        return {key: _tagged(each) for key, each in value.items()}
    if not isinstance(value, list):
        return value
    items = enumerate(map(_tagged, value))
    return [item | {_TAG: index} if isinstance(item, dict) else item for index, item in items]


def below(field: Field | None, step: str | int) -> Field | None:
    """The field for one step into a value, where the schema has one."""
    if field is None:
        return None
    if step in field.node.properties:
        return field.child(str(step))
    wanted = paths.ITEMS if isinstance(step, int) else paths.VALUES
    return next((each for each in field.elements if each.name == wanted), None)


def _keys(field: Field | None, tool: str) -> tuple[str, ...]:
    """The tool's own keys, and then any others that are part of an item's identity."""
    if field is None or field.merge is None:
        return _USUAL_KEYS
    verdicts, markers = field.merge.by_tool(), field.node.markers
    keys = [
        *(verdicts[tool].keys if tool in verdicts else ()),
        text(markers.get("patch-merge-key")),
        *map(str, sequence(markers.get("list-map-keys"))),
    ]
    return tuple(dict.fromkeys(filter(None, keys))) or _USUAL_KEYS


def _paired(old: list[JsonValue], new: list[JsonValue], keys: tuple[str, ...]) -> dict[int, int]:
    pairs: dict[int, int] = {}
    unpaired = dict(enumerate(new))

    def pair(
        identity: Callable[[JsonValue], object], fits: Callable[[JsonValue, JsonValue], bool]
    ) -> None:
        waiting: dict[object, deque[int]] = {}
        for index, item in unpaired.items():
            waiting.setdefault(identity(item), deque()).append(index)
        waiting.pop(None, None)
        for index, item in enumerate(old):
            if index not in pairs and (candidates := waiting.get(identity(item))):
                near = islice(candidates, _SEARCHED_ITEMS)
                if (
                    match := next((each for each in near if fits(new[each], item)), None)
                ) is not None:
                    pairs[index] = match
                    candidates.remove(match)
                    del unpaired[match]

    def by(*names: str) -> Callable[[JsonValue], object]:
        return lambda item: (
            _text([*map(mapping(item).get, names)]) if names[0] in mapping(item) else None
        )

    def has_no_other_keys(one: JsonValue, other: JsonValue) -> bool:
        """A key that one side leaves out may be its default."""
        ours, theirs = mapping(one), mapping(other)
        return all(ours[key] == theirs[key] for key in keys if key in ours and key in theirs)

    # The surest way first. The last finds an item that says all that it said, and more.
    for identity in (by(_TAG), _text, by(*keys)):
        pair(identity, lambda *_: True)
    pair(by(keys[0]), has_no_other_keys)
    pair(lambda item: isinstance(item, dict) or None, holds)
    return pairs


def holds(whole: JsonValue, part: JsonValue) -> bool:
    """Whether one value says all that another says."""
    if isinstance(whole, dict) and isinstance(part, dict):
        return all(holds(whole.get(key), value) for key, value in part.items() if key != _TAG)
    if isinstance(whole, list) and isinstance(part, list):
        return len(whole) >= len(part) and all(map(holds, whole, part))
    return bool(part is None or whole == part)


def _text(value: JsonValue) -> bytes:
    return orjson.dumps(value, option=orjson.OPT_SORT_KEYS)
