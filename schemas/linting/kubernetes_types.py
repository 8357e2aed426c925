"""Recognises Kubernetes' own types in a CRD, which no longer names them, by their fields."""

from functools import cache

from schemas.apiserver.crd.written_schema import WrittenSchema
from schemas.builtin.go_types import table
from schemas.extensions import INT_OR_STRING, RULES
from schemas.json_types import mapping, mappings, text

_PACKAGES = (
    "k8s.io/apimachinery/pkg/apis/meta/v1",
    *(f"k8s.io/api/{group}/v1" for group in ("apps", "batch", "core", "networking", "policy")),
    "k8s.io/api/autoscaling/v2",
)
# Anyone's type may have the same two fields. A large type had fewer in older releases.
_FEWEST_FIELDS, _FIELDS_OF_LARGE_TYPE, _SHARE_OF_LARGE_TYPE = 3, 5, 0.6


def is_kubernetes_type(schema: WrittenSchema) -> bool:
    """Whether an object's fields are those of one of Kubernetes' types, such as PodSpec."""
    properties = schema.properties
    if len(properties) < _FEWEST_FIELDS or not (schema.parent and schema.parent.parent):
        return False
    if len(properties) < _FIELDS_OF_LARGE_TYPE and any(
        INT_OR_STRING not in each and each.keys() & {"pattern", RULES}
        for each in map(mapping, properties.values())
    ):
        return False
    return _matches(frozenset(properties))


def _matches(names: frozenset[str]) -> bool:
    is_large = len(names) >= _FIELDS_OF_LARGE_TYPE
    return any(
        names == known
        or (is_large and names <= known and len(names) >= _SHARE_OF_LARGE_TYPE * len(known))
        for known in _types_by_field().get(min(names), ())
    )


@cache
def _types_by_field() -> dict[str, set[frozenset[str]]]:
    types: dict[str, set[frozenset[str]]] = {}
    for package in _PACKAGES:
        for name in table().get(package, ()):
            fields = _field_names(package, name)
            # Whether a template's metadata is kept is up to the CRD's author.
            for field in fields if "metadata" not in fields else ():
                types.setdefault(field, set()).add(fields)
    return types


def _field_names(package: str, name: str) -> frozenset[str]:
    found: set[str] = set()
    for field in mappings(table().get(package, {}).get(name, {}).get("fields")):
        if json_name := text(field.get("json")).partition(",")[0]:
            found.add(json_name)
        else:
            other, _, inlined = text(field.get("type")).lstrip("*").rpartition(".")
            found |= _field_names(other or package, inlined)
    return frozenset(found)
