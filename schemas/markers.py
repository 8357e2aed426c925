"""The x-kubernetes-* markers: each one's name, meaning and where it applies."""

from typing import NamedTuple

import orjson

from schemas.json_types import JsonObject, JsonValue

PREFIX = "x-kubernetes-"
GROUP_VERSION_KIND = "x-kubernetes-group-version-kind"
# Most nodes have only these, which is quicker to see than that no key has the prefix.
_PLAIN_KEYWORDS = frozenset(
    ("description", "type", "format", "$ref", "properties", "required", "default", "enum", "items")
) | {"additionalProperties", "pattern", "minLength", "maxLength", "minimum", "maximum", "maxItems"}
PRESERVE = "preserve-unknown-fields"


class Marker(NamedTuple):
    """What a marker is called and what it means, for people."""

    name: str
    label: str
    applies_to: str
    meaning: str


MARKERS = {
    marker.name: marker
    for marker in (
        Marker(
            "patch-strategy",
            "patch",
            "lists and objects of built-in kinds",
            "How a strategic merge patch treats the field: merge joins lists, replace overwrites, "
            "and retainKeys clears the keys that the patch does not name. The API server drops it "
            "from a CRD.",
        ),
        Marker(
            "patch-merge-key",
            "merge key",
            "lists of objects of built-in kinds",
            "The one field by which a strategic merge patch matches the list's items. The API "
            "server drops it from a CRD.",
        ),
        Marker(
            "list-type",
            "list",
            "lists",
            "How server-side apply treats the list: atomic replaces it whole, set merges unique "
            "values, and map merges items by their keys.",
        ),
        Marker(
            "list-map-keys",
            "keys",
            "lists of type map",
            "The fields that together identify an item. No two items may have the same values.",
        ),
        Marker(
            "map-type",
            "map",
            "objects and maps",
            "How server-side apply treats the object: granular merges it key by key, and atomic "
            "replaces it whole.",
        ),
        Marker(
            PRESERVE,
            "preserve",
            "any field",
            "The API server keeps fields here that the schema does not declare. Pruning resumes "
            "inside the fields that it does declare.",
        ),
        Marker(
            "embedded-resource",
            "embedded",
            "objects",
            "The value is a Kubernetes object. Its apiVersion, kind and metadata are kept and "
            "validated though the schema does not declare them.",
        ),
        Marker("int-or-string", "int or string", "scalars", "The value is an integer or a string."),
        Marker(
            "validations",
            "CEL",
            "any field of a CRD",
            "CEL rules that the API server checks on every create and update.",
        ),
        Marker(
            "unions",
            "union",
            "objects of built-in kinds",
            "Fields of which at most one should be set. The marker only documents this: the "
            "kind's own validation enforces it.",
        ),
    )
}


def describe(name: str) -> Marker:
    """The marker of that name, or a stand-in for one that is not known."""
    meaning = "An extension that CRD Explorer does not know. It is shown as written."
    return MARKERS.get(name) or Marker(name, name, "unknown", meaning)


def markers_in(keywords: JsonObject) -> JsonObject:
    """The markers among a schema's keywords, in the table's order and then by name."""
    if _PLAIN_KEYWORDS.issuperset(keywords):
        return {}
    found = {
        key[len(PREFIX) :]: value
        for key, value in keywords.items()
        if key.startswith(PREFIX) and key != GROUP_VERSION_KIND
    }
    # To the API server, `false` and `[]` are the same as leaving a marker out.
    known = {name: found[name] for name in MARKERS if found.get(name)}
    if len(known) < len(found):
        known.update((name, found[name]) for name in sorted(found.keys() - MARKERS.keys()))
    return known


def value_text(value: JsonValue) -> str:
    """A marker's value as it is shown and searched for."""
    if isinstance(value, str):
        return value
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return ",".join(value)
    return orjson.dumps(value).decode()


def value_terms(name: str, value: JsonValue) -> set[str]:
    """Each V for which `name=V` finds the marker: its whole value, and any one part of it."""
    if name == "validations" and isinstance(value, list):
        return {value_text(rule.get("rule") if isinstance(rule, dict) else rule) for rule in value}
    whole = value_text(value)
    if name in ("patch-strategy", "list-map-keys"):
        return {whole, *whole.replace("|", ",").split(",")}
    return {whole}
