"""Shorthand for CRDs that differ from a sound one in one way."""

import json
from dataclasses import dataclass

from tests.samples import PRESERVE, STRING, crd, obj

INTEGER = {"type": "integer"}
EMBEDDED = {"type": "object", "x-kubernetes-embedded-resource": True}
INT_OR_STRING = {"x-kubernetes-int-or-string": True}
EITHER = [INTEGER, STRING]
STATUS = {"subresources": {"status": {}}}
SERVICE = {"name": "hook", "namespace": "system"}
APPROVAL = "api-approved.kubernetes.io"
ALL_PAIRS = "self.all(a, self.exists_one(b, a == b))"


@dataclass(frozen=True)
class Case:
    crd: dict
    code: str | None = None
    path: str | None = None


def changed(made, *pointer, **values):
    """`made` with values set in the mapping at a pointer. None removes a key."""
    made = holder = json.loads(json.dumps(made))
    for step in pointer:
        holder = holder[step]
    holder.update(values)
    for key in [key for key, value in values.items() if value is None]:
        del holder[key]
    return made


def field(schema):
    return crd(spec=obj(x=schema))


def root(made=None, **keywords):
    at = ("spec", "versions", 0, "schema", "openAPIV3Schema")
    return changed(made or field(STRING), *at, **keywords)


def spec(**values):
    return changed(field(STRING), "spec", **values)


def names(**values):
    return changed(field(STRING), "spec", "names", **values)


def metadata(**values):
    return changed(field(STRING), "metadata", **values)


def version(made=None, **values):
    return changed(made or field(STRING), "spec", "versions", 0, **values)


def versions(first, *others):
    """One CRD with the only version of each, as v1, v2 and so on."""
    later = [
        each["spec"]["versions"][0] | {"name": f"v{number}", "storage": False}
        for number, each in enumerate(others, 2)
    ]
    return changed(first, "spec", versions=first["spec"]["versions"] + later)


def protected(approval=None):
    made = crd(group="widgets.k8s.io", spec=PRESERVE)
    return changed(made, "metadata", annotations=approval and {APPROVAL: approval})


def webhook(reviews=("v1",), strategy="Webhook", **client):
    hook = {"clientConfig": client, "conversionReviewVersions": list(reviews)}
    return spec(conversion={"strategy": strategy, "webhook": hook})


def column(**values):
    given = {"name": "X", "type": "string", "jsonPath": ".spec.x"} | values
    return version(additionalPrinterColumns=[given])


def scale(**values):
    given = {"specReplicasPath": ".spec.x", "statusReplicasPath": ".status.x"} | values
    return version(subresources={"scale": given})


def selectable(*paths, made=None):
    return version(made, selectableFields=[{"jsonPath": path} for path in paths])


def array(items, list_type=None, keys=None, **keywords):
    markers = {"x-kubernetes-list-type": list_type, "x-kubernetes-list-map-keys": keys}
    given = {marker: value for marker, value in markers.items() if value}
    return {"type": "array", "items": items} | given | keywords


def keyed(key=STRING, keys=("name",), required=("name",)):
    return array(obj(name=key) | {"required": list(required)}, "map", list(keys))


def ruled(schema, rule, **fields):
    return schema | {"x-kubernetes-validations": [{"rule": rule} | fields]}


def resource(**header):
    return EMBEDDED | PRESERVE | {"properties": header}


def refused(code, path, **crds):
    return {name: Case(made, code, path) for name, made in crds.items()}


def in_field(code, path="spec.x", **schemas):
    return refused(code, path, **{name: field(schema) for name, schema in schemas.items()})
