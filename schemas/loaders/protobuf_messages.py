"""The fields that we read of gnostic's OpenAPI messages, which no Python package ships.

A field is `name: (number, type)`. A star marks a repeated field, and names are the JSON keywords.
"""

from functools import cache

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory
from google.protobuf.message import Message

_Fields = dict[str, tuple[int, str]]


def _bounds(first: int) -> _Fields:
    """The run of validation keywords that both versions number in the same order."""
    run = (
        ("multipleOf", "double"),
        ("maximum", "double"),
        ("exclusiveMaximum", "bool"),
        ("minimum", "double"),
        ("exclusiveMinimum", "bool"),
        ("maxLength", "int64"),
        ("minLength", "int64"),
        ("pattern", "string"),
        ("maxItems", "int64"),
        ("minItems", "int64"),
        ("uniqueItems", "bool"),
        ("maxProperties", "int64"),
        ("minProperties", "int64"),
        ("required", "*string"),
        ("enum", "*Yaml"),
    )
    return {name: (first + index, kind) for index, (name, kind) in enumerate(run)}


def _entry(value: str) -> _Fields:
    return {"name": (1, "string"), "value": (2, value)}


def _operations(first: int) -> _Fields:
    methods = ("get", "put", "post", "delete", "options", "head", "patch")
    return {method: (first + index, "Operation") for index, method in enumerate(methods)}


_COMMON: dict[str, _Fields] = {
    "Yaml": {"yaml": (2, "string")},
    "Extension": _entry("Yaml"),
    "NamedPath": _entry("Path"),
    "Operation": {"entries": (13, "*Extension")},
    "Schemas": {"entries": (1, "*NamedSchema")},
}
_V2: dict[str, _Fields] = {
    "Document": {"swagger": (1, "string"), "paths": (8, "Paths"), "definitions": (9, "Schemas")},
    "Paths": {"entries": (2, "*NamedPath")},
    "Path": _operations(2),
    "NamedSchema": _entry("Schema"),
    "Types": {"only": (1, "*string")},
    "Items": {"only": (1, "*Schema")},
    "Additional": {"only": (1, "Schema"), "flag": (2, "bool")},
    "Schema": {
        "ref": (1, "string"),
        "format": (2, "string"),
        "title": (3, "string"),
        "description": (4, "string"),
        "default": (5, "Yaml"),
        **_bounds(6),
        "additionalProperties": (21, "Additional"),
        "type": (22, "Types"),
        "items": (23, "Items"),
        "allOf": (24, "*Schema"),
        "properties": (25, "Schemas"),
        "example": (30, "Yaml"),
        "entries": (31, "*Extension"),
    },
}
_V3: dict[str, _Fields] = {
    "Document": {"openapi": (1, "string"), "paths": (4, "Paths"), "components": (5, "Components")},
    "Components": {"schemas": (1, "Schemas")},
    "Paths": {"entries": (1, "*NamedPath")},
    "Path": _operations(4),
    "NamedSchema": _entry("Either"),
    "Either": {"only": (1, "Schema"), "reference": (2, "Reference")},
    "Reference": {"ref": (1, "string")},
    "Items": {"only": (1, "*Either")},
    "Additional": {"only": (1, "Either"), "flag": (2, "bool")},
    "Default": {"number": (1, "double"), "flag": (2, "bool"), "only": (3, "string")},
    "Schema": {
        "nullable": (1, "bool"),
        "example": (7, "Yaml"),
        "deprecated": (8, "bool"),
        "title": (9, "string"),
        **_bounds(10),
        "type": (25, "string"),
        "allOf": (26, "*Either"),
        "oneOf": (27, "*Either"),
        "anyOf": (28, "*Either"),
        "not": (29, "Schema"),
        "items": (30, "Items"),
        "properties": (31, "Schemas"),
        "additionalProperties": (32, "Additional"),
        "default": (33, "Default"),
        "description": (34, "string"),
        "format": (35, "string"),
        "entries": (36, "*Extension"),
    },
}

# Messages that stand for the one value that they hold.
WRAPPERS = frozenset(("Types", "Items", "Additional", "Either", "Default"))


@cache
def document_class(major: int) -> type[Message]:
    Field = descriptor_pb2.FieldDescriptorProto
    file = descriptor_pb2.FileDescriptorProto(name="openapi.proto", syntax="proto2")
    for message_name, fields in (_COMMON | (_V2 if major == 2 else _V3)).items():
        message = file.message_type.add(name=message_name)
        for name, (number, kind) in fields.items():
            label = Field.LABEL_REPEATED if kind.startswith("*") else Field.LABEL_OPTIONAL
            field = message.field.add(name=name, number=number, label=label)
            kind = kind.removeprefix("*")
            if kind.islower():
                field.type = Field.Type.Value(f"TYPE_{kind.upper()}")
            else:
                field.type, field.type_name = Field.TYPE_MESSAGE, f".{kind}"
    pool = descriptor_pool.DescriptorPool()
    pool.Add(file)
    return message_factory.GetMessageClass(pool.FindMessageTypeByName("Document"))
