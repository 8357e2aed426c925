"""A quick look for CRDs that are cut off, where there are too many to check each in full."""

from schemas.check.crds import check_crd
from schemas.documents import Document
from schemas.extensions import LIST_KEYS, LIST_TYPE, RULES
from schemas.json_types import JsonValue
from schemas.structural.references import JUNCTORS

# These refer to properties that an outline leaves out.
_LEFT_OUT = frozenset((*JUNCTORS, "default", "selectableFields", LIST_KEYS, LIST_TYPE, RULES))


def is_outline_accepted(crd: JsonValue) -> bool:
    """Whether the server would take the CRD with only the last property of each schema.

    That is where a file ends, so this finds what a cut leaves, and all faults outside schemas.
    """
    return not check_crd(Document(_outline(crd), ""), lint="none").refused


def _outline(value: JsonValue) -> JsonValue:
    if isinstance(value, list):
        return [_outline(item) for item in value]
    if not isinstance(value, dict):
        return value
    return {
        key: {name: _outline(item[name]) for name in list(item)[-1:]}
        if key == "properties" and isinstance(item, dict)
        else _outline(item)
        for key, item in value.items()
        if key not in _LEFT_OUT
    }
