"""Types for JSON, and readers that pass over a value of the wrong type."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import TypeAlias

# At run time the containers are always `list` and `dict`. The abstract ones are covariant, which
# lets a `list[str]` count as a value.
JsonValue: TypeAlias = (
    bool | int | float | str | Sequence["JsonValue"] | Mapping[str, "JsonValue"] | None
)
JsonObject: TypeAlias = dict[str, JsonValue]

_INDEX = re.compile(r"[0-9]{1,9}")


def mapping(value: object) -> JsonObject:
    """The value if it is an object, and otherwise an empty one."""
    return value if isinstance(value, dict) else {}


def sequence(value: object) -> list[JsonValue]:
    """The value if it is an array, and otherwise an empty one."""
    return value if isinstance(value, list) else []


def mappings(value: object) -> list[JsonObject]:
    """The items of an array, with an empty object for each that is not one."""
    return list(map(mapping, sequence(value)))


def text(value: object) -> str:
    """The value if it is a string, and otherwise an empty one."""
    return value if isinstance(value, str) else ""


def number(value: object) -> int | float | None:
    """The value if it is a number, and otherwise None."""
    return value if type(value) is int or type(value) is float else None


def names(value: object) -> list[str]:
    """The strings of an array."""
    return [each for each in sequence(value) if isinstance(each, str)]


def value_at(value: JsonValue, pointer: Iterable[str | int]) -> JsonValue:
    """The value at a pointer, or None."""
    for step in pointer:
        if isinstance(value, dict):
            value = value.get(step)
        elif type(value) is list and type(step) is int:
            value = value[step] if 0 <= step < len(value) else None
        elif isinstance(value, list) and _INDEX.fullmatch(str(step)) and int(step) < len(value):
            value = value[int(step)]
        else:
            return None
    return value
