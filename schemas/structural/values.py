"""JSON values as the API server holds them: a number is a 64-bit integer or a float."""

import json
from collections.abc import Hashable
from typing import overload

import orjson

from schemas import limits
from schemas.json_types import JsonObject, JsonValue
from schemas.problems import LimitReached

INT64 = 2**63
FREE_STEPS = 20_000
STEPS_PER_VALUE = 200
_CHARACTERS_A_VALUE = 100
TYPE_NAMES: dict[type, str] = {
    dict: "object",
    list: "array",
    str: "string",
    bool: "boolean",
    int: "integer",
    float: "number",
    type(None): "null",
}


@overload
def received(value: JsonObject) -> JsonObject: ...
@overload
def received(value: JsonValue, depth: int = 0, path_length: int = 0) -> JsonValue: ...
def received(value: JsonValue, depth: int = 0, path_length: int = 0) -> JsonValue:
    """A copy as it arrives from kubectl, which writes 2.0 as 2."""
    if type(value) is str:
        return value
    if depth > limits.NESTING:
        raise LimitReached(f"Values nest more than {limits.NESTING} deep.")
    if path_length > limits.PATH_CHARACTERS:
        raise LimitReached(f"A path has more than {limits.PATH_CHARACTERS:,} characters.")
    if type(value) is dict:
        copy = value.copy()
        for key, child in value.items():
            if type(child) is not str:
                copy[key] = received(child, depth + 1, path_length + len(key))
        return copy
    if type(value) is list:
        return [x if type(x) is str else received(x, depth + 1, path_length) for x in value]
    if type(value) is float and value.is_integer() and abs(value) < INT64:
        return int(value)
    return float(value) if type(value) is int and not -INT64 <= value < INT64 else value


def may_hold(value: JsonValue, fragment: bytes) -> bool:
    """False if the value's JSON, with no blanks, lacks the fragment. Far quicker than a walk."""
    try:
        return fragment in orjson.dumps(value)
    except orjson.JSONEncodeError:
        return True


def steps_for(value: JsonValue, most: int) -> int:
    """What may be spent on a value. Schemas that double would take `most` for the smallest."""
    return min(most, FREE_STEPS + STEPS_PER_VALUE * weight(value))


def weight(value: JsonValue) -> int:
    """How many values it holds, itself included. Long text counts as several."""
    values, characters = [value], 0
    for each in values:
        if type(each) is str:
            characters += len(each)
        elif type(each) is dict:
            values += each.values()
            characters += sum(map(len, each))
        elif type(each) is list:
            values += each
    return len(values) + characters // _CHARACTERS_A_VALUE


def identity(value: object) -> Hashable:
    """Equal for values that Go calls equal. To Python, 1, 1.0 and true are all the same."""
    if isinstance(value, dict | list):
        return json.dumps(value, sort_keys=True)
    return type(value), value


def described(value: JsonValue) -> str:
    """The value's type for a message, such as "an object" or "null"."""
    name = TYPE_NAMES[type(value)]
    return name if value is None else with_article(name)


def with_article(type_name: str) -> str:
    return f"{'an' if type_name[0] in 'aeiou' else 'a'} {type_name}"
