"""For a list or map, a base and a patch whose result shows whether it merged, and by what keys."""

from dataclasses import replace

from schemas import paths
from schemas.index.fields import Field

_FORMATTED = {"date-time": [f"202{n}-01-01T00:00:00Z" for n in (0, 1)], "byte": ["YQ==", "Yg=="]}
# The server refuses an owner reference that has only its key.
_OWNER = {"apiVersion": "v1", "kind": "ConfigMap", "name": "owner"}
_SHAPE = ("type", "properties", "items", "additionalProperties")
_MERGING = ("list-type", "list-map-keys", "map-type", "preserve-unknown-fields", "int-or-string")


def without_validation(kind):
    """A CRD's kind with its shape and merge markers alone, so that a probe need not be valid."""

    def bare(schema):
        if not isinstance(schema, dict):
            return schema
        kept = {
            key: bare(value) if key in _SHAPE else value
            for key, value in schema.items()
            if key in _SHAPE or key.removeprefix("x-kubernetes-") in _MERGING
        }
        if "properties" in schema:
            kept["properties"] = {name: bare(each) for name, each in schema["properties"].items()}
        return kept

    document = {"apiVersion": "apiextensions.k8s.io/v1", "schema": bare(kind.node.written)}
    return replace(kind, document=document, pointer=("schema",))


def value(field, n):
    """One of several distinct values of the field's type."""
    if field.node.type == "array":
        return [item(field, n)]
    if field.node.type == "object":
        return entries(field, n)
    if formatted := _FORMATTED.get(field.node.keywords.get("format")):
        return formatted[n]
    return {"integer": n + 1, "number": n + 1, "boolean": not n}.get(field.node.type, f"{n + 1}")


def entries(field, n):
    """A map with one entry, which is another for another `n` if the schema has another."""
    if field.elements and not field.node.properties:
        return {f"k{n}": value(field.elements[0], 0)}
    children = [each for each in field.children() if not each.is_element and not each.recursive]
    children = [each for each in children if each.path.count(".") == field.path.count(".") + 1]
    if not field.node.properties:
        return {f"k{n}": "1"} if "preserve-unknown-fields" in field.node.markers else {}
    filled = [{each.name: value(each, 0)} for each in children[:6]]
    filled = [each for each in filled if all(each.values())]
    return filled[n] if n < len(filled) else {}


def keys_of(field):
    markers = field.node.markers
    keys = [*markers.get("list-map-keys", ()), markers.get("patch-merge-key")]
    keys += [key for verdict in field.merge.by_tool().values() for key in verdict.keys]
    return list(dict.fromkeys(filter(None, keys)))


def item(field, n):
    if not field.elements:
        return f"{n + 1}"
    element = field.elements[0]
    if keys := keys_of(field):
        rest = _OWNER if field.path == "metadata.ownerReferences" else {}
        return rest | {key: value(element.child(key), n) for key in keys}
    if element.node.type != "object":
        return value(element, n)
    return entries(element, n)


def placed(field, leaf):
    """A whole object that holds `leaf` at the field, and the way to read it back."""
    steps = []
    while field.parent:
        parent = field.parent
        if field.name == paths.ITEMS:
            keys = item(parent, 0) if keys_of(parent) else {}
            step, leaf = 0, [leaf | keys if keys else leaf]
        else:
            step = "k" if field.name == paths.VALUES else field.name
            leaf = {step: leaf}
        steps.insert(0, step)
        field = parent
    kind = field.kind
    metadata = leaf.get("metadata", {}) | {"name": "probe"}
    return leaf | {"apiVersion": kind.api_version, "kind": kind.name, "metadata": metadata}, steps


def observed(field: Field, merge):
    """What `merge(base, patch)` does at the field, as (action, keys). None if no probe can tell."""

    def result(first, second):
        base, steps = placed(field, first)
        found = merge(base, placed(field, second)[0])
        for step in steps:
            found = found[step] if isinstance(found, list) else found.get(step, {})
        return found

    if field.node.type != "array":
        first = entries(field, 0)
        if not first:
            return None
        return (
            "merge" if first.keys() <= result(first, entries(field, 1)).keys() else "replace"
        ), ()
    first, second = item(field, 0), item(field, 1)
    if first == second:
        return None
    if len(result([first], [second])) == 1:
        return "replace", ()
    keys = keys_of(field)
    return "merge", {k for k in keys if len(result([first], [first | {k: second[k]}])) == 2}
