"""v1beta1 CRDs of our own, and what the schema of `spec.x` becomes under v1."""

from tests.apiserver.crd.building import EITHER, INT_OR_STRING, array, keyed
from tests.samples import PRESERVE, STRING, obj

OBJECT = {"type": "object"}

GADGET = """\
apiVersion: apiextensions.k8s.io/v1beta1
kind: CustomResourceDefinition
metadata:
  name: gadgets.example.k8s.io
spec:
  group: example.k8s.io
  version: v1
  names: {kind: Gadget, plural: gadgets}
  subresources:
    status: {}
  additionalPrinterColumns:
  - {name: Size, type: integer, JSONPath: .spec.size}
  validation:
    openAPIV3Schema:
      properties:
        metadata: {type: object, description: The usual.}
        spec:
          properties:
            size: {type: integer}
            values: {type: object}
"""

MENDED = {
    "no type": ({"properties": {"a": STRING}}, obj(a=STRING)),
    "any value": ({}, PRESERVE),
    "no items": ({"type": "array"}, array(PRESERVE)),
    "type's name": ({"type": "int"}, {"type": "integer"}),
    "free object": (OBJECT, OBJECT | PRESERVE),
    "map of anything": (OBJECT | {"additionalProperties": True}, OBJECT | PRESERVE),
    "int or string": ({"oneOf": EITHER[::-1]}, INT_OR_STRING),
    "already marked": (INT_OR_STRING | {"anyOf": EITHER}, INT_OR_STRING | {"anyOf": EITHER}),
    "repeated type": (
        {"anyOf": [STRING | {"format": "ipv4"}, STRING | {"format": "ipv6", "title": "Six"}]},
        STRING | {"anyOf": [{"format": "ipv4"}, {"format": "ipv6"}]},
    ),
    "union": ({"oneOf": [STRING, array(STRING)]}, PRESERVE),
    "fields in branches": (
        obj(a=STRING) | {"oneOf": [obj(b=STRING), obj(c=STRING)]},
        obj(a=STRING) | PRESERVE,
    ),
    "optional key": (keyed(required=()), keyed()),
    "set of objects": (
        array(obj(a=STRING), "set"),
        array(obj(a=STRING) | {"x-kubernetes-map-type": "atomic"}, "set"),
    ),
}


def beta(schema=None, **spec):
    validation = {"openAPIV3Schema": obj(spec=obj(x=schema), status=obj(a=STRING))}
    return {
        "apiVersion": "apiextensions.k8s.io/v1beta1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": "gadgets.example.com"},
        "spec": {
            "group": "example.com",
            "version": "v1",
            "names": {"kind": "Gadget", "plural": "gadgets"},
        }
        | ({} if schema is None else {"validation": validation})
        | spec,
    }


WITH_WEBHOOK = beta(
    STRING,
    versions=[{"name": "v1", "served": True, "storage": True}, {"name": "v2", "served": False}],
    preserveUnknownFields=False,
    conversion={"strategy": "Webhook", "webhookClientConfig": {"url": "https://hook.example"}},
)
