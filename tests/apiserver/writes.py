"""Writes with the real server's answer, which every way of writing must give."""

from typing import NamedTuple

from tests.merge.apply.stories import GADGET, GADGET_CRD, builtin, manifest

QUOTA = {"spec": {"hard": {"cpu": "1"}}}
OWN = {"finalizers": ["a.io/a"]}
DELETED = {"metadata": OWN | {"deletionTimestamp": "2030-01-01T00:00:00Z"}}


class Write(NamedTuple):
    kind_name: str
    body: dict
    # The code of the error, or else fields of what is stored.
    answer: str | dict
    live: dict | None = None

    @property
    def kind(self):
        return GADGET if self.kind_name == GADGET.name else builtin(self.kind_name)

    def manifest(self, body):
        return manifest(self.kind, body, "write")


WRITES = {
    "a required field is missing": Write(
        "PodTemplate", {"template": {"spec": {}}}, "field-required"
    ),
    "a required field is null": Write("StorageClass", {"provisioner": None}, "field-required"),
    "a null item lacks what is required": Write("ClusterRole", {"rules": [None]}, "field-required"),
    "a null in a map is a zero value": Write(
        "ConfigMap", {"data": {"a": None}}, {"data": {"a": ""}}
    ),
    "an ignored status must be readable": Write(
        "ResourceQuota", QUOTA | {"status": {"used": {"cpu": "lots"}}}, "value-format"
    ),
    "an ignored status may lack what is required": Write(
        "Namespace", {"status": {"conditions": [{"type": "A"}]}}, {"kind": "Namespace"}
    ),
    "an update keeps a node's status": Write(
        "Node",
        {"status": {"volumesInUse": ["b"]}},
        {"status": {"volumesInUse": ["a"]}},
        live={"status": {"volumesInUse": ["a"]}},
    ),
    "a built-in object that is being deleted gains no finalizer": Write(
        "ConfigMap", {"metadata": {"finalizers": ["a.io/a", "a.io/b"]}}, "metadata-invalid", DELETED
    ),
    "a custom resource that is being deleted gains no finalizer": Write(
        GADGET.name, {"metadata": {"finalizers": ["a.io/a", "a.io/b"]}}, "metadata-invalid", DELETED
    ),
    "a CRD is not named after its plural": Write(
        "CustomResourceDefinition", {"spec": GADGET_CRD["spec"]}, "crd-metadata"
    ),
    "an object is too large": Write(
        GADGET.name, {"spec": {"values": {"a": "a" * 3_200_000}}}, "object-too-large"
    ),
}


def holds(stored, fields):
    """Whether an object has these fields, beside any others."""
    if not isinstance(fields, dict):
        return stored == fields
    return all(holds((stored or {}).get(name), each) for name, each in fields.items())
