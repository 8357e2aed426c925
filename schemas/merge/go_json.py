"""JSON as Go writes it, whose exact text is in annotations and in the keys of managedFields."""

import json
from decimal import Decimal

from schemas.json_types import JsonValue

_ESCAPED = {ord(sign): f"\\u{ord(sign):04x}" for sign in "<>&\u2028\u2029"}
_encode = json.JSONEncoder(ensure_ascii=False).encode


def go_json(value: JsonValue) -> str:
    if isinstance(value, dict):
        members = (f"{go_json(name)}:{go_json(value[name])}" for name in sorted(value))
        return f"{{{','.join(members)}}}"
    if isinstance(value, list):
        return f"[{','.join(map(go_json, value))}]"
    if not isinstance(value, float):
        return _encode(value).translate(_ESCAPED)
    if value and not 1e-6 <= abs(value) < 1e21:
        return repr(value).replace("e-0", "e-")
    return f"{Decimal(repr(value)):f}".removesuffix(".0")
