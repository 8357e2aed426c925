"""Seeded random objects and patches that follow a kind's schema.

A small outline of the schema is drawn first, and base and patch are both filled in from it with
few different values, so they overlap. Values have the right type, but need not pass validation.
"""

import random
from dataclasses import dataclass, field
from functools import cache

from schemas.formats.table import example_of
from schemas.model import Kind
from schemas.structural.node import FlatNode

WORDS = ("a", "b", "c", "d", "e")
DEPTH = 9
METADATA = {
    "properties": {
        "labels": {"additionalProperties": {"type": "string"}},
        "finalizers": {
            "items": {"type": "string", "enum": [f"example.com/{word}" for word in WORDS]},
            "x-kubernetes-list-type": "set",
            "x-kubernetes-patch-strategy": "merge",
        },
    }
}


@dataclass
class Outline:
    """A scalar has choices, a list has items, and anything else has fields."""

    choices: tuple = ()
    items: "Outline | None" = None
    fields: dict = field(default_factory=dict)
    # What tells the items of a list apart, with the patch merge key first.
    keys: tuple = ()
    strategies: tuple = ()
    is_set: bool = False


def random_pair(rng: random.Random, kind: Kind, directives: bool):
    """(base, patch). With `directives`, the patch may hold those of strategic merge."""
    outline = random_outline(rng, kind)
    base = random_object(rng, kind, outline)
    return base, random_patch(rng, kind, outline, base, directives)


def random_patch(rng, kind, outline, base, directives):
    patch = random_object(rng, kind, outline, nulls=0.08)
    if directives:
        _add_directives(rng, outline, base, patch, is_root=True)
    return patch


def random_outline(rng, kind):
    fields = _fields(rng, kind, kind.node, 0, ("apiVersion", "kind", "metadata"))
    fields["metadata"] = Outline()
    if rng.random() < 0.25 or len(fields) == 1:
        fields["metadata"] = _outline(rng, kind, FlatNode(METADATA, None), 0)
    return Outline(fields=fields)


def random_object(rng, kind, outline, nulls=0.0):
    """An object named `sample`. No list repeats a key, and no item lacks one."""
    body = _value(rng, outline, nulls, share=0.95)
    metadata = {"name": "sample"} | (body.pop("metadata", None) or {})
    return {"apiVersion": kind.api_version, "kind": kind.name, "metadata": metadata} | body


def _child(kind, raw):
    return FlatNode(raw, kind.document)


@cache
def _interest(kind):
    """For each node's identity, how much merging there is to see below it."""
    return {}


def _weight(kind, schema):
    known = _interest(kind)
    if schema.identity not in known:
        known[schema.identity] = 0
        below = [*_declared(schema).values()]
        below += [schema.keywords.get(each) for each in ("items", "additionalProperties")]
        weights = [_weight(kind, _child(kind, raw)) for raw in below if isinstance(raw, dict)]
        known[schema.identity] = max(weights, default=0)
    keywords, list_type = schema.keywords, schema.keywords.get("x-kubernetes-list-type")
    if len(keywords.get("x-kubernetes-list-map-keys", ())) > 1:
        own = 40
    elif "patch-strategy" in schema.markers or list_type in ("map", "set"):
        own = 25
    else:
        own = 6 if schema.type in ("array", "object", "any") else 2
    # The metadata of a template would otherwise draw most patches.
    is_metadata = schema.definition.endswith("ObjectMeta")
    return 6 if is_metadata else max(own, known[schema.identity])


def _fields(rng, kind, schema, depth, without=()):
    children = {
        name: _child(kind, raw)
        for name, raw in _declared(schema).items()
        if name not in (*without, "managedFields")
    }
    if not children:
        return {}
    weights = [
        _weight(kind, child) ** 2 / (8 if name == "status" else 1)
        for name, child in children.items()
    ]
    names = rng.choices(list(children), weights, k=rng.choice((1, 2, 2)) if depth < DEPTH else 0)
    scalars = [name for name, child in children.items() if child.type not in ("array", "object")]
    names += rng.sample(scalars, min(len(scalars), rng.choice((1, 2))))
    return {name: _outline(rng, kind, children[name], depth + 1) for name in dict.fromkeys(names)}


def _outline(rng, kind, schema, depth):
    keywords = schema.keywords
    strategies = tuple(keywords.get("x-kubernetes-patch-strategy", "").replace("|", ",").split(","))
    if schema.type == "array":
        item = _child(kind, keywords.get("items"))
        keys = [keywords.get("x-kubernetes-patch-merge-key")]
        keys += keywords.get("x-kubernetes-list-map-keys", ())
        keys = tuple(key for key in dict.fromkeys(keys) if key in item.properties)
        items = _outline(rng, kind, item, depth + 1)
        for key in keys:
            choices = _choices(_child(kind, item.properties[key]))
            items.fields[key] = Outline(choices[: 2 if key != keys[0] else 3 if keys[1:] else 5])
        is_set = keywords.get("x-kubernetes-list-type") == "set" or "merge" in strategies
        return Outline(items=items, keys=keys, strategies=strategies, is_set=is_set and not keys)
    if schema.properties:
        return Outline(fields=_fields(rng, kind, schema, depth), strategies=strategies)
    if isinstance(values := keywords.get("additionalProperties"), dict) and depth < DEPTH:
        shared = _outline(rng, kind, _child(kind, values), depth + 1)
        return Outline(fields=dict.fromkeys(WORDS[:3], shared), strategies=strategies)
    if keywords.get("x-kubernetes-preserve-unknown-fields") and schema.type in ("object", "any"):
        word = Outline(WORDS)
        named = Outline(fields={"name": word, "b": word})
        return Outline(fields={"a": word, "map": named, "list": Outline(items=named)})
    return Outline() if schema.type == "object" else Outline(_choices(schema))


def _declared(schema):
    return schema.keywords.get("properties", {})


def _choices(schema):
    keywords = schema.keywords
    if enum := tuple(each for each in keywords.get("enum", ()) if each not in (None, "")):
        return enum
    if schema.type in ("integer", "number", "int-or-string"):
        return (1, 2, 3, 4, 5)
    if schema.type == "boolean":
        return (True, False)
    if schema.definition.endswith("Quantity"):
        return ("1", "2", "3")
    if keywords.get("format") == "date-time":
        fraction = ".000000" if schema.definition.endswith("MicroTime") else ""
        return tuple(f"2024-01-0{day}T00:00:00{fraction}Z" for day in (1, 2))
    if example := example_of(keywords.get("format", "")):
        return (example,)
    return ("TCP", "UDP") if "TCP" in schema.description and "UDP" in schema.description else WORDS


def _value(rng, outline, nulls, keys=(), share=0.8):
    if outline.choices:
        return rng.choice(outline.choices)
    if outline.items is None:
        return {
            name: None if name not in keys and rng.random() < nulls else _value(rng, child, nulls)
            for name, child in outline.fields.items()
            if name in keys or rng.random() < (0.7 if child.choices else max(share, 0.85))
        }
    count = rng.choice((0, 1, 1, 2, 2, 3, 3, 4))
    items = [_value(rng, outline.items, nulls, outline.keys) for _ in range(count)]
    if outline.keys:
        return list({tuple(item[key] for key in outline.keys): item for item in items}.values())
    return list({repr(item): item for item in items}.values()) if outline.is_set else items


def _add_directives(rng, outline, base, patch, is_root=False):
    """Changes `patch`, an object, in place."""
    base = base if isinstance(base, dict) else {}
    for name, value in list(patch.items()):
        child = outline.fields.get(name)
        if child and isinstance(value, dict):
            _add_directives(rng, child, base.get(name), value, is_root=name == "metadata")
        elif child and isinstance(value, list):
            _add_list_directives(rng, child, base.get(name) or [], patch, name)
    if is_root:
        return
    if rng.random() < 0.06:
        patch["$patch"] = rng.choice(("replace", "delete") * 4 + ("merge",))
    elif rng.random() < (0.4 if "retainKeys" in outline.strategies else 0.02):
        kept = [name for name in base if name not in patch and rng.random() < 0.4]
        patch["$retainKeys"] = sorted(name for name in (*patch, *kept) if name[0] != "$")


def _add_list_directives(rng, outline, base, patch, name):
    items, key = patch[name], next(iter(outline.keys), None)

    def identity(item):
        return {key: item[key]} if key else item

    for item in items:
        if isinstance(item, dict):
            twin = next((each for each in base if identity(each) == identity(item)), None)
            _add_directives(rng, outline.items, twin, item)
            if "retainKeys" in outline.strategies and rng.random() < 0.3:
                item["$retainKeys"] = sorted(each for each in item if each[0] != "$")
    if rng.random() < (0.25 if key or outline.is_set else 0.02):
        order = [identity(item) for item in items]
        for item in base:
            if identity(item) not in order and rng.random() < 0.7:
                order.insert(rng.randint(0, len(order)), identity(item))
        patch[f"$setElementOrder/{name}"] = order
    if outline.items.choices and base and rng.random() < 0.3:
        patch[f"$deleteFromPrimitiveList/{name}"] = rng.sample(base, rng.randint(1, len(base)))
    elif key and base and rng.random() < 0.25:
        items.insert(rng.randint(0, len(items)), identity(rng.choice(base)) | {"$patch": "delete"})
    elif outline.items.fields and rng.random() < 0.08:
        items.insert(rng.randint(0, len(items)), {"$patch": "replace"})
    if not items and rng.random() < 0.5:
        del patch[name]


def roughened(rng, value):
    """A copy in which some lists repeat an item, are shuffled, or lose a field of an item."""
    if isinstance(value, dict):
        return {name: roughened(rng, child) for name, child in value.items()}
    if not isinstance(value, list) or not value:
        return value
    items = [roughened(rng, item) for item in value]
    if rng.random() < 0.3:
        items.insert(rng.randint(0, len(items)), roughened(rng, rng.choice(value)))
    if rng.random() < 0.2:
        rng.shuffle(items)
    if rng.random() < 0.08 and isinstance(item := rng.choice(items), dict) and item:
        del item[rng.choice(list(item))]
    return items


def random_operations(rng, base):
    """A JSON patch to the body of `base`. Its paths mostly exist, and sometimes just miss."""
    body = {name: base[name] for name in base if name not in ("apiVersion", "kind", "metadata")}
    places = list(_places(body or {"spec": None}, ""))[1:]

    def place():
        path, value = rng.choice(places)
        if rng.random() < 0.7:
            return path, value
        steps = ("-", "-1", "0", "01", "-3", "4") if isinstance(value, list) else ("a", "a~1b", "")
        return f"{path}/{rng.choice(steps)}", None

    operations = []
    for _ in range(rng.choice((1, 1, 2, 2, 3))):
        op, (path, old) = rng.choice(("add", "remove", "replace", "move", "copy", "test")), place()
        operation = {"op": op, "path": path}
        if op in ("move", "copy"):
            operation["from"] = place()[0]
        elif op != "remove" and rng.random() < 0.97:
            values = (None, 1, True, "<a>", [None], {"a": None}, place()[1])
            operation["value"] = old if op == "test" and rng.random() < 0.8 else rng.choice(values)
        operations.append(operation)
    return operations


def _places(value, path):
    yield path, value
    if isinstance(value, dict | list):
        for step, child in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _places(child, f"{path}/{step}")
