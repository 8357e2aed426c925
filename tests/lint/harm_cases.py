"""CRDs with one harmful thing each, and their twins that are well made."""

from typing import NamedTuple

from schemas.documents import write_yaml

STRING, INTEGER = {"type": "string"}, {"type": "integer"}
RULES, LIST_TYPE = "x-kubernetes-validations", "x-kubernetes-list-type"
IMMUTABLE = STRING | {RULES: [{"rule": "self == oldSelf"}]}


def obj(*required, **properties):
    return {"type": "object", "properties": properties} | (
        {"required": list(required)} if required else {}
    )


def array(items, **more):
    return {"type": "array", "items": items, **more}


def version(spec=None, status=None, name="v1", required=("spec",), **entry):
    fields = {"spec": spec or obj(a=STRING)} | ({"status": status} if status else {})
    schema = {"openAPIV3Schema": obj(*required, **fields)}
    made = {"name": name, "served": True, "storage": name == "v1", "schema": schema}
    return made | ({"subresources": {"status": {}}} if status else {}) | entry


def column(kind, path):
    return {"additionalPrinterColumns": [{"name": "C", "type": kind, "jsonPath": path}]}


def scaled(path, replicas=INTEGER):
    scale = {"specReplicasPath": path, "statusReplicasPath": ".status.replicas"}
    subresources = {"status": {}, "scale": scale}
    return version(obj(replicas=replicas), obj(replicas=INTEGER), subresources=subresources)


def patterned(pattern, **more):
    return version(obj(a=STRING | {"pattern": pattern} | more))


class Case(NamedTuple):
    name: str
    code: str | None
    versions: list
    spec: dict | None = None

    @property
    def crd(self):
        group = f"{self.name.replace('_', '-')}.example.com"
        names = {"kind": "Widget", "plural": "widgets"}
        spec = {"group": group, "names": names, "scope": "Cluster", "versions": self.versions}
        return {
            "apiVersion": "apiextensions.k8s.io/v1",
            "kind": "CustomResourceDefinition",
            "metadata": {"name": f"widgets.{group}"},
            "spec": spec | (self.spec or {}),
        }

    @property
    def files(self):
        return {"crd.yaml": write_yaml(self.crd)}

    def __str__(self):
        return self.name


def cases(code, **versions):
    return [Case(name, code, x if type(x) is list else [x]) for name, x in versions.items()]


CONDITION = obj("type", "status", type=STRING, status=STRING)
CONDITIONS = array(CONDITION, **{LIST_TYPE: "map", "x-kubernetes-list-map-keys": ["type"]})
NAMED = obj("name", name=STRING, size=INTEGER)
DEFAULTED = INTEGER | {"default": 3}
READY = '.status.conditions[?(@.type=="Ready")]'
WIDE = obj(a=STRING, b=STRING)
HARMFUL = [
    *cases(
        "immutability-escaped",
        optional=version(obj(a=IMMUTABLE)),
        beside_a_rule=version(obj(a=IMMUTABLE) | {RULES: [{"rule": "true"}]}),
        optional_parent=version(obj(disk=obj("a", "b", a=IMMUTABLE, b=IMMUTABLE))),
        optional_spec=version(obj("a", a=IMMUTABLE), required=()),
        compared=version(obj(b=obj("a", a=STRING) | {RULES: [{"rule": "self.a == oldSelf.a"}]})),
    ),
    *cases("status-without-subresource", plain=version(status=WIDE, subresources={})),
    *cases(
        "status-field-required",
        phase=version(status=obj("phase", "size", phase=STRING, size=INTEGER, note=STRING)),
        whole_status=version(status=WIDE, required=("spec", "status")),
    ),
    *cases(
        "conditions-not-map",
        conditions=version(status=obj(conditions=array(CONDITION))),
        optional_type=version(
            status=obj(conditions=array(obj(type=STRING, status=STRING), **{LIST_TYPE: "atomic"}))
        ),
    ),
    *cases("list-not-shared", named=version(obj(users=array(NAMED)))),
    *cases(
        "pattern-unanchored",
        no_anchor=patterned("[a-z]+"),
        no_end=patterned("^[a-z][-a-z]*[a-z]"),
        no_start=patterned("[0-9]+s$"),
        alternatives=patterned("^on|off$"),
        words=patterned("on|off"),
    ),
    *cases(
        "default-never-applied",
        no_spec=version(obj(size=DEFAULTED, a=STRING), required=()),
        settings=version(obj(retry=obj(attempts=DEFAULTED))),
        on_items=version(obj(sizes=array(DEFAULTED))),
    ),
    *cases(
        "column-always-empty",
        column_type=version(**column("integer", ".spec.a")),
        in_items=version(status=obj(conditions=CONDITIONS), **column("string", f"{READY}.statsu")),
        no_filter=version(
            status=obj(conditions=CONDITIONS), **column("string", ".status.conditions.type")
        ),
    ),
    *cases(
        "column-path-unknown", no_field=version(obj(size=STRING), **column("string", ".spec.siez"))
    ),
    *cases(
        "scale-path-unknown",
        misspelt=scaled(".spec.replica"),
        scale_type=scaled(".spec.replicas", STRING),
    ),
    *cases(
        "version-loses-fields",
        not_stored=[version(), version(WIDE, name="v2")],
        erased=[version(WIDE), version(name="v1beta1")],
    ),
    *cases("object-emptied", emptied=version(obj(a={"type": "object"}))),
    *cases("metadata-loses-labels", labels=version(obj(metadata={"type": "object"}))),
    *cases(
        "nested-objects-emptied",
        nested=version(obj(a={"type": "object", "additionalProperties": True})),
    ),
    *cases(
        "required-field-pruned",
        undeclared=version(obj("b", a=STRING)),
        misspelt_required=version(obj("a", "siez", a=STRING, size=STRING)),
    ),
    *cases(
        "no-valid-value",
        bounds=version(obj(a=INTEGER | {"minimum": 2, "maximum": 1})),
        enum=version(obj(a=STRING | {"enum": [1, 2]})),
    ),
]
_WEBHOOK = {"conversionReviewVersions": ["v1"], "clientConfig": {"url": "https://example.com"}}
SOUND = [
    *cases(
        None,
        required=version(obj("a", a=IMMUTABLE)),
        defaulted=version(obj(a=IMMUTABLE | {"default": "x"})),
        guarded=version(obj(a=IMMUTABLE) | {RULES: [{"rule": "has(self.a) == has(oldSelf.a)"}]}),
        guarded_otherwise=version(obj(a=IMMUTABLE) | {RULES: [{"rule": "has(self.a)"}]}),
        status=version(status=obj(conditions=CONDITIONS), **column("string", f"{READY}.status")),
        only_field=version(status=obj("a", a=STRING)),
        atomic=version(obj(users=array(NAMED, **{LIST_TYPE: "atomic"}))),
        in_atomic=version(obj(groups=array(obj(users=array(NAMED))))),
        ordered=version(obj(steps=array(NAMED))),
        references=version(obj(refs=array(obj("name", name=STRING, namespace=STRING)))),
        anchored=patterned("^(a|b)+$"),
        each_anchored=patterned("^$|^[a-z]+$"),
        prefix=patterned("^(http|https)://"),
        suffix=patterned(r"\.ya?ml$"),
        any_rest=patterned("^oci://.+"),
        not_blank=patterned(r"\S+"),
        formatted=patterned("[0-9]+", format="date"),
        switch=version(obj(tls=obj(port=DEFAULTED, secret=STRING))),
        default_parent=version(obj(retry=obj(attempts=DEFAULTED) | {"default": {}})),
        shown_as_text=version(obj(a=INTEGER), **column("string", ".spec.a")),
        age=version(**column("date", ".metadata.creationTimestamp")),
        scale=scaled(".spec.replicas"),
        same_versions=[version(), version(name="v2")],
        unserved=[version(WIDE), version(name="v2", served=False)],
    ),
    Case(
        "converted",
        None,
        [version(), version(WIDE, name="v2")],
        {"conversion": {"strategy": "Webhook", "webhook": _WEBHOOK}},
    ),
]
