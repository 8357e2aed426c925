"""Reads the parts of a schema that rules depend on, passing over what is malformed."""

from __future__ import annotations

from typing import Any

from schemas.extensions import RULES

Schema = dict[str, Any]

_STRING = {"type": "string"}
_RESOURCE_FIELDS = {
    "apiVersion": _STRING,
    "kind": _STRING,
    "metadata": {"type": "object", "properties": {"name": _STRING, "generateName": _STRING}},
}


def part(schema: Schema, keyword: str) -> Schema | None:
    found = schema.get(keyword)
    return found if isinstance(found, dict) else None


def properties(schema: Schema) -> dict[str, Schema]:
    found = part(schema, "properties") or {}
    return {name: each if isinstance(each, dict) else {} for name, each in found.items()}


def listed(schema: Schema, keyword: str) -> list[Any]:
    found = schema.get(keyword)
    return found if isinstance(found, list) else []


def rules_of(schema: Schema) -> list[Schema]:
    return [each if isinstance(each, dict) else {} for each in listed(schema, RULES)]


def text(rule: Schema, keyword: str) -> str:
    found = rule.get(keyword)
    return found if isinstance(found, str) else ""


def bound(schema: Schema, keyword: str) -> int | None:
    found: Any = schema.get(keyword)
    return max(int(found), 0) if type(found) in (int, float) and abs(found) < 2**64 else None


def as_resource(schema: Schema) -> Schema:
    """The schema with the four fields that rules can read on any resource.

    Unless it declares all four, the server replaces its own versions of them, bounds and all.
    """
    if _declares(schema, _RESOURCE_FIELDS):
        return schema
    return schema | {"properties": (part(schema, "properties") or {}) | _RESOURCE_FIELDS}


def _declares(schema: Schema, fields: dict[str, Any]) -> bool:
    own = part(schema, "properties") or {}
    return all(
        (found := part(own, name)) is not None
        and found.get("type") == wanted["type"]
        and _declares(found, wanted.get("properties", {}))
        for name, wanted in fields.items()
    )
