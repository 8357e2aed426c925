"""Translates a library's limit on a Python value into a limit on the JSON that it writes."""

import math
from typing import NamedTuple

from schemas.generators.python.keywords import Refused
from schemas.generators.python.patterns import for_case
from schemas.generators.python.type_schema import TypeSchema
from schemas.json_types import JsonValue, text

_WORDS = ("description", "title", "example", "examples")
_BYTES_IN_A_CHARACTER = 4


class JsonLimit(NamedTuple):
    """A keyword that accepts all that the library writes."""

    key: str
    value: JsonValue
    # What the server then accepts and the library does not, if anything.
    slack: str = ""


def limit_on_json(schema: TypeSchema, key: str, value: JsonValue) -> JsonLimit:
    """Raises `Refused` where no keyword would accept all that the library writes."""
    if schema.is_converted and key not in _WORDS:
        raise Refused("it limits the value, and a serialiser decides how that is written")
    if key in ("minLength", "maxLength") and schema.text.encoding and type(value) is int:
        return _length(key, value, schema.text.encoding)
    if schema.type == "number" and type(value) is float and math.isfinite(value) and value % 1:
        return _fraction(key, value)
    return JsonLimit(key, value)


def with_pattern_for_case(schema: TypeSchema) -> tuple[TypeSchema, str]:
    """pydantic matches a pattern and then changes the case. Gives what became of the pattern."""
    pattern, case = text(schema.keywords.get("pattern")), schema.text.case
    if not (pattern and case) or (adapted := for_case(pattern, case)) == pattern:
        return schema, ""
    if adapted is None:
        return schema.without("pattern"), "is left out"
    return schema.with_keywords({"pattern": adapted}), "takes either case in the CRD"


def _length(key: str, count: int, encoding: str) -> JsonLimit:
    is_most = key == "maxLength"
    if encoding == "hex":
        return JsonLimit(key, count * 2)
    if encoding == "base64":
        groups = -(-count // 3)
        bound = groups * 3 if is_most else max(groups * 3 - 2, 0)
        slack = f"it counts characters of base64, and so accepts {bound} bytes"
        return JsonLimit(key, groups * 4, slack if bound != count else "")
    slack = "it counts characters, and one may be several bytes" if count > (not is_most) else ""
    return JsonLimit(key, count if is_most else -(-count // _BYTES_IN_A_CHARACTER), slack)


def _fraction(key: str, value: float) -> JsonLimit:
    """To judge a whole number, the server cuts the fraction off a bound or a factor."""
    if key == "multipleOf":
        raise Refused(
            f"the server reads it as {int(value)} for a whole number, and would refuse such "
            "multiples. A CEL rule can check it"
        )
    side = key.removeprefix("exclusive").lower()
    if side not in ("minimum", "maximum"):
        return JsonLimit(key, value)
    is_cut_inward = (side == "maximum") == (value > 0)
    if is_cut_inward and key != side:
        # Under 0.5 would be read as under 0. At most the next float down says the same.
        return JsonLimit(side, math.nextafter(value, 0))
    is_slack = key == side and not is_cut_inward
    slack = f"it reads the bound as {int(value)} for a whole number, and so accepts {int(value)}"
    return JsonLimit(key, value, slack if is_slack else "")
