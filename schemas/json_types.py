"""Types for JSON, and readers that pass over a value of the wrong type."""

from collections.abc import Mapping, Sequence
from typing import TypeAlias

# At run time the containers are always `list` and `dict`. The abstract ones are covariant, which
# lets a `list[str]` count as a value.
JsonValue: TypeAlias = (
    bool | int | float | str | Sequence["JsonValue"] | Mapping[str, "JsonValue"] | None
)
JsonObject: TypeAlias = dict[str, JsonValue]


def mapping(value: object) -> JsonObject:
    """The value if it is an object, and otherwise an empty one."""
    return value if isinstance(value, dict) else {}


def sequence(value: object) -> list[JsonValue]:
    """The value if it is an array, and otherwise an empty one."""
    return value if isinstance(value, list) else []


def text(value: object) -> str:
    """The value if it is a string, and otherwise an empty one."""
    return value if isinstance(value, str) else ""
