"""The `$` keys of a strategic merge patch."""

from collections.abc import Iterator

from schemas.documents import Pointer
from schemas.json_types import JsonValue

PATCH = "$patch"
RETAIN_KEYS = "$retainKeys"
SET_ORDER = "$setElementOrder"
DELETE_VALUES = "$deleteFromPrimitiveList"


def is_directive(name: str) -> bool:
    return name in (PATCH, RETAIN_KEYS) or name.startswith((SET_ORDER, DELETE_VALUES))


def directives_in(value: JsonValue, at: Pointer = ()) -> Iterator[Pointer]:
    if isinstance(value, list):
        for index, item in enumerate(value):
            yield from directives_in(item, (*at, index))
    elif isinstance(value, dict):
        for name, child in value.items():
            if is_directive(name):
                yield (*at, name)
            else:
                yield from directives_in(child, (*at, name))


def has_patch_directive(value: JsonValue) -> bool:
    return isinstance(value, dict) and PATCH in value


def is_deletion(item: JsonValue) -> bool:
    return isinstance(item, dict) and item.get(PATCH) == "delete"
