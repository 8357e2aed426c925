"""The type of a CRD's schema that we have built, or decoded and found to be well typed.

Upstream: k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1 (JSONSchemaProps)
"""

from typing import TypedDict

from schemas.json_types import JsonObject, JsonValue

JsonSchema = TypedDict(
    "JsonSchema",
    {
        "$ref": str,
        "type": str,
        "format": str,
        "title": str,
        "description": str,
        "default": JsonValue,
        "example": JsonValue,
        "nullable": bool,
        "enum": list[JsonValue],
        "pattern": str,
        "minimum": float,
        "maximum": float,
        "exclusiveMinimum": bool,
        "exclusiveMaximum": bool,
        "multipleOf": float,
        "minLength": int,
        "maxLength": int,
        "minItems": int,
        "maxItems": int,
        "uniqueItems": bool,
        "minProperties": int,
        "maxProperties": int,
        "required": list[str],
        "properties": dict[str, "JsonSchema"],
        "additionalProperties": "JsonSchema | bool",
        "items": "JsonSchema",
        "allOf": list["JsonSchema"],
        "anyOf": list["JsonSchema"],
        "oneOf": list["JsonSchema"],
        "not": "JsonSchema",
        "x-kubernetes-preserve-unknown-fields": bool,
        "x-kubernetes-embedded-resource": bool,
        "x-kubernetes-int-or-string": bool,
        "x-kubernetes-list-type": str,
        "x-kubernetes-list-map-keys": list[str],
        "x-kubernetes-map-type": str,
        "x-kubernetes-validations": list[JsonObject],
    },
    total=False,
)
