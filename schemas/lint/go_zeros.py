"""What encoding/json writes for the zero value of a Go type, and when it leaves a field out."""

from collections.abc import Iterator

from schemas.json_types import JsonObject, JsonValue
from schemas.lint.declared import Declared, DeclaredType
from schemas.lint.go_fields import DURATION, META, QUANTITY

# The types that write their own JSON.
_MARSHALLED: dict[str, JsonValue] = {
    DURATION: "0s",
    QUANTITY: "0",
    f"{META}.Time": None,
    f"{META}.MicroTime": None,
    "k8s.io/apimachinery/pkg/util/intstr.IntOrString": 0,
    "k8s.io/apimachinery/pkg/runtime.RawExtension": None,
    "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1.JSON": None,
    "time.Time": "0001-01-01T00:00:00Z",
}
_BASIC: dict[str, JsonValue] = {"string": "", "bool": False}
# Go refuses a struct that holds itself, but the source may not compile.
_DEPTH = 30


class UnknownZero(Exception):
    """A type's zero value cannot be told without running its code."""


def omits_zero(field: Declared) -> bool:
    """To omitempty a struct is never empty."""
    can_be_empty = field.type.is_pointer or field.type.form != "struct"
    return "omitzero" in field.json_options or ("omitempty" in field.json_options and can_be_empty)


def has_own_json(go_type: DeclaredType) -> bool:
    return any(map(go_type.has_method, ("MarshalJSON", "MarshalText")))


def zero_of(go_type: DeclaredType, depth: int = 0) -> JsonValue:
    """Raises `UnknownZero`."""
    if go_type.is_pointer:
        return None
    if go_type.names and go_type.names[0] in _MARSHALLED:
        return _MARSHALLED[go_type.names[0]]
    if f"{META}.ObjectMeta" in go_type.names:
        return {}
    if go_type.form == "unknown" or has_own_json(go_type) or depth > _DEPTH:
        raise UnknownZero
    if go_type.form == "basic":
        return _BASIC.get(go_type.basic, 0)
    return _zero_struct(go_type, depth) if go_type.form == "struct" else None


def omitted_scalar(field: Declared) -> JsonValue:
    """The false, 0 or "" that Go leaves out of a field, or None if there is none."""
    go_type = field.type
    is_plain = go_type.form == "basic" and not (field.is_element or has_own_json(go_type))
    return zero_of(go_type) if is_plain and omits_zero(field) else None


def _zero_struct(go_type: DeclaredType, depth: int) -> JsonObject:
    return {
        each.json_name or each.name: zero_of(each.type, depth + 1)
        for each in _written_fields(go_type, depth)
    }


def _written_fields(go_type: DeclaredType, depth: int) -> Iterator[Declared]:
    for field in go_type.fields:
        if field.json_name == "-" or (field.type.is_pointer and field.is_inline):
            continue
        if field.is_inline:
            if field.type.form != "struct" or depth > _DEPTH:
                raise UnknownZero
            yield from _written_fields(field.type, depth + 1)
        elif field.name[:1].isupper() and not omits_zero(field):
            yield field
