"""Whether the CEL rules of an OpenAPI document or a JSON Schema can run as the CRD's would."""

from schemas.extensions import INT_OR_STRING, RULES
from schemas.json_types import JsonObject, JsonValue, mapping
from schemas.model import Kind


def has_runnable_rules(kind: Kind) -> bool:
    """They can where the schema still has a CRD's form. OpenAPI v2 has lost types and defaults."""
    if kind.pointer[:1] == ("definitions",):
        return False
    has_rules, pending = False, [(kind.node.written, True)]
    for node, is_typed in pending:
        # The server publishes a reference for metadata, which rules know without it.
        fields = {k: v for k, v in mapping(node.get("properties")).items() if not _is_meta(k, v)}
        is_typed &= isinstance(node.get("type"), str) or bool(node.get(INT_OR_STRING))
        if "$ref" in node or (node.get(RULES) and not (is_typed and _has_typed_elements(node))):
            return False
        has_rules |= bool(node.get(RULES))
        inner = [*fields.values(), node.get("items"), node.get("additionalProperties")]
        pending += ((each, is_typed) for each in inner if isinstance(each, dict))
        others = (value for key, value in node.items() if key != "properties")
        pending += (
            (each, False)
            for value in others
            if not any(value is known for known in inner[-2:])
            for each in _mappings_in(value)
        )
    return has_rules


def _is_meta(name: str, schema: JsonValue) -> bool:
    return name == "metadata" and not mapping(schema).keys() & {"properties", RULES}


def _has_typed_elements(node: JsonObject) -> bool:
    from schemas.cel import has_type

    return has_type(node)


def _mappings_in(value: JsonValue) -> list[JsonObject]:
    values = value if isinstance(value, list) else [value]
    return [each for each in values if isinstance(each, dict)]
