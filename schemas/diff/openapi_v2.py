"""Fills in what a server's OpenAPI v2 document omits from a custom resource's schema.

Upstream: k8s.io/apiextensions-apiserver/pkg/controller/openapi/v2
"""

from schemas.diff.side_schema import SideSchema
from schemas.extensions import PRESERVE
from schemas.json_types import JsonObject, JsonValue, mapping, sequence
from schemas.model import Kind
from schemas.structural.references import JUNCTORS

_NEVER_PUBLISHED = ("default", *JUNCTORS)
_STRUCTURE = ("type", "properties", "items", "nullable")


def omits_keywords(kind: Kind, other: Kind) -> bool:
    """Whether `kind` is a custom resource from OpenAPI v2, and `other` from a fuller source."""
    is_v2 = [x.format == "openapi" and x.pointer[:1] == ("definitions",) for x in (kind, other)]
    is_fuller = other.format in ("crd", "openapi") and not is_v2[1]
    return is_v2[0] and is_fuller and not SideSchema.of(kind).dialect.is_builtin


def _completed(v2: JsonValue, full: JsonValue) -> JsonValue:
    """The v2 schema, with what the server omits from it taken from the other side."""
    if not (isinstance(v2, dict) and isinstance(full, dict)) or "$ref" in v2:
        return v2
    whole = {name: full[name] for name in _NEVER_PUBLISHED if name in full} | v2
    if "properties" in v2:
        fields = mapping(full.get("properties"))
        whole["properties"] = {
            name: _completed(written, fields.get(name))
            for name, written in mapping(v2["properties"]).items()
        }
    for name in v2.keys() & {"items", "additionalProperties"}:
        whole[name] = _completed(v2[name], full.get(name))
    is_blank = v2.keys().isdisjoint(_STRUCTURE)
    if is_blank and (full.get("nullable") is True or (full.get(PRESERVE) and v2.get(PRESERVE))):
        whole |= {name: full[name] for name in _STRUCTURE if name in full}
    # A nullable field is not published as required.
    values = whole.get("additionalProperties")
    omitted = [
        name
        for name in sequence(full.get("required"))
        if mapping(mapping(whole.get("properties")).get(str(name), values)).get("nullable")
    ]
    return whole | {"required": [*sequence(v2.get("required")), *omitted]} if omitted else whole


def completed_root(v2: JsonObject, full: SideSchema) -> JsonValue:
    """Completes a kind's v2 schema. One that keeps unknown fields is published with no fields."""
    is_emptied = full.keeps_unknown and "properties" not in v2
    return full.written if is_emptied else _completed(v2, full.written)
