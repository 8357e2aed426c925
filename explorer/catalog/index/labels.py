"""Labels: what a filter can ask of a field, and what a facet counts."""

from collections.abc import Iterable, Mapping

from schemas.index.query import FieldQuery, MarkerFilter
from schemas.json_types import JsonObject
from schemas.markers import value_terms
from schemas.structural.values import TYPE_NAMES

# A parameter, then its value: ("type", "array"), ("marker", "list-type", "map").
Label = tuple[str, ...]

IMMUTABLE: Label = ("immutable", "true")
OWN: Label = ("own", "true")

_KEYS = {each.name for each in FieldQuery().key_filters}
_JSON_TYPES = frozenset((*TYPE_NAMES.values(), "int-or-string", "any", "unknown"))
_FEW_VALUES = ("patch-strategy", "list-type", "map-type")


def labels_of(
    type_name: str, markers: JsonObject, implied: Mapping[str, JsonObject], merge: Iterable[str]
) -> frozenset[Label]:
    labels: list[Label] = [type_label(type_name), *(("merge", term) for term in merge)]
    implied_values = {name: each["value"] for name, each in implied.items()}
    for parameter, values in (("marker", markers), ("implied", implied_values)):
        for name, value in values.items():
            labels.append((parameter, name))
            labels += [(parameter, name, term) for term in value_terms(name, value)]
    for name in _KEYS & markers.keys():
        labels += [("key", term) for term in value_terms(name, markers[name])]
    return frozenset(labels)


def type_label(name: str) -> Label:
    """For a JSON type, or for a Kubernetes type in any case."""
    return ("type", name) if name in _JSON_TYPES or "|" in name else ("named-type", name.lower())


def labels_wanted(query: FieldQuery) -> list[Label]:
    return [
        *(_marker_label("marker", each) for each in query.markers),
        *(_marker_label("implied", each) for each in query.implied),
        *(("merge", term) for term in query.merge),
        *([IMMUTABLE] if query.immutable else []),
        *([OWN] if query.own else []),
        *([("key", query.key)] if query.key else []),
        *([type_label(query.type)] if query.type else []),
    ]


def _marker_label(parameter: str, wanted: MarkerFilter) -> Label:
    return (parameter, wanted.name, *([] if wanted.value is None else [wanted.value]))


def is_facet(label: Label) -> bool:
    """Whether the label is worth offering as a filter, as a CEL rule's whole text is not."""
    match label:
        case ("marker", name, _):
            return name in _FEW_VALUES
        case ("implied" | "own" | "named-type", _):
            return False
        case ("key", key):
            return "," not in key
    return True
