"""The schema keywords and markers that advice speaks of."""

from schemas.extensions import INT_OR_STRING, PRESERVE
from schemas.generators.markers import Marker
from schemas.generators.markers.table import VALIDATION
from schemas.json_types import JsonObject, mapping, text

SCHEMALESS = f"+{VALIDATION}Schemaless"
KEEP_UNKNOWN = "+kubebuilder:pruning:PreserveUnknownFields"
TYPE_OBJECT = f"+{VALIDATION}Type=object"
EMBED = f"+{VALIDATION}XEmbeddedResource"


def item_type(schema: JsonObject) -> str:
    return text(mapping(schema.get("items")).get("type"))


def is_scalar(schema: JsonObject) -> bool:
    return schema.get("type") in ("string", "integer", "number", "boolean") or (
        INT_OR_STRING in schema
    )


def is_untyped(schema: JsonObject) -> bool:
    return not schema.keys() & {"type", PRESERVE, INT_OR_STRING}


def keeps_nothing(schema: JsonObject) -> bool:
    return schema.get("type") == "object" and not (
        schema.keys() & {"properties", "additionalProperties", PRESERVE}
    )


def on_items(marker: str) -> str:
    """The form of a validation marker that applies to a list's items."""
    return marker.replace(VALIDATION, f"{VALIDATION}items:", 1)


def needs_a_type(marker: Marker) -> bool:
    """Whether controller-gen refuses the marker on a Schemaless field."""
    return bool(marker.definition.needs) or ":items:" in marker.definition.name
