"""Seeded CRDs: a sound one with a random schema, and then a few things done to it."""

import random
from copy import deepcopy

from tests.samples import crd

X = "x-kubernetes-"
NAMES = ["a", "b", "name", "port", "metadata", "kind", "apiVersion", "spec", "labels", "x.y"]
VALUES = [
    *(None, True, False, 0, 1, -3, 7, 1.5, "", "a", "abc", "a b", "v1", "2024-01-02"),
    *([], ["a"], ["a", "a"], [1], [{"a": 1}], [None], {}, {"a": "x"}, {"a": {"b": 1}}, {"a": None}),
    {"name": "a/b"},
    {"apiVersion": "v1", "kind": "Pod"},
    {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "a", "labels": {"a b": "c"}}},
]
INT_OR_STRING = [{"type": "integer"}, {"type": "string"}]
RULES = [
    *({"rule": rule} for rule in ("true", "false", "self == oldSelf", "self ==", "", " ", "1")),
    *({"rule": rule} for rule in ("self.size() > 1", "has(self.a)", "self > 0", "true ||\nfalse")),
    {"rule": "self.all(a, self.exists_one(b, a == b))"},
    *({"rule": "true", "message": message} for message in ("fine", " ", "a\nb")),
    *({"rule": "true", "messageExpression": each} for each in ("'a'", "1", " ")),
    *({"rule": "false", "fieldPath": path} for path in (".a", "['b']", "a", ".spec.a")),
    *({"rule": "true", "reason": reason} for reason in ("FieldValueForbidden", "Other")),
    {"rule": "true", "optionalOldSelf": True},
    {"rule": "oldSelf.hasValue()", "optionalOldSelf": True},
]
KEYWORDS = {
    "type": ["object", "array", "string", "integer", "number", "boolean", "null", "int", ""],
    "default": VALUES,
    "example": [1],
    "enum": [[], ["a", "b"], [1, None], [{}]],
    "nullable": [True, False],
    "description": ["text", ""],
    "title": ["text"],
    "format": ["date", "int32", "other", "byte", "k8s-short-name", "int-or-string"],
    "pattern": ["^a+$", "(?=a)", "[", r"\p{L}", r"(a)\1"],
    "required": [[], ["a"], ["name", "port"], ["other"]],
    "uniqueItems": [True, False],
    "exclusiveMinimum": [True],
    "minimum": [0, 2, 0.5],
    "multipleOf": [2, 0],
    **{key: [0, 2, -1] for key in ("maxLength", "minLength", "maxItems", "minItems")},
    **{key: [0, 1] for key in ("maxProperties", "minProperties")},
    "additionalProperties": [True, False, {}, {"type": "string"}, {"type": "string", "default": 1}],
    "properties": [{}, {"a": {}}, {"name": {"type": "string"}}, {"metadata": {"type": "object"}}],
    "items": [{}, {"type": "string"}, {"type": "object"}, [{"type": "string"}], [], True],
    "anyOf": [INT_OR_STRING, INT_OR_STRING[::-1], [], [{"required": ["a"]}]],
    "allOf": [[{"anyOf": INT_OR_STRING}], [{}, {"anyOf": INT_OR_STRING}], [{"items": {}}], []],
    "oneOf": [INT_OR_STRING, [{"properties": {"a": {}}}, {"properties": {"spec": {}}}]],
    "not": [{}, {"properties": {"b": {"items": {}}}}],
    X + "preserve-unknown-fields": [True, True, False],
    X + "embedded-resource": [True, False],
    X + "int-or-string": [True, False],
    X + "list-type": ["atomic", "set", "map", "other", ""],
    X + "list-map-keys": [[], ["name"], ["a", "a"], ["name", "port"]],
    X + "map-type": ["atomic", "granular", "other"],
    X + "validations": [[], *([rule] for rule in RULES)],
}
RARE_KEYWORDS = {
    "$ref": ["#/a", ""],
    "$schema": ["draft4"],
    "id": ["a"],
    "definitions": [{}, {"a": {"uniqueItems": True}}],
    "dependencies": [{}, {"a": ["b"]}, {"a": {"id": "a"}}],
    "patternProperties": [{}, {"a": {"id": "a"}}],
    "additionalItems": [False, {}],
    "externalDocs": [{"url": "a"}],
    "const": [1],
    X + "patch-strategy": ["merge"],
}
WORDS = ["", "a", "v1", "v2", "A", "1a", "a-", "a.b", "a_b", "é", "a" * 61, "a" * 64, "Gadget"]
PATHS = ["", ".", ".spec", ".spec.a", ".spec.name", ".status.a", "spec.a", ".a", ".metadata.name"]
PATHS += [".spec['a']", ".spec.a.b", ".spec..a", ".spec.port", ".kind"]
URLS = ["https://a.example/x", "http://a.example", "https://", "a.example", "https://u@a.example"]
URLS += ["https://a.example?x", "https://a.example?#", "https://a.example#x", "HTTPS://a:1", ""]
URLS += ["https://a:x", "https://a b", "https://a/%zz", "https://[::1]:8", "unapproved", "/a"]


def random_crd(seed):
    rng = random.Random(seed)
    made = crd()
    versions = made["spec"]["versions"]
    root = {"type": "object", "properties": {"spec": _object(rng, 2)}}
    root["properties"] |= {
        name: _field(rng, name, 1) for name in rng.sample(NAMES, rng.randint(0, 2))
    }
    versions[0]["schema"]["openAPIV3Schema"] = root
    if rng.random() < 0.3:
        versions[0]["subresources"] = {"status": {}}
    changes = rng.choices(
        [_keyword, _header, _version, _anything], [10, 2, 3, 1], k=rng.randint(0, 4)
    )
    if rng.random() < 0.3:
        changes.insert(rng.randint(0, len(changes)), _second_version)
    for change in sorted(changes, key=lambda change: change is _anything):
        change(rng, made)
    return made


def mutated(original, seed):
    """A real CRD with one or two changes."""
    rng, made = random.Random(seed), deepcopy(original)
    changes = rng.choices(
        [_keyword, _header, _version, _anything], [6, 1, 2, 2], k=rng.randint(1, 2)
    )
    for change in sorted(changes, key=lambda change: change is _anything):
        change(rng, made)
    return made


def _pick(rng, choices):
    return deepcopy(rng.choice(choices))


def _some(rng, **choices):
    """The first choice mostly, and sometimes another or none."""
    return {
        key: deepcopy(values[0]) if rng.random() < 0.7 else _pick(rng, values)
        for key, values in choices.items()
        if rng.random() < 0.9
    }


def _object(rng, depth):
    names = rng.sample(NAMES, rng.randint(1, 3))
    return {"type": "object", "properties": {name: _field(rng, name, depth) for name in names}}


def _field(rng, name, depth):
    usual = {"metadata": "object", "kind": "string", "apiVersion": "string"}.get(name)
    if usual and rng.random() < 0.8:
        return {"type": usual}
    schema = _schema(rng, depth)
    if rng.random() < 0.12:
        schema["default"] = _value(rng, schema)
    if rng.random() < 0.08:
        schema[X + "validations"] = [_pick(rng, RULES[:3] if rng.random() < 0.6 else RULES)]
    return schema


def _schema(rng, depth):
    match rng.randint(0, 10 if depth else 4):
        case 0 | 1 | 2:
            return {"type": rng.choice(["string", "string", "integer", "number", "boolean"])}
        case 3:
            return {X + "int-or-string": True, "anyOf": deepcopy(INT_OR_STRING)}
        case 4:
            return {"type": "object", X + "preserve-unknown-fields": True}
        case 5:
            return {"type": "object", "additionalProperties": _field(rng, "", depth - 1)}
        case 6:
            return {"type": "array", "items": _field(rng, "", depth - 1)}
        case 7:
            items = _object(rng, depth - 1) | {"required": ["name"]}
            items["properties"]["name"] = {"type": "string"}
            markers = {X + "list-type": "map", X + "list-map-keys": ["name"]}
            return {"type": "array", "items": items} | markers
        case 8:
            labels = {"type": "object", "additionalProperties": {"type": "string"}}
            metadata = {
                "type": "object",
                "properties": {"name": {"type": "string"}, "labels": labels},
            }
            resource = _object(rng, depth - 1) | {X + "embedded-resource": True}
            resource["properties"]["metadata"] = metadata
            return resource
    return _object(rng, depth - 1)


def _value(rng, schema):
    """Mostly one that fits."""
    if rng.random() < 0.15:
        return _pick(rng, VALUES)
    if schema.get("type") == "array":
        return [_value(rng, schema["items"]) for _ in range(rng.randint(0, 2))]
    if "additionalProperties" in schema:
        return {"key": _value(rng, schema["additionalProperties"])}
    if schema.get("type") == "object":
        fields = schema.get("properties", {}).items()
        value = {name: _value(rng, each) for name, each in fields if rng.random() < 0.8}
        return value | (
            {"apiVersion": "v1", "kind": "Pod"} if X + "embedded-resource" in schema else {}
        )
    return {"string": "a", "boolean": True}.get(schema.get("type"), 1)


def _schemas(schema):
    if isinstance(schema, dict):
        yield schema
        inner = [*schema.get("properties", {}).values()]
        inner += [schema.get(key) for key in ("items", "additionalProperties", "not")]
        inner += [each for key in ("allOf", "anyOf", "oneOf") for each in schema.get(key, ())]
        for each in inner:
            yield from _schemas(each)


def _keyword(rng, made):
    root = rng.choice(made["spec"]["versions"]).get("schema", {}).get("openAPIV3Schema", {})
    schema = rng.choice(list(_schemas(root)))
    if schema and rng.random() < 0.15:
        del schema[rng.choice(list(schema))]
        return
    keywords = RARE_KEYWORDS if rng.random() < 0.1 else KEYWORDS
    keyword = "default" if rng.random() < 0.1 else rng.choice(list(keywords))
    schema[keyword] = _pick(rng, (KEYWORDS | RARE_KEYWORDS)[keyword])


def _second_version(rng, made):
    versions = made["spec"]["versions"]
    versions.append(deepcopy(versions[0]) | {"name": "v2", "storage": rng.random() < 0.1})


def _header(rng, made):
    spec, metadata = made["spec"], made["metadata"]
    match rng.randint(0, 7):
        case 0:
            spec["names"][rng.choice(["plural", "singular", "kind", "listKind"])] = rng.choice(
                WORDS
            )
        case 1:
            spec["names"][rng.choice(["shortNames", "categories"])] = rng.sample(WORDS, 2)
        case 2:
            spec["group"] = rng.choice(
                [*WORDS, "k8s.io", "a.k8s.io", "x-k8s.io", "a.kubernetes.io"] + ["b.k8s.io"] * 9
            )
            metadata["name"] = f"{spec['names']['plural']}.{spec['group']}"
            metadata["annotations"] = {"api-approved.kubernetes.io": rng.choice(URLS)}
        case 3:
            spec |= _some(
                rng, scope=["Cluster", "cluster", ""], preserveUnknownFields=[False, True]
            )
        case 4:
            word, key = rng.choice(WORDS), rng.choice(["name", "generateName", "namespace"])
            owner = _some(
                rng, apiVersion=["v1", "a/b/c"], kind=["Pod", "Event"], name=["a"], uid=["1"]
            )
            options = {key: word, "labels": {word: word}, "annotations": {word: word}}
            options |= {"finalizers": [word], "ownerReferences": [owner]}
            metadata.update([rng.choice(list(options.items()))])
        case _:
            paths = ["/convert", "", "/", "//", "a", "/a/", "/a//", "/A", "/a//b"]
            service = _some(rng, name=["a", ""], namespace=["a"], port=[443, 0, 65536], path=paths)
            clients = [{"service": service}, {"url": rng.choice(URLS)}] * 3 + [{}]
            clients += [
                {"service": service, "url": ""},
                {"service": service, "caBundle": rng.choice(["Cg==", "Cg", "\n"])},
            ]
            reviews = [["v1"], [], ["v2"], ["v1beta1", "v1beta1"], ["v1", "V"]]
            webhook = _some(
                rng, clientConfig=[rng.choice(clients)], conversionReviewVersions=reviews
            )
            spec["conversion"] = _some(rng, strategy=["Webhook", "None", "none"], webhook=[webhook])


def _version(rng, made):
    versions = made["spec"]["versions"]
    match rng.randint(0, 6):
        case 0:
            change = _some(rng, name=["v3", *WORDS], storage=[True, False], served=[True, False])
        case 1:
            warnings = ["Use v2.", "", "a\nb", "é" * 128, "é" * 129, "a\u00a0b", "a\tb"]
            change = _some(rng, deprecated=[True, False], deprecationWarning=warnings)
        case 2:
            column = _some(
                rng,
                name=["A"],
                type=["date", "array"],
                format=["int32", "uri"],
                jsonPath=[".a", *PATHS],
            )
            change = {"additionalPrinterColumns": [column] * rng.randint(0, 2)}
        case 3:
            scale = _some(
                rng,
                specReplicasPath=[".spec.a", *PATHS],
                statusReplicasPath=[".status.a", *PATHS],
                labelSelectorPath=PATHS,
            )
            change = {"subresources": _some(rng, status=[{}, None], scale=[scale])}
        case 4:
            change = {"schema": {}} if rng.random() < 0.2 else {}
        case _:
            paths = rng.choices(PATHS, k=rng.randint(0, 2))
            change = {"selectableFields": [{"jsonPath": path} for path in paths]}
    for version in versions if rng.random() < 0.5 else [rng.choice(versions)]:
        version |= deepcopy(change)


def _places(value):
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from _places(value[key])


def _anything(rng, made):
    """Any value, anywhere but in the two fields that say where the request goes."""
    places = [
        place
        for place in _places(made)
        if place[0] is not made or place[1] not in ("apiVersion", "kind")
    ]
    holder, key = rng.choice(places)
    holder[key] = _pick(rng, VALUES)
