"""Reads a CRD as the server's decoder does, into a copy in which every value has its right type.

Nulls, unknown fields, and zero values that the server cannot tell from none are left out, so the
later stages need only ask whether a key is there.
"""

import re
from typing import NamedTuple, TypeAlias

from schemas.apiserver.crd import codes
from schemas.apiserver.crd.field_types import BOOLEAN, SCHEMA, V1, FieldType
from schemas.apiserver.crd.messages import suggestion
from schemas.apiserver.object_meta import read_time
from schemas.apiserver.release import MODELLED_RELEASE, Feature, Release
from schemas.caching.patterns import lazy_pattern
from schemas.documents import Pointer
from schemas.json_types import JsonObject, JsonValue, mapping
from schemas.problems import Problem, object_path

_BASE64 = lazy_pattern(r"(?:X{4})*(?:XX==|XXX=)?".replace("X", "[A-Za-z0-9+/]"))
_WANTED = {
    "string": "a string",
    "boolean": "true or false",
    "int32": "a whole number of 32 bits",
    "int64": "a whole number of 64 bits",
    "number": "a number",
    "time": "a time such as 2024-01-02T03:04:05Z",
    "bytes": "a string in base64",
    "list": "a list",
    "map": "a mapping",
    "struct": "a mapping",
}
_MENDS = {
    "type": " A field has one type: use `nullable: true` or `x-kubernetes-int-or-string: true`.",
    "required": " Name the field in the `required` list of the object that holds it.",
    "exclusiveMinimum": " Put the bound in `minimum`.",
    "exclusiveMaximum": " Put the bound in `maximum`.",
}
_PER_VERSION = "In v1 it belongs to each entry of spec.versions."
_INSTEAD = {
    "version": "In v1, list it under spec.versions.",
    "validation": "In v1 it is `schema`, in each entry of spec.versions.",
    "subresources": _PER_VERSION,
    "additionalPrinterColumns": _PER_VERSION,
    "webhookClientConfig": "In v1 it is spec.conversion.webhook.clientConfig.",
    "conversionReviewVersions": "In v1 it belongs to spec.conversion.webhook.",
    "const": "Use an `enum` of one value.",
    "x-kubernetes-patch-strategy": "To merge a list, use `x-kubernetes-list-type: map` or `set`.",
    "x-kubernetes-patch-merge-key": "Name the keys in `x-kubernetes-list-map-keys`.",
}
_ZERO: JsonObject = {"string": "", "any": None}

# A place links to its parent's, so that no pointer is built unless something is wrong.
_Trail: TypeAlias = "tuple[_Trail, str | int] | None"


class Decoded(NamedTuple):
    """A CRD as the server reads it, with its unknown fields and wrong types as problems."""

    crd: JsonObject
    problems: list[Problem]
    # Without empty lists and maps too, which the server overlooks when it compares versions.
    comparable: JsonObject


def decode_crd(
    crd: JsonValue, wanted: FieldType = V1, release: Release = MODELLED_RELEASE
) -> Decoded:
    """Decodes a CRD as v1, or as the version whose fields are given."""
    decoder = _Decoder(wanted, release, keeps_empty=True)
    value = mapping(decoder.value(crd, wanted, None))
    if not decoder.met_empty:
        return Decoded(value, decoder.problems, value)
    comparable = _Decoder(wanted, release, keeps_empty=False).value(crd, wanted, None)
    return Decoded(value, decoder.problems, mapping(comparable))


class _Decoder:
    def __init__(self, root: FieldType, release: Release, keeps_empty: bool) -> None:
        self.root, self.release, self.keeps_empty = root, release, keeps_empty
        self.problems: list[Problem] = []
        self.met_empty = False

    def value(self, value: JsonValue, wanted: FieldType, trail: _Trail) -> JsonValue:
        if value is None:
            return {} if wanted.name == "struct" else _ZERO.get(wanted.name)
        if wanted.name == "struct" and isinstance(value, dict):
            return self._struct(value, wanted, trail)
        if other := wanted.alternative:
            if other is not BOOLEAN:
                # Where a list may stand, the server takes any scalar for an empty one.
                return self.value(value if isinstance(value, list) else [], other, trail)
            if isinstance(value, bool):
                return value
        elif element := wanted.element:
            if wanted.name == "list" and isinstance(value, list):
                return [self.value(item, element, (trail, i)) for i, item in enumerate(value)]
            if wanted.name == "map" and isinstance(value, dict):
                return {key: self.value(item, element, (trail, key)) for key, item in value.items()}
        elif _fits(value, wanted.name):
            # kubectl sends 1.0 as 1.
            return int(value) if isinstance(value, float) and _fits(value, "int64") else value
        self._wrong_type(value, wanted, _pointer(trail))
        return None

    def _struct(self, value: JsonObject, wanted: FieldType, trail: _Trail) -> JsonObject:
        decoded: JsonObject = {}
        for key, item in value.items():
            field = wanted.fields.get(key)
            if field is None:
                self._unknown(key, item, wanted, _pointer((trail, key)))
            elif item and field.name == "string" and type(item) is str:
                decoded[key] = item
            elif item is not None:
                item = self.value(item, field, (trail, key))
                is_empty = not item and field.element is not None
                self.met_empty |= is_empty
                if item or field.keeps_zero or (is_empty and self.keeps_empty):
                    decoded[key] = item
        return decoded

    def _wrong_type(self, value: JsonValue, wanted: FieldType, pointer: Pointer) -> None:
        expected = "a schema" if wanted.fields is SCHEMA.fields else _WANTED[wanted.name]
        expected += ", true or false" if wanted.alternative else ""
        name = object_path(
            pointer[-2:] if pointer and isinstance(pointer[-1], int) else pointer[-1:]
        )
        message = f"`{name}` must be {expected}, not {_described(value)}."
        if wanted.name == "string" and not isinstance(value, dict | list):
            message += " Put it in quotes."
        elif name == "type" and isinstance(value, dict):
            message += " If it is a field named type, indent it under `properties`."
        elif wanted is SCHEMA.fields.get(name):
            message += _MENDS.get(name, "")
        # The server's message names fields only, and at first none below one with an alternative.
        fields = []
        for name, field in self._fields_along(pointer):
            fields.append(name)
            if field.alternative and not self.release.has(Feature.FULL_DECODING_PATHS):
                break
        self.problems.append(Problem(codes.WRONG_TYPE, message, pointer, ".".join(fields)))

    def _unknown(self, key: str, value: JsonValue, holder: FieldType, pointer: Pointer) -> None:
        is_silent = any(wanted.alternative for _, wanted in self._fields_along(pointer[:-1]))
        message = (
            f"The server drops `{key}` here without a word."
            if is_silent
            else f"`{key}` is unknown here, so `kubectl apply` refuses the CRD."
        )
        if key in _INSTEAD:
            message += f" {_INSTEAD[key]}"
        elif holder.fields is SCHEMA.fields and isinstance(value, dict) and "type" in value:
            message += " If it is a field, indent it under `properties`."
        else:
            message += " " + suggestion(key, holder.fields, "Remove it.")
        code = codes.PATCH_MARKER if key.startswith("x-kubernetes-patch-") else codes.UNKNOWN_FIELD
        self.problems.append(
            Problem(code, message, pointer, None if is_silent else object_path(pointer))
        )

    def _fields_along(self, pointer: Pointer) -> list[tuple[str, FieldType]]:
        """The steps of a pointer that name fields, and not the keys or indexes between them."""
        fields, wanted = [], self.root
        for step in pointer:
            if wanted.alternative and isinstance(step, int):
                wanted = wanted.alternative
            if wanted.element:
                wanted = wanted.element
            else:
                wanted = wanted.fields[str(step)]
                fields.append((str(step), wanted))
        return fields


def _pointer(trail: _Trail) -> Pointer:
    steps: list[str | int] = []
    while trail:
        trail, step = trail
        steps.append(step)
    return tuple(reversed(steps))


def _fits(value: JsonValue, type_name: str) -> bool:
    if type_name == "any":
        return True
    if isinstance(value, bool):
        return type_name == "boolean"
    if isinstance(value, int | float):
        bound = {"int32": 2**31, "int64": 2**63}.get(type_name, 0)
        return type_name == "number" or (-bound <= value < bound and value == int(value))
    if isinstance(value, list):
        # Go also reads bytes from a list of numbers.
        return type_name == "bytes" and all(type(each) is int and 0 <= each < 256 for each in value)
    if not isinstance(value, str):
        return False
    if type_name == "bytes":
        return _BASE64.fullmatch(re.sub("[\r\n]", "", value)) is not None
    return type_name == "string" or (type_name == "time" and read_time(value) is not None)


def _described(value: JsonValue) -> str:
    if isinstance(value, dict | list):
        return "a mapping" if isinstance(value, dict) else "a list"
    if isinstance(value, str):
        return f'the string "{value[:40]}"'
    return f"the boolean {value}".lower() if isinstance(value, bool) else f"the number {value}"
