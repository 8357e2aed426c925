"""A built-in object on its way into Go's types and out again.

`hostNetwork: false` is not stored, `cpu: 1` is stored as "1", and `resources: {}` is added.
"""

import base64
from collections.abc import Iterable
from copy import copy
from fractions import Fraction
from functools import lru_cache

from schemas.apiserver.go_structs import GoField, GoType
from schemas.apiserver.object_meta import read_time
from schemas.apiserver.release import Release
from schemas.apiserver.remembering import remembered
from schemas.documents import Pointer
from schemas.formats.quantities import canonical_quantity, is_quantity, parse_quantity
from schemas.json_types import JsonObject, JsonValue, mappings
from schemas.structural.node import Node

_ZEROS: JsonObject = {
    "string": "",
    "bytes": "",
    "integer": 0,
    "number": 0,
    "boolean": False,
    "quantity": "0",
    "int-or-string": 0,
}
# These are structs to Go, so omitempty does not omit them.
_NEVER_EMPTY = ("quantity", "int-or-string")
_ZERO_TIME = "0001-01-01T00:00:00Z"
# That of a label. A longer one is left to the stage that limits paths.
_LONGEST_KEY = 317
_INT32 = 2**31
# By type, the fields whose omitempty has changed, and the last release before it did.
_WAS_NEVER_OMITTED = {
    "meta.v1.ObjectMeta": {"creationTimestamp": 33},
    "batch.v1.PodFailurePolicyOnExitCodesRequirement": {"containerName": 30},
    "batch.v1.PodFailurePolicyRule": {"onExitCodes": 30, "onPodConditions": 30},
}
_WAS_OMITTED = {"core.v1.HostAlias": {"ip": 29}}
_NEWEST_WITH_OTHER_TAGS = 33


def zero_of(go_type: GoType) -> JsonValue:
    """The zero value of a type, as `held` gives it."""
    return held({}, go_type) if go_type.form == "struct" else _ZEROS.get(go_type.form)


def held(value: JsonValue, go_type: GoType) -> JsonValue:
    """A copy as Go holds it: a field with its zero value is absent, and an inline struct is there.

    An empty list or map stays, as Go tells it from nil. What does not fit its type stays too.
    """
    form = go_type.form
    if value is None:
        return zero_of(go_type)
    if go_type.holds_texts and type(value) is dict and None not in value.values():
        return value.copy()
    if type(value) is dict:
        if form == "map":
            return {key: held(each, go_type.element) for key, each in value.items()}
        return _held_struct(value, go_type) if form == "struct" else value
    if type(value) is list:
        return [held(item, go_type.element) for item in value] if form == "list" else value
    if form == "quantity" and type(value) is not bool:
        return _canonical(str(value))
    if form == "time" and type(value) is str:
        time = read_time(value) or value
        return None if time == _ZERO_TIME else time
    return _canonical_bytes(value) if form == "bytes" and type(value) is str else value


def is_plain(value: JsonValue, go_type: GoType) -> bool:
    """Whether all of a value fits its type, with no unknown field and no null or empty part.

    Most objects are so, and need none of the slower stages that say what is amiss.
    """
    form = go_type.form
    if type(value) is str:
        return form in ("string", "int-or-string") or (form == "quantity" and _is_quantity(value))
    if type(value) is dict and form == "struct":
        fields, texts = go_type.field_types, go_type.text_fields
        for name, child in value.items():
            if type(child) is str and name in texts:
                continue
            if name not in fields or not is_plain(child, fields[name]):
                return False
        return True
    if type(value) is dict and form == "map":
        fits = _are_plain(value.values(), go_type)
        return fits and bool(value) and max(map(len, value)) <= _LONGEST_KEY
    if type(value) is list and form == "list":
        return bool(value) and _are_plain(value, go_type)
    if type(value) is int:
        return form in ("integer", "int-or-string", "quantity") and -_INT32 <= value < _INT32
    return type(value) is bool and form == "boolean"


def _are_plain(items: Iterable[JsonValue], holder: GoType) -> bool:
    texts = holder.holds_texts
    for item in items:
        if not (texts and type(item) is str) and not is_plain(item, holder.element):
            return False
    return True


def read_leniently(value: JsonValue, go_type: GoType, at: Pointer = ()) -> list[Pointer]:
    """Rewrites in place what Go reads and the schema does not take, and lists the null fields.

    Those go. A null in a list or map becomes a zero value, and bytes may be a list of numbers.
    """
    dropped = []
    zero = {} if go_type.element.form == "struct" else _ZEROS.get(go_type.element.form)
    if type(value) is list and go_type.form == "list":
        value[:] = [copy(zero) if item is None else item for item in value]
        for index, item in enumerate(value):
            dropped += read_leniently(item, go_type.element, (*at, index))
    elif type(value) is dict and go_type.form in ("map", "struct"):
        for name, child in list(value.items()):
            field = go_type.fields.get(name)
            if child is None and field:
                del value[name]
                dropped.append((*at, name))
            elif child is None and go_type.form == "map":
                value[name] = copy(zero)
            elif isinstance(child, dict | list):
                below = field.type if field else go_type.element
                dropped += read_leniently(child, below, (*at, name))
                if below.form == "bytes" and isinstance(child, list):
                    value[name] = _from_numbers(child)
    return dropped


def _from_numbers(items: list[JsonValue]) -> JsonValue:
    numbers = [each for each in items if type(each) is int and 0 <= each <= 255]
    return base64.b64encode(bytes(numbers)).decode() if len(numbers) == len(items) else items


@lru_cache(4096)
def implicit_key(item: Node, name: str) -> JsonValue:
    """The default that the server's own schema has for a list's key. Most documents lack it."""
    field = GoType(item).fields[name]
    if field.tags.default is not None or field.tags.is_pointer or field.tags.omits_empty:
        return field.tags.default
    return _ZEROS.get(field.type.form)


def held_field(value: JsonValue, field: GoField) -> JsonValue:
    """A field's value as `held` gives it, or None where the field is absent."""
    go_type, tags = field
    if type(value) is dict and go_type.form == "struct":
        return _held_struct(value, go_type)
    if value is None and (tags.is_pointer or go_type.form != "struct"):
        return None
    value = held(value, go_type)
    if tags.is_resource_list and type(value) is dict:
        return {name: _in_thousandths(str(each)) for name, each in value.items()}
    return None if not tags.is_pointer and value == _ZEROS.get(go_type.form) else value


def _held_struct(value: JsonObject, go_type: GoType) -> JsonObject:
    fields, texts = go_type.fields, go_type.text_fields
    struct: JsonObject = {}
    for name, child in value.items():
        if not (type(child) is str and child and name in texts) and name in fields:
            child = held_field(child, fields[name])
        if child is not None:
            struct[name] = child
    for name, inline in go_type.inline_structs.items():
        if name not in struct:
            struct[name] = _held_struct({}, inline)
    return struct


def written(value: JsonValue, go_type: GoType, is_stored: bool = True) -> JsonValue:
    """A held value as Go writes it. Storage does not tell an empty list or map from none."""
    form = go_type.form
    if go_type.holds_texts and isinstance(value, (list, dict)):
        return value.copy()
    if type(value) is list and form == "list":
        return [written(item, go_type.element, is_stored) for item in value]
    if type(value) is not dict or form not in ("map", "struct"):
        return value
    if form == "map":
        return {key: written(each, go_type.element, is_stored) for key, each in value.items()}
    fields, struct = go_type.fields, value.copy()
    for name, child in value.items():
        if (type(child) is dict or type(child) is list) and name in fields:
            below, tags = fields[name]
            if not child and below.form in ("list", "map") and (is_stored or tags.omits_empty):
                del struct[name]
            else:
                struct[name] = written(child, below, is_stored)
    for name, zero in _never_omitted(go_type):
        struct.setdefault(name, zero)
    return struct


def use_older_tags(root: JsonObject, go_type: GoType, release: Release) -> None:
    """Changes what `written` gave to what an older release writes, whose types had other tags."""
    pending = [(root, go_type)] if release.minor <= _NEWEST_WITH_OTHER_TAGS else []
    for struct, own in pending:
        for name, last in _WAS_NEVER_OMITTED.get(own.name, {}).items():
            # The server sets the object's own creationTimestamp.
            if release.minor <= last and struct is not root.get("metadata"):
                struct.setdefault(name, None)
        for name, last in _WAS_OMITTED.get(own.name, {}).items():
            if release.minor <= last and not struct.get(name):
                struct.pop(name, None)
        for name in struct.keys() & own.fields.keys():
            child, below = struct[name], own.fields[name].type
            if type(child) is dict and below.form == "struct":
                pending.append((child, below))
            elif below.element.form == "struct":
                pending += ((item, below.element) for item in mappings(child))


@lru_cache(4096)
def _never_omitted(go_type: GoType) -> list[tuple[str, JsonValue]]:
    return [
        (name, None if tags.is_pointer else _ZEROS.get(each.form))
        for name, (each, tags) in go_type.fields.items()
        if not tags.omits_empty or (each.form in _NEVER_EMPTY and not tags.is_pointer)
    ]


_is_quantity = remembered(is_quantity)
_canonical = remembered(canonical_quantity)


@remembered
def amount_of(quantity: str) -> Fraction:
    """The number that a quantity stands for. 0 for text that cannot be worked out."""
    try:
        digits, power, *_ = parse_quantity(quantity.strip())
    except (ValueError, OverflowError):
        return Fraction(0)
    return digits * Fraction(10) ** power


@remembered
def _in_thousandths(quantity: str) -> str:
    amount = amount_of(quantity) * 1000
    if amount.denominator == 1:
        return quantity
    # Away from zero.
    rounded = int(amount) + (1 if amount > 0 else -1)
    is_exponent = parse_quantity(quantity).suffix[:1] in ("e", "E")
    return canonical_quantity(f"{rounded}{'e-3' if is_exponent else 'm'}")


def _canonical_bytes(text: str) -> str:
    try:
        return base64.b64encode(base64.b64decode(text)).decode()
    except ValueError:
        return text
