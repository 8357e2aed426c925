"""A structural schema while it is being worked out, and its form in the declaration model."""

from __future__ import annotations

import ast
import re
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, TypeGuard, TypeVar

from schemas.extensions import PRESERVE
from schemas.generators import declarations as decl
from schemas.generators.builder.known_types import INT_OR_STRING_SCHEMA, PLACEHOLDER
from schemas.generators.declarations import FieldDecl, Named, TypeExpr
from schemas.json_types import JsonObject, JsonValue, sequence

T = TypeVar("T")
_STRING_KEY = decl.Basic("string")
_BASICS = {"string": "string", "integer": "int", "number": "float64", "boolean": "bool"}


@dataclass(frozen=True, slots=True)
class Property:
    """A field of an object. `declaration` lacks only its type and its `omitempty`."""

    declaration: FieldDecl
    schema: TypeSchema
    required: bool

    @property
    def key(self) -> str:
        return self.declaration.json_name or ""

    def completed(self) -> FieldDecl:
        options = () if self.required else ("omitempty",)
        return self.declaration._replace(type=type_expression(self.schema), json_options=options)


class StringForm(NamedTuple):
    """How a library checks and writes a value that is a string in JSON."""

    # For bytes: "base64", "hex" or "utf8".
    encoding: str = ""
    # "upper" or "lower", where it changes the case.
    case: str = ""
    # pydantic matches a pattern with Rust's regex, and the others with Python's re.
    uses_rust: bool = False


_PLAIN_TEXT = StringForm()


@dataclass(frozen=True, eq=False)
class TypeSchema:
    """The schema of a Python type, with what the reader still needs to know about the type."""

    keywords: JsonObject = field(default_factory=dict)
    # The items of an array, or the values of a map.
    element: TypeSchema | None = None
    properties: tuple[Property, ...] | None = None
    # The declared type that this is a use of, and that type's own schema.
    declared: tuple[Named, TypeSchema] | None = None
    allows_none: bool = False
    # The keywords that the builder will add for markers.
    marked: JsonObject = field(default_factory=dict)
    # A serialiser of the user's writes the value, so a default in the source is not what is stored.
    is_converted: bool = False
    # The class whose fields the properties are.
    model: ast.ClassDef | None = None
    text: StringForm = _PLAIN_TEXT
    # The members of a union that has several.
    choices: tuple[TypeSchema, ...] = ()
    # What a library that makes CRDs writes for the type, where the server refuses that.
    refused: str = ""
    # The arguments of cloudcoil's `PrinterColumn`.
    column: JsonObject | None = None

    @property
    def type(self) -> str:
        return str(self.keywords.get("type", ""))

    @property
    def enum(self) -> list[JsonValue]:
        return sequence(self.keywords.get("enum"))

    @cached_property
    def json_schema(self) -> JsonObject:
        """The schema as the CRD will have it, for validating a default."""
        whole = self.keywords | self.marked
        if self.element:
            key = "items" if self.type == "array" else "additionalProperties"
            whole[key] = self.element.json_schema
        if self.properties:
            whole["properties"] = {each.key: each.schema.json_schema for each in self.properties}
            whole["required"] = [each.key for each in self.properties if each.required]
        return whole

    def with_keywords(self, keywords: JsonObject) -> TypeSchema:
        return replace(self, keywords=self.keywords | keywords)

    def described(self, text: str) -> TypeSchema:
        notice = str(self.keywords.get("description")).partition("\n")[0]
        kept = f"{notice}\n" if notice.startswith(PLACEHOLDER) else ""
        return self.with_keywords({"description": kept + text})

    def without(self, *names: str) -> TypeSchema:
        kept = {name: value for name, value in self.keywords.items() if name not in names}
        is_inherited = self.declared and any(name in self.declared[1].keywords for name in names)
        return replace(self, keywords=kept, declared=None if is_inherited else self.declared)


ANY = TypeSchema({PRESERVE: True})
ANY_OBJECT = TypeSchema({"type": "object", PRESERVE: True})
ONLY_NONE = TypeSchema({PRESERVE: True}, allows_none=True)
STRING = TypeSchema({"type": "string"})
INTEGER_OR_STRING = TypeSchema(INT_OR_STRING_SCHEMA)


def only_prose(keywords: dict[str, T]) -> dict[str, T]:
    return {key: value for key, value in keywords.items() if key in ("description", "title")}


def placeholder(spelling: str) -> TypeSchema:
    return ANY.with_keywords({"description": f"{PLACEHOLDER} {spelling}."})


def array_of(item: TypeSchema) -> TypeSchema:
    return TypeSchema({"type": "array"}, _as_element(item))


def map_of(value: TypeSchema, keeps_values: bool = False) -> TypeSchema:
    if value.keywords == ANY.keywords and not (value.declared or keeps_values):
        return ANY_OBJECT
    return TypeSchema({"type": "object"}, _as_element(value))


def _as_element(schema: TypeSchema) -> TypeSchema:
    # Leaving Nones out applies to a model's fields. In a list or a map they are written.
    if not schema.allows_none:
        return schema
    # The server refuses a null that an enum applies to, even where the enum lists it.
    return schema.without("enum").with_keywords({"nullable": True, **in_place_of_enum(schema.enum)})


def in_place_of_enum(values: list[JsonValue]) -> JsonObject:
    """A pattern for the strings and bounds for the numbers, which each leave other types alone."""
    keywords: JsonObject = {}
    if words := [value for value in values if isinstance(value, str)]:
        escaped = (re.sub(r"[\\.+*?()|\[\]{}^$]", r"\\\g<0>", word) for word in words)
        keywords["pattern"] = f"^({'|'.join(escaped)})$"
    if numbers := [value for value in values if is_number(value)]:
        keywords |= {"minimum": min(numbers), "maximum": max(numbers)}
    return keywords


def is_number(value: JsonValue) -> TypeGuard[float]:
    return type(value) in (int, float)


def type_expression(schema: TypeSchema) -> TypeExpr:
    base: TypeExpr | None = None
    implied: JsonObject = {"type": schema.type}
    if schema.declared:
        base, implied = schema.declared[0], schema.declared[1].keywords
    elif schema.properties is not None:
        base = decl.Struct(tuple(member.completed() for member in schema.properties))
    elif schema.element:
        item = type_expression(schema.element)
        base = decl.ListOf(item) if schema.type == "array" else decl.MapOf(_STRING_KEY, item)
    elif schema.type in _BASICS:
        base = decl.Basic(_BASICS[schema.type])
    else:
        implied = {}
    rest = {key: value for key, value in schema.keywords.items() if implied.get(key, ...) != value}
    return base if base and not rest else decl.Constrained(rest, base)
