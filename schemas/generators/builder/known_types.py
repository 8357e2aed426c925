"""The types whose schemas controller-gen does not take from their declarations.

Upstream: sigs.k8s.io/controller-tools/pkg/crd/known_types.go
"""

from schemas.extensions import INT_OR_STRING, PRESERVE
from schemas.generators.declarations import Named
from schemas.json_types import JsonObject

META = "k8s.io/apimachinery/pkg/apis/meta/v1"
TYPE_META = Named(META, "TypeMeta")
OBJECT_META = Named(META, "ObjectMeta")

MACHINERY = "k8s.io/apimachinery/pkg"
EXTENSIONS = "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
QUANTITY = Named(f"{MACHINERY}/api/resource", "Quantity")
# How the description of a field starts whose type has no schema.
PLACEHOLDER = "PLACEHOLDER: no schema could be made for"
_TEXT: JsonObject = {"type": "string"}
_TIME: JsonObject = {"type": "string", "format": "date-time"}
INT_OR_STRING_SCHEMA: JsonObject = {"anyOf": [{"type": "integer"}, _TEXT], INT_OR_STRING: True}
_SIGNED_DECIMAL = r"(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))"
_QUANTITY = f"^{_SIGNED_DECIMAL}(([KMGTPE]i)|[numkMGTPE]|([eE]{_SIGNED_DECIMAL}))?$"

KNOWN_TYPES: dict[Named, JsonObject] = {
    OBJECT_META: {"type": "object"},
    Named(META, "Time"): _TIME,
    Named(META, "MicroTime"): _TIME,
    Named(META, "Duration"): _TEXT,
    Named(META, "Fields"): {"type": "object", "additionalProperties": True},
    Named(f"{META}/unstructured", "Unstructured"): {"type": "object"},
    QUANTITY: INT_OR_STRING_SCHEMA | {"pattern": _QUANTITY},
    Named(f"{MACHINERY}/util/intstr", "IntOrString"): INT_OR_STRING_SCHEMA,
    Named(f"{MACHINERY}/runtime", "RawExtension"): {"type": "object", PRESERVE: True},
    Named(f"{EXTENSIONS}/v1", "JSON"): {PRESERVE: True},
    Named(f"{EXTENSIONS}/v1beta1", "JSON"): {PRESERVE: True},
}
# Known too, before 0.16.1.
PROTOCOL = Named("k8s.io/api/core/v1", "Protocol")
PROTOCOL_SCHEMA: JsonObject = {"type": "string", "default": "TCP"}
EMBEDDED_METADATA: JsonObject = {
    "type": "object",
    "properties": {
        "name": _TEXT,
        "namespace": _TEXT,
        "labels": {"type": "object", "additionalProperties": _TEXT},
        "annotations": {"type": "object", "additionalProperties": _TEXT},
        "finalizers": {"type": "array", "items": _TEXT},
    },
}
