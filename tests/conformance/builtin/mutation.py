"""Small random changes to a manifest, guided by its kind's schema."""

import copy
import json
import re
from collections import defaultdict

TEXTS = (
    *(
        "",
        "a",
        "web",
        "Web",
        "a_b",
        "a.b",
        "a b",
        "-a",
        "a-",
        "1a",
        "80",
        "0",
        "*",
        "*.example.com",
    ),
    *(
        "example.com",
        "example.com/a",
        "a/b/c",
        "kubernetes.io/a",
        "/",
        "/a/b",
        "../a",
        "a/../b",
        "..",
    ),
    *("a" * 16, "a" * 64, "a" * 254, " a", "a:b", "a=b", "%", "é", "None", "default"),
    *(
        "10.0.0.9",
        "10.0.0.0/8",
        "010.0.0.1",
        "127.0.0.1",
        "::1",
        "fd00::/64",
        "https://example.com/a",
    ),
)
NUMBERS = (
    0,
    1,
    -1,
    2,
    3,
    10,
    80,
    100,
    101,
    511,
    512,
    600,
    30001,
    65535,
    65536,
    100001,
    2**31 - 1,
    2**31,
)
INTS_OR_STRINGS = (0, 1, -1, 80, 70000, "", "0%", "25%", "100%", "101%", "80", "http", "Bad_Port")
QUANTITIES = (
    "0",
    "1",
    2,
    "-1",
    "100m",
    "0.0001",
    "1.5",
    "1Ki",
    "64Mi",
    "1024Mi",
    "1000Gi",
    "1e3",
    "1 G",
)
KEYS = (
    "a",
    "app",
    "Bad Key",
    "example.com/a",
    "a/b/c",
    "",
    "..",
    "cpu",
    "memory",
    "storage",
    "pods",
)
_QUOTED = re.compile(r"""["'`]([\w./:-]{2,40})["'`]|(?<![.:] )(?<!^)\b([A-Z][A-Za-z0-9]{2,})\b""")
_OF_THE_SERVER = {"uid", "resourceVersion", "managedFields", "namespace", "deletionTimestamp"}


def definition_of(definitions, kind):
    for name, schema in definitions.items():
        for each in schema.get("x-kubernetes-group-version-kind", ()):
            if f"{each['group']}/{each['version']}/{each['kind']}".lstrip("/") == kind:
                return name
    raise KeyError(kind)


def _referred(schema):
    return schema.get("$ref", "").rpartition("/")[2]


def _type(schema):
    written = schema.get("type")
    return written[0] if isinstance(written, list) else written


class Mutator:
    def __init__(self, definitions, root):
        self.definitions, self.root, self.seen = definitions, root, {}

    def known_part(self, manifest):
        """A copy without the fields that the release does not have."""
        manifest = copy.deepcopy(manifest)
        for holder, definition, _ in list(self._objects(manifest, self.root, "")):
            for name in holder.keys() - self._fields(definition):
                del holder[name]
        return manifest

    def learn(self, manifests):
        """Notes the values that manifests give each field, of which most are valid elsewhere."""
        seen = defaultdict(dict)
        for manifest in manifests:
            for holder, definition, _ in self._objects(manifest, self.root, ""):
                for name, value in holder.items():
                    seen[definition, name].setdefault(json.dumps(value), value)
        self.seen = {field: list(values.values()) for field, values in seen.items()}

    def mutated(self, manifest, chance, keeps_name):
        """A changed copy, and the paths that were changed."""
        manifest, paths = copy.deepcopy(manifest), []
        for _ in range(chance.choice((1, 1, 1, 2))):
            by_definition = defaultdict(list)
            for found in self._objects(manifest, self.root, ""):
                by_definition[found[1]].append(found)
            weights = [min(len(self._fields(each)), 8) for each in by_definition]
            definition = chance.choices(list(by_definition), weights)[0]
            holder, _, path = chance.choice(by_definition[definition])
            fixed = {"apiVersion", "kind", "metadata", "status"} if not path else set()
            if path == ".metadata":
                fixed = _OF_THE_SERVER | ({"name", "generateName"} if keeps_name else set())
            names = [name for name in self._fields(definition) if name not in fixed]
            present = [name for name in names if name in holder]
            if names:
                name = chance.choice(present if present and chance.random() < 0.5 else names)
                self._change(holder, definition, name, chance)
                paths.append(f"{path}.{name}"[1:])
        return manifest, ", ".join(paths)

    def _fields(self, definition):
        return self.definitions.get(definition, {}).get("properties", {})

    def _objects(self, value, definition, path):
        if not isinstance(value, dict) or not self._fields(definition):
            return
        yield value, definition, path
        for name, child in value.items():
            schema = self._fields(definition).get(name, {})
            if isinstance(child, list):
                for index, item in enumerate(child):
                    below = _referred(schema.get("items", {}))
                    yield from self._objects(item, below, f"{path}.{name}[{index}]")
            elif (path, name) != ("", "status"):
                yield from self._objects(child, _referred(schema), f"{path}.{name}")

    def _change(self, holder, definition, name, chance):
        schema, old, roll = self._fields(definition)[name], holder.get(name), chance.random()
        if name in holder and roll < 0.2:
            del holder[name]
        elif roll > 0.98:
            holder[name] = None
        elif isinstance(old, list) and old and roll < 0.7:
            new = self._value(schema.get("items", {}), chance, schema)
            old.append(copy.deepcopy(chance.choice(old)) if roll < 0.45 else new)
        elif isinstance(old, dict) and "additionalProperties" in schema and roll < 0.8:
            key = chance.choice(list(old) if old and roll < 0.55 else KEYS)
            old[key] = self._value(schema["additionalProperties"], chance, schema)
        else:
            holder[name] = self._field_value(definition, name, chance, 0.35)

    def _field_value(self, definition, name, chance, reuse, depth=0):
        if (seen := self.seen.get((definition, name))) and chance.random() < reuse:
            return copy.deepcopy(chance.choice(seen))
        schema = self._fields(definition)[name]
        return self._value(schema, chance, schema, depth)

    def _value(self, schema, chance, field, depth=0):
        referred, kind = _referred(schema), _type(schema)
        if referred.endswith("Quantity"):
            return chance.choice(QUANTITIES)
        if referred.endswith("IntOrString") or "oneOf" in schema:
            return chance.choice(INTS_OR_STRINGS)
        if referred.endswith("Time"):
            return chance.choice(("2024-01-02T03:04:05Z", "2024-01-02T03:04:05+01:00", "today"))
        if referred:
            required = self.definitions[referred].get("required", ())
            fields = [name for name in self._fields(referred) if name != "managedFields"]
            share = 0 if depth > 3 else min(0.4, 1.5 / (len(fields) or 1))
            return {
                name: self._field_value(referred, name, chance, 0.85, depth + 1)
                for name in fields
                if chance.random() < (0.9 if name in required else share)
            }
        sizes = range(chance.choice((0, 1, 1, 1, 2)))
        if kind == "array":
            return [self._value(schema["items"], chance, field, depth + 1) for _ in sizes]
        if kind == "object":
            values = schema.get("additionalProperties", {})
            return {
                chance.choice(KEYS): self._value(values, chance, field, depth + 1) for _ in sizes
            }
        if kind == "boolean":
            return chance.random() < 0.6
        if kind == "integer":
            return chance.choice(NUMBERS)
        if schema.get("format") == "byte":
            return chance.choice(("", "YQ==", "e30=", "a"))
        # The published schemas have no enums, but their descriptions name the values.
        words = [a or b for a, b in _QUOTED.findall(field.get("description", ""))]
        return chance.choice(words if words and chance.random() < 0.5 else TEXTS)
