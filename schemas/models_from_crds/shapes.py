"""Schemas as shapes, in which equal subtrees are one object."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

from schemas.extensions import EMBEDDED, INT_OR_STRING, PRESERVE
from schemas.generators.builder.assumed_roots import STANDARD_FIELDS
from schemas.generators.builder.flatten import MAX_DEPTH
from schemas.json_types import JsonObject, mapping, names, sequence, text

Form = Literal[
    "struct",
    "list",
    "map",
    "enum",
    "string",
    "integer",
    "number",
    "boolean",
    "int-or-string",
    # The metadata of an embedded resource, which the server keeps whatever the schema says.
    "metadata",
    "free-object",
    "any",
]
SCALARS: dict[str, Form] = {each: each for each in ("string", "integer", "number", "boolean")}
# These belong to a field, so that fields which differ only in them share a type.
_OF_USE = frozenset(("default", "nullable", "example", "title", "externalDocs"))
_STRUCTURE = {
    "struct": ("properties", "required"),
    "list": ("items",),
    "map": ("additionalProperties",),
}


class TooDeep(Exception):
    """The schema nests more deeply than a preview follows."""


@dataclass(eq=False, slots=True)
class Shape:
    """What a type says of a schema."""

    form: Form
    # Less those of a `Use`, and those that `fields` and `element` stand for.
    keywords: JsonObject
    # The first schema that had this shape.
    written: JsonObject
    fields: dict[str, Use] = field(default_factory=dict)
    required: tuple[str, ...] = ()
    element: Use | None = None
    # Among `fields`, those that the server keeps though the schema does not declare them.
    undeclared: tuple[str, ...] = ()

    @property
    def is_open(self) -> bool:
        """Whether it is a struct whose objects may have other fields too."""
        keeps = self.keywords.get(PRESERVE) or self.keywords.get("additionalProperties")
        return self.form == "struct" and bool(keeps)

    @property
    def element_keyword(self) -> str:
        return _STRUCTURE[self.form][0]


@dataclass(frozen=True, eq=False, slots=True)
class Use:
    """A shape as a field, a list's items or a map's values."""

    shape: Shape
    description: str
    keywords: JsonObject


class Shapes:
    """Makes each shape and each use once, so that identity is equality."""

    def __init__(self) -> None:
        self._shapes: dict[object, Shape] = {}
        self._uses: dict[object, Use] = {}

    def root(self, schema: JsonObject) -> Use:
        """A kind's schema, less its standard fields. Raises `TooDeep`."""
        declared = mapping(schema.get("properties"))
        fields = {
            name: self._use(mapping(each), 1)
            for name, each in declared.items()
            if name not in STANDARD_FIELDS
        }
        kept = ("spec", "status") if schema.get(PRESERVE) else ()
        undeclared = tuple(name for name in kept if name not in fields)
        fields |= {name: self._use({PRESERVE: True}, 1) for name in undeclared}
        left_out = ("description", *_STRUCTURE["struct"])
        keywords = {key: value for key, value in schema.items() if key not in left_out}
        required = tuple(names(schema.get("required")))
        shape = Shape("struct", keywords, schema, fields, required, undeclared=undeclared)
        return Use(shape, text(schema.get("description")), {})

    def _use(self, schema: JsonObject, depth: int, form: Form | None = None) -> Use:
        if depth >= MAX_DEPTH:
            raise TooDeep
        form = form or _form(schema)
        structure = _STRUCTURE.get(form, ())
        of_use: JsonObject = {}
        keywords: JsonObject = {}
        for key, value in schema.items():
            if key in _OF_USE:
                of_use[key] = value
            elif key != "description" and (key not in structure or not value):
                keywords[key] = value
        shape = Shape(form, keywords, schema)
        # As text, 1 differs from true.
        identity: tuple[object, ...] = form, repr(sorted(keywords.items()))
        if form == "struct":
            self._add_fields(shape, depth + 1)
            identity += frozenset(shape.fields.items()), shape.required, shape.undeclared
        elif structure:
            shape.element = self._use(mapping(schema[structure[0]]), depth + 1)
            identity += (shape.element,)
        shape = self._shapes.setdefault(identity, shape)
        description = text(schema.get("description"))
        identity = shape, description, repr(sorted(of_use.items())) if of_use else ""
        return self._uses.get(identity) or self._uses.setdefault(
            identity, Use(shape, description, of_use)
        )

    def _add_fields(self, shape: Shape, depth: int) -> None:
        declared = mapping(shape.written.get("properties"))
        is_embedded = shape.keywords.get(EMBEDDED)
        if is_embedded:
            shape.undeclared = tuple(name for name in STANDARD_FIELDS if name not in declared)
        implied = {x: {"type": "object" if x == "metadata" else "string"} for x in shape.undeclared}
        for name, schema in (implied | declared).items():
            is_metadata = is_embedded and name == "metadata"
            shape.fields[name] = self._use(
                mapping(schema), depth, "metadata" if is_metadata else None
            )
        shape.required = tuple(names(shape.written.get("required")))


def _form(schema: JsonObject) -> Form:
    declared = text(schema.get("type"))
    if schema.get(INT_OR_STRING):
        return "int-or-string"
    if declared == "string" and any(isinstance(x, str) for x in sequence(schema.get("enum"))):
        return "enum"
    if declared in SCALARS:
        return SCALARS[declared]
    if declared == "array":
        return "list" if mapping(schema.get("items")) else "any"
    if schema.get("properties") and (declared or not schema.get(PRESERVE)):
        return "struct"
    if declared != "object":
        return "any"
    if mapping(values := schema.get("additionalProperties")):
        return "map"
    return "free-object" if schema.get(PRESERVE) or values in (True, {}) else "struct"
