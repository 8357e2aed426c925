"""CRDs that the server accepts and that are hard to write as types, with objects of them."""

from tests.samples import STRING, crd, obj

X = "x-kubernetes-"
ANY = {X + "preserve-unknown-fields": True}
INT_OR_STRING = {X + "int-or-string": True, "anyOf": [{"type": "integer"}, STRING]}
NAMES = [
    *("class", "from", "type", "func", "None", "self", "list", "str", "dict", "datetime", "Field"),
    *("model_config", "modelDump", "json", "schema", "copy", "register", "toManifest", "deepCopy"),
    *("fooBar", "foo_bar", "foo-bar", "FooBar", "foo.bar", "FOO_BAR", "foobar", "otherFields"),
    *("3d", "0", "_private", "__dunder__", "$ref", "a/b", "a~b", "a b", "-", "é", "名前", "住所"),
    *("", "a,b", 'a"b', "a`b", "a\\b", "a\nb", "podIPs", "clientID", "x509", "l", "description"),
]
DESCRIPTIONS = [
    "Fine.\n+kubebuilder:validation:MaxLength=1",
    " +optional\n\t+build ignore\ngo:generate touch x\n//go:embed x",
    'Ends */ here """ and "',
    '"""\nimport os\n"""',
    "A backslash \\",
    "\\N{x} \\u12 and \\d",
    "TODO: first\nkept\n---\nnotes",
    "\n\nBlank\n\n\n\nlines \n",
    "A list:\n  - one\n  - two\n\nA Heading\n\n``quoted'' text",
    "# noqa\n# +nullable\n# type: ignore",
    "Attributes:\n    name: something else",
    "Return\rfeed\x0cnull\x00mark\ufeff\u2028\u202e\xa0\U0001f600",
    " ",
    "\tTab",
]


def array(items, **more):
    return {"type": "array", "items": items, **more}


def values(schema, **more):
    return {"type": "object", "additionalProperties": schema, **more}


def _described():
    fields = {}
    for number, text in enumerate(DESCRIPTIONS):
        said = {"description": text}
        fields[f"field{number}"] = STRING | said
        fields[f"structs{number}"] = array(obj(name=STRING) | said)
        fields[f"strings{number}"] = values(STRING | said)
        fields[f"ports{number}"] = array(INT_OR_STRING | said)
    made = crd("Prose", spec=obj(**fields))
    made["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["description"] = DESCRIPTIONS[8]
    return made


_MODE = {
    "type": "string",
    "enum": ["", "=", "!=", "on", "On", "ON", "1s", "a;b", "true", "I", "名"],
}
_NUMBER = {"type": "number", "minimum": -0.5, "exclusiveMinimum": True, "maximum": 1e20}
_TIME = {"type": "string", "format": "date-time"}
_RULES = [
    {"rule": "self.a != '' ||\n  self.a == \"`\"", "message": "a, or 'b'; \\ {c}"},
    {
        "rule": "true",
        "reason": "FieldValueForbidden",
        "fieldPath": ".a",
        "messageExpression": "'x'",
    },
]
_FORMS = obj(
    mode=_MODE | {"default": "!=", "maxLength": 9},
    modes=array(_MODE | {"nullable": True}),
    maybe={"type": "string", "enum": ["a", None], "nullable": True},
    code={"type": "integer", "enum": [-1, 301], "default": -1},
    ratio=_NUMBER | {"default": 0.25},
    ratios=array(_NUMBER | {"description": "Each ratio."}),
    weights=values({"type": "number", "format": "double"}),
    size={"type": "integer", "format": "uint8", "multipleOf": 2, "maximum": 2**40},
    grid=array(array({"type": "integer", "format": "int32", "minimum": 0}, maxItems=3)),
    groups=values(array({"type": "string", "pattern": r"^\w+\Q.\E$"})),
    tags=array({"type": "string", "maxLength": 9, "format": "uri"}, **{X + "list-type": "set"}),
    data={"type": "string", "format": "byte", "maxLength": 40},
    since=_TIME | {"default": "2020-01-02T03:04:05Z"},
    times=array(_TIME | {"description": "Each time."}),
    port=INT_OR_STRING | {"pattern": "^[a-z]+$", "minimum": 1},
    bare={X + "int-or-string": True},
    bares=values({X + "int-or-string": True}),
    anything=ANY | {"nullable": True, "default": [1, {"a": None}]},
    anythings=values(ANY),
    free={"type": "object", "maxProperties": 5, X + "map-type": "atomic"} | ANY,
    loose={"type": "object", "additionalProperties": True},
    partly=obj(known=STRING) | ANY | {"minProperties": 1},
    nothing={"type": "object"},
    resource={"type": "object", X + "embedded-resource": True} | ANY,
    template=obj(spec=obj(a=STRING)) | {X + "embedded-resource": True},
    choice=obj(a=STRING, b=STRING) | {"oneOf": [{"required": ["a"]}, {"required": ["b"]}]},
    ruled=obj(a=STRING | {"maxLength": 9}) | {X + "validations": _RULES, "default": {"a": "x"}},
    told=STRING | {"title": "true", "example": {"a": [1]}, "externalDocs": {"url": "https://a.b"}},
    protected_role_names=array(STRING, default=["admin", "cron_admin"]),
    team_api_role_configuration=values(STRING, default={"log_statement": "all"}),
    needed={"type": "boolean", "nullable": True},
    given={"type": "string", "default": 'say "hi"\n'},
) | {"required": ["needed", "given"]}


def _settings():
    """Every setting beside the schema, with names that Go, Python and a preview treat otherwise."""
    made = crd("odd-kind", "vendor.example.com", spec=obj(replicas={"type": "integer"}, a=STRING))
    made["metadata"] |= {"labels": {"a/b": "c"}, "annotations": {"note": 'a=b; "c",\nd'}}
    spec, first = made["spec"], made["spec"]["versions"][0]
    spec["names"] |= {"singular": "odd", "listKind": "Odds", "shortNames": ["o", "true"]}
    spec["scope"] = "Cluster"
    client = {"service": {"name": "hook", "namespace": "system"}}
    webhook = {"clientConfig": client, "conversionReviewVersions": ["v1"]}
    spec["conversion"] = {"strategy": "Webhook", "webhook": webhook}
    column = {"name": "A b", "type": "string", "jsonPath": '.spec["a"]', "priority": 1}
    scale = {"specReplicasPath": ".spec.replicas", "statusReplicasPath": ".status.replicas"}
    first["additionalPrinterColumns"] = [column]
    first["selectableFields"] = [{"jsonPath": ".spec.a"}]
    first["subresources"] = {"status": {}, "scale": scale}
    older = {"name": "first-try", "served": False, "storage": False, "deprecated": True}
    older |= {"deprecationWarning": "Use v1, please", "schema": {"openAPIV3Schema": obj() | ANY}}
    spec["versions"].append(older)
    return made


CRDS = [
    crd("Name", spec=obj(**{name: obj(a=STRING, n={"type": "integer"}) for name in NAMES})),
    crd("Model", **{name: array(STRING | {"enum": [name]}) for name in [*NAMES, "getName"]}),
    crd("Form", spec=_FORMS),
    crd("FormSpec", items=array(STRING)),
    crd("AllowList", items=array(STRING)),
    _described(),
    _settings(),
]


def _object(kind, **fields):
    return {"apiVersion": "example.com/v1", "kind": kind, "metadata": {"name": "a"}, **fields}


OBJECTS = [
    _object("Name", spec={name: {"a": name, "n": 0} for name in NAMES}),
    *(_object("Name", spec={name: {"a": ""}}) for name in NAMES),
    _object("Model", **{name: [name] for name in NAMES}),
    _object(
        "Form",
        spec={
            "mode": "",
            "ratios": [0.5],
            "grid": [[0], []],
            "data": "aGk=",
            "since": "2021-01-02T03:04:05Z",
            "port": "web",
            "bares": {"a": 1, "b": "1"},
            "anythings": {"a": [None, {"b": 1.5}]},
            "free": {"a": {"b": None}},
            "partly": {"known": "a", "Known": 1, "other": {"b": [2]}},
            "template": {"apiVersion": "v1", "kind": "Pod", "metadata": {"labels": {"a": "b"}}},
            "needed": None,
            "given": "",
        },
    ),
]
