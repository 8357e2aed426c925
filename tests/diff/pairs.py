"""Shorthand for comparing two small schemas."""

import copy

from schemas.diff.comparing import CompareOptions, compare
from tests.diff.random_edits import kinds_of
from tests.samples import STRING, crd, loaded, obj, of_kind

INTEGER = {"type": "integer"}
ITEM = obj(name=STRING, port=INTEGER) | {"required": ["name", "port"]}


def x(**markers):
    return {f"x-kubernetes-{name.replace('_', '-')}": value for name, value in markers.items()}


def array(items=STRING, **markers):
    return {"type": "array", "items": items} | x(**markers)


def keyed(*keys, items=ITEM):
    return array(items, list_type="map", list_map_keys=list(keys))


def rules(*texts):
    return x(validations=[{"rule": text} for text in texts])


def with_field(schema):
    return crd(spec=obj(field=schema))


def compared(old, new, **options):
    return compare(kinds_of(old), kinds_of(new), CompareOptions(**options))


def found(comparison):
    return [(each.code.name, each.place.path) for each in comparison.changes]


def edited(original, **spec):
    changed = copy.deepcopy(original)
    changed["spec"].update(spec)
    return changed


def version(name, storage=True, served=True, spec=None, **more):
    schema = {"openAPIV3Schema": obj(spec=spec or obj(size=INTEGER))}
    return {"name": name, "served": served, "storage": storage, "schema": schema} | more


def document(kinds, group="example.com", **definitions):
    """The kinds of an OpenAPI document."""
    named = {name: of_kind(name, schema, group) for name, schema in kinds.items()}
    return loaded({"swagger": "2.0", "definitions": named | definitions}, "api.json").kinds
