"""The panel that tells of one field."""

from schemas.json_types import JsonObject, mapping, mappings, text
from schemas.markers import describe


def field_context(explained: JsonObject) -> dict[str, object]:
    """The context of kind/field.html, from a field's explanation."""
    return {
        "field": explained,
        "parts": list(map(_part, (explained, *mappings(explained["elements"])))),
    }


def _part(described: JsonObject) -> dict[str, object]:
    """The field itself, or its items or values, with each marker's meaning beside it."""
    written = mapping(described["markers"])
    markers = [(describe(name), value, "") for name, value in written.items()]
    for name, each in mapping(described["implied"]).items():
        markers.append((describe(name), mapping(each)["value"], text(mapping(each)["from"])))
    return {
        **described,
        "marker_rows": markers,
        "cel_rules": mappings(written.get("validations")),
        "has_default": described["default"] is not None
        and "default" not in mapping(described["constraints"]),
        # In a template, `constraints.items` would be ambiguous.
        "constraint_rows": list(mapping(described["constraints"]).items()),
    }
