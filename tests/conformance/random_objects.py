"""Seeded random CRDs, and objects that mostly fit them."""

import copy
import random

from schemas.apiserver import lone_values
from schemas.apiserver.codes import METADATA_MALFORMED
from schemas.formats.table import FORMAT_NAMES, example_of

X = "x-kubernetes-"
NAMES = ("a", "b", "c", "name", "kind", "metadata", "x.y", "é")
STRINGS = ("", "a", "b", "A", "abc", "café", "1", "a-b", "10%", "x" * 9)
NUMBERS = (0, 1, 2, 3, -1, 6, 65, 10, 1.5, 0.3, -2.5, 2**31, 2**53 + 1, 1e19, 3.0000000001)
PATTERNS = ("^a", "b$", "^[a-z]+$", r"^\pL*$", r"\d", "(?i)^A.?$", "^$")
RULES = {
    "string": ("self.size() < 4", "self != 'b'", "self == oldSelf"),
    "integer": ("self < 5", "self >= oldSelf"),
    "boolean": ("self", "self == oldSelf"),
    "array": ("self.size() != 2", "self.size() >= oldSelf.size()"),
}
METADATA = {
    "labels": ({"a": "b"}, {"a/b": ""}, {"a": None}, {"-": "x y"}, {}, None, {"a": 1}),
    "annotations": ({"A.b/c": "x y"}, {"a/b/c": ""}, {"/": ""}, {}),
    "finalizers": (["a.b/c"], ["orphan", "foregroundDeletion"], [None], []),
    "generateName": ("gen-", "A-", "a.", "", "a/"),
    "creationTimestamp": (None, "2024-02-29T01:02:03.5+01:00", "2024-02-29T01:02:03Z", "today"),
    "generation": (0, 3, -1),
    "ownerReferences": (
        [{"apiVersion": "v1", "kind": "Pod", "name": "p", "uid": "1", "other": 1}],
        [{"apiVersion": "v1", "kind": "Pod", "name": "p", "uid": "1", "controller": False}] * 2,
        [{"apiVersion": "a/b/c", "controller": True}, {"uid": "2", "controller": True}],
        [{"apiVersion": "v1", "kind": "Event", "name": "e", "uid": "3"}],
    ),
    "Labels": ({"a": "b"},),
    "other": (1, None),
}


class Maker(random.Random):
    def chance(self, share):
        return self.random() < share

    def some(self, choices, most):
        return self.sample(list(choices), self.randint(0, min(most, len(choices))))

    def maybe(self, share, **choices):
        return {key: self.choice(each) for key, each in choices.items() if self.chance(share)}

    def limits(self, kind, share=0.15):
        small, yes = (0, 1, 2, 3), (True,)
        if kind == "string":
            found = self.maybe(share, minLength=small, maxLength=(1, 3, 30), pattern=PATTERNS)
            enums = (["a", "b"], ["", "A", "abc"])
            return found | self.maybe(
                share / 2, enum=enums, format=(*FORMAT_NAMES, "k8s-short-name")
            )
        if kind in ("integer", "number"):
            found = self.maybe(share, minimum=(0, 1, 1.5, -1.5), maximum=(3, 10, 2.5, 2**63 - 1))
            rare = {"multipleOf": (2, 0.1, 1.5), "enum": ([1, 2, 3], [1.5, 0])}
            flags = {"exclusiveMinimum": yes, "exclusiveMaximum": yes}
            return found | self.maybe(share / 2, format=("int32", "date", "float"), **rare, **flags)
        if kind == "array":
            return self.maybe(share, minItems=small[:3], maxItems=small[1:])
        if kind == "object":
            return self.maybe(share / 2, minProperties=small[:3], maxProperties=small[1:])
        return self.maybe(share, enum=([True],))

    def constraint(self, schema, depth=0):
        """A member of a junctor: it may narrow the fields of `schema`, and add none."""
        found = self.limits(schema.get("type", "string"), 0.4)
        fields = {k: v for k, v in schema.get("properties", {}).items() if k != "metadata"}
        if names := self.some(fields, 2):
            found["required"] = names
        if names := self.some(fields, 2 - depth):
            found["properties"] = {name: self.constraint(fields[name], depth + 1) for name in names}
        if "items" in schema and self.chance(0.5):
            found["items"] = self.constraint(schema["items"], min(depth + 1, 2))
        return found | (self.junctor(schema, depth + 1) if depth < 2 and self.chance(0.1) else {})

    def junctor(self, schema, depth=0):
        keyword = self.choice(("allOf", "anyOf", "oneOf", "not"))
        members = [self.constraint(schema, depth) for _ in range(self.randint(1, 3))]
        return {keyword: members[0] if keyword == "not" else members}

    def schema(self, depth, correlates=True):
        scalars = ("string", "string", "integer", "number", "boolean", "int-or-string", "any")
        kind = self.choice(scalars + ("object", "object", "map", "array", "array") * min(depth, 2))
        if kind in ("object", "map"):
            schema = self.object(depth, correlates, kind == "map")
        elif kind == "array":
            schema = self.array(depth, correlates)
        elif kind == "int-or-string":
            schema = {f"{X}int-or-string": True} | self.limits(self.choice(("string", "integer")))
        elif kind == "any":
            schema = {f"{X}preserve-unknown-fields": True} | self.limits("string", 0.05)
        else:
            schema = {"type": kind}
        if "type" in schema:
            schema |= self.limits(schema["type"])
        if self.chance(0.12):
            schema |= self.junctor(schema)
        schema |= self.maybe(0.15, nullable=(True,))
        rules = [each for each in RULES.get(kind, ()) if correlates or "old" not in each]
        if rules and "format" not in schema and self.chance(0.12):
            return schema | {f"{X}validations": [{"rule": self.choice(rules)}]}
        return self.with_default(schema) if self.chance(0.25) else schema

    def with_default(self, schema):
        default = self.value(schema, 0)
        checks = (
            lone_values.unknown_fields,
            lone_values.metadata_problems,
            lone_values.schema_problems,
        )
        is_bad = f"{X}validations" in str(schema) or any(each(default, schema) for each in checks)
        return schema if is_bad or default is None else schema | {"default": default}

    def object(self, depth, correlates, is_map=False):
        schema = {"type": "object"}
        if is_map:
            choices = (self.schema(depth - 1, correlates),) * 4 + (True, False)
            return schema | {"additionalProperties": self.choice(choices)}
        is_embedded = self.chance(0.15)
        names = self.some([n for n in NAMES if not is_embedded or n not in NAMES[4:6]], 4)
        if names:
            schema["properties"] = {name: self.schema(depth - 1, correlates) for name in names}
            schema |= self.maybe(0.3, required=(names[:1], names[:2]))
        if self.chance(0.2) or (is_embedded and not names):
            schema[f"{X}preserve-unknown-fields"] = True
        elif not is_embedded:
            schema |= self.maybe(0.05, additionalProperties=(True,))
        return schema | ({f"{X}embedded-resource": True} if is_embedded else {})

    def array(self, depth, correlates):
        list_type = self.choice((None, "atomic", "set", "map"))
        schema = {"type": "array"} | ({f"{X}list-type": list_type} if list_type else {})
        if list_type == "set":
            atomic = {"type": "object", f"{X}map-type": "atomic", "additionalProperties": True}
            kinds = [{"type": kind} | self.limits(kind) for kind in ("string", "number")]
            return schema | {"items": self.choice([*kinds, atomic])}
        if list_type != "map":
            extra = {f"{X}preserve-unknown-fields": True} if self.chance(0.1) else {}
            return schema | extra | {"items": self.schema(depth - 1, False)}
        keys = {"id": {"type": "string"}, "port": {"type": "integer", "default": 1}}
        keys = dict(list(keys.items())[: self.randint(1, 2)])
        fields = {name: self.schema(depth - 1, correlates) for name in self.some(NAMES, 2)}
        items = {"type": "object", "required": ["id"], "properties": keys | fields}
        return schema | {f"{X}list-map-keys": list(keys), "items": items}

    def anything(self, depth=2):
        shape = self.randrange(6 if depth else 4)
        if shape == 4:
            return [self.anything(depth - 1) for _ in range(self.randint(0, 2))]
        if shape == 5:
            return {name: self.anything(depth - 1) for name in self.some(NAMES, 2)}
        return self.choice((STRINGS, NUMBERS, (True, False), (None,))[shape])

    def value(self, schema, noise):
        if not isinstance(schema, dict) or self.chance(noise / 2):
            return self.anything()
        if self.chance(noise):
            return None
        if "enum" in schema and not self.chance(noise * 3):
            return self.choice(schema["enum"])
        tries = [self.shaped(schema, noise) for _ in range(1 if self.chance(noise * 3) else 4)]
        return next(
            (each for each in tries if not lone_values.schema_problems(each, schema)), tries[0]
        )

    def shaped(self, schema, noise):
        kind = schema.get("type")
        if f"{X}int-or-string" in schema:
            kind = self.choice(("string", "integer"))
        if kind == "string":
            return example_of(schema.get("format", "")) or self.choice(STRINGS)
        if kind in ("integer", "number"):
            return self.choice(NUMBERS if kind == "number" or self.chance(0.2) else NUMBERS[:8])
        if kind == "array":
            return [self.value(schema["items"], noise) for _ in range(self.randint(0, 3))]
        if kind != "object":
            return self.chance(0.5) if kind else self.anything()
        fields = schema.get("properties", {})
        found = {name: self.value(fields[name], noise) for name in fields if self.chance(0.75)}
        if "additionalProperties" in schema or self.chance(noise * 3):
            for name in self.some([name for name in NAMES if name not in fields], 2):
                found[name] = self.value(schema.get("additionalProperties"), noise)
        if f"{X}embedded-resource" in schema:
            good = {"apiVersion": "v1", "kind": "Pod", "metadata": self.metadata(noise * 2 + 0.03)}
            bad = self.maybe(noise, apiVersion=("", "a/b/c", 1), kind=("", "a b"), metadata=(None,))
            found |= {key: each for key, each in (good | bad).items() if not self.chance(noise)}
        return found

    def metadata(self, share):
        return copy.deepcopy(self.maybe(share, **METADATA))

    def changed(self, value, schema, noise):
        """An update: most of `value` stays as it is."""
        if not isinstance(schema, dict) or self.chance(0.3):
            return value
        if self.chance(0.2):
            return self.value(schema, noise)
        if isinstance(value, list):
            items = [self.changed(item, schema.get("items"), noise) for item in value]
            return self.sample(items, len(items)) if self.chance(0.3) else items
        if not isinstance(value, dict):
            return value
        fields, shared = schema.get("properties", {}), schema.get("additionalProperties")
        return {k: self.changed(v, fields.get(k, shared), noise) for k, v in value.items()}

    def version(self, name, is_storage):
        spec = {"type": "object", "properties": {key: self.schema(3) for key in NAMES[:3]}}
        root = {"type": "object", "properties": {"spec": spec, "status": self.schema(1)}}
        version = {"name": name, "served": True, "storage": is_storage, "subresources": {}}
        if self.chance(0.4):
            version["subresources"]["status"] = {}
            root["properties"]["status"] = self.with_default(self.object(1, True))
        if self.chance(0.1):
            paths = {"specReplicasPath": ".spec.a", "statusReplicasPath": ".status.a.b"}
            version["subresources"]["scale"] = paths | {"labelSelectorPath": ".spec.b"}
        if self.chance(0.1):
            name_schema = {"type": "string", "pattern": "[0-4a-z]$"}
            root["properties"]["metadata"] = {"type": "object", "properties": {"name": name_schema}}
        root |= self.maybe(0.1, required=(["spec"], ["status"]))
        root |= {f"{X}preserve-unknown-fields": True} if self.chance(0.1) else {}
        return version | {"schema": {"openAPIV3Schema": root}}


def random_crd(seed):
    maker = Maker(seed)
    versions = [maker.version("v1", True)]
    if maker.chance(0.15):
        versions.insert(0, maker.version("v2", False))
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": f"things.s{seed}.example.com"},
        "spec": {
            "group": f"s{seed}.example.com",
            "scope": maker.choice(("Namespaced", "Cluster")),
            "names": {"kind": "Thing", "plural": "things"},
            "versions": versions,
        },
    }


def random_case(crd, number):
    """(crd, manifest, old), where `old` is None for a create."""
    maker = Maker(f"{crd['metadata']['name']} {number}")
    version, noise = crd["spec"]["versions"][0], maker.choice((0, 0.02, 0.05, 0.12))
    schema = version["schema"]["openAPIV3Schema"]
    head = {"apiVersion": f"{crd['spec']['group']}/{version['name']}", "kind": "Thing"}
    named = {"name": f"thing-{number}"}
    body = maker.shaped(schema, noise)
    meta = maker.metadata(noise / 2) | named
    # The server cannot read back, or even delete, a stored object with malformed metadata.
    schemas = [each["schema"]["openAPIV3Schema"] for each in crd["spec"]["versions"]]
    problems = (each for root in schemas for each in lone_values.metadata_problems(body, root))
    if maker.chance(0.5) or any(each.code is METADATA_MALFORMED for each in problems):
        meta |= maker.maybe(noise, name=("Bad_name", "a" * 254), namespace=("default",))
        return crd, body | head | {"metadata": meta}, None
    new = {
        key: maker.changed(each, schema["properties"].get(key), noise) for key, each in body.items()
    }
    return crd, new | head | {"metadata": meta}, body | head | {"metadata": named}
