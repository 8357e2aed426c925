"""The schema keywords and markers that advice speaks of."""

from typing import Any

from schemas.extensions import INT_OR_STRING, PRESERVE
from schemas.generators.markers.table import VALIDATION

Schema = dict[str, Any]


SCHEMALESS = f"+{VALIDATION}Schemaless"
KEEP_UNKNOWN = "+kubebuilder:pruning:PreserveUnknownFields"
TYPE_OBJECT = f"+{VALIDATION}Type=object"
EMBED = f"+{VALIDATION}XEmbeddedResource"


def item_type(schema: Schema) -> str | None:
    """A patch can make `items` a list of schemas."""
    items = schema.get("items")
    return items.get("type") if isinstance(items, dict) else None


def is_scalar(schema: Schema) -> bool:
    return schema.get("type") in ("string", "integer", "number", "boolean") or (
        INT_OR_STRING in schema
    )


def is_untyped(schema: Schema) -> bool:
    return not schema.keys() & {"type", PRESERVE, INT_OR_STRING}


def keeps_nothing(schema: Schema) -> bool:
    return schema.get("type") == "object" and not (
        schema.keys() & {"properties", "additionalProperties", PRESERVE}
    )


def on_items(marker: str) -> str:
    return marker.replace(VALIDATION, f"{VALIDATION}items:", 1)
