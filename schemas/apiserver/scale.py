"""The fields that a scale subresource reads.

Upstream: k8s.io/apiextensions-apiserver/pkg/registry/customresource (validator.go)
"""

from collections.abc import Iterator

from schemas.apiserver import codes
from schemas.json_types import JsonObject, text
from schemas.problems import Problem, object_path

MOST_REPLICAS = 2**31 - 1
_ABSENT = object()


def scale_problems(resource: JsonObject, scale: JsonObject) -> Iterator[Problem]:
    """Checks the fields of an object that a CRD's `scale` names."""
    for keyword in ("specReplicasPath", "statusReplicasPath", "labelSelectorPath"):
        path = text(scale.get(keyword))
        pointer = tuple(path.removeprefix(".").split("."))
        if not path or (value := _found(resource, pointer)) is _ABSENT:
            continue
        if keyword == "labelSelectorPath":
            good, expected = isinstance(value, str), "a string"
        else:
            good = type(value) is int and 0 <= value <= MOST_REPLICAS
            expected = f"an integer from 0 to {MOST_REPLICAS}"
        if not good:
            message = f"{object_path(pointer)} must be {expected}, as it is the scale's {keyword}."
            yield Problem(codes.SCALE_INVALID, message, pointer, path)


def _found(value: object, pointer: tuple[str, ...]) -> object:
    for step in pointer:
        if value is None or value is _ABSENT:
            return _ABSENT
        if not isinstance(value, dict):
            return None
        value = value.get(step, _ABSENT)
    return value
