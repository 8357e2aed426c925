"""PersistentVolumeClaim, and its spec in ephemeral volumes and StatefulSets.

Upstream: k8s.io/kubernetes/pkg/registry/core/persistentvolumeclaim
"""

from collections.abc import Iterator
from dataclasses import replace

from schemas.apiserver import codes
from schemas.apiserver.strategies.builtin.rules import (
    Condition,
    Value,
    check,
    default,
    dns_label,
    dns_subdomain,
    gated,
    immutable,
    one_of,
    positive,
    prepare,
    reported_as,
    required,
    rules,
    update,
    warning,
)
from schemas.json_types import JsonObject
from schemas.problems import Problem

CLASS_ANNOTATION = "volume.beta.kubernetes.io/storage-class"

_CLAIM, _SPEC = "core.v1.PersistentVolumeClaim", "core.v1.PersistentVolumeClaimSpec"
_BOTH_SPECS = f"{_SPEC} core.v1.PersistentVolumeSpec"
_STORED = ("PersistentVolumeClaim",)
_SHARED_MODES = ("ReadWriteOnce", "ReadOnlyMany", "ReadWriteMany")
_DATA_SOURCES = ("dataSource", "dataSourceRef")
_CLONED = (("", "PersistentVolumeClaim"), ("snapshot.storage.k8s.io", "VolumeSnapshot"))
_ONLY_WHEN_BOUND = (
    "until the claim is bound. If it is bound, give the cluster's copy as the old object"
)


def _names(field: str) -> Condition:
    return Condition(f"{field} is not empty", lambda spec: spec[field])


rules(_CLAIM, {"status.phase": default("Pending")})
rules(
    _BOTH_SPECS,
    {
        "accessModes": required,
        "accessModes[]": one_of(*_SHARED_MODES, "ReadWriteOncePod").at("^"),
        "volumeMode": (default("Filesystem"), one_of("Filesystem", "Block")),
    },
)
rules(
    _SPEC,
    {
        "storageClassName": dns_subdomain.when(_names("storageClassName")),
        "volumeAttributesClassName": (
            gated.until(33).only_in(*_STORED),
            dns_subdomain.when(_names("volumeAttributesClassName")).since(34),
        ),
        "volumeMode": immutable.at("/volumeMode").only_in(*_STORED),
        "dataSource.name dataSource.kind dataSourceRef.name dataSourceRef.kind": required,
        "dataSourceRef.namespace": dns_label.when(_names("dataSourceRef.namespace")),
        "resources.requests{}": reported_as("^^[storage]"),
    },
)


@check(_BOTH_SPECS, "accessModes")
def one_pod_stands_alone(spec: Value) -> Iterator[Problem]:
    """ReadWriteOncePod goes with no other mode."""
    modes = spec["accessModes"]
    if "ReadWriteOncePod" in modes and any(each in modes for each in _SHARED_MODES):
        yield modes.refuse("must not have ReadWriteOncePod beside another mode")


@check(_SPEC, "resources.requests", always=True)
def requests_storage(spec: Value) -> Iterator[Problem]:
    """Requests more than 0 of storage."""
    size = spec["resources.requests"]["storage"]
    yield from (positive if size.is_set else required).action(size) or ()


@check(_SPEC, "dataSource dataSourceRef")
def data_source_groups(spec: Value) -> Iterator[Problem]:
    """Any kind but PersistentVolumeClaim has an apiGroup, which is a DNS subdomain."""
    old = spec.old
    is_excused = spec.kind in _STORED and old.each("dataSource.apiGroup", "dataSourceRef.apiGroup")
    for source in spec.each(*_DATA_SOURCES):
        if not source["apiGroup"]:
            if source["kind"].text != "PersistentVolumeClaim":
                yield source["apiGroup"].missing("unless kind is PersistentVolumeClaim", at="^")
        elif not is_excused:
            yield from dns_subdomain.action(source["apiGroup"]) or ()


@check(_SPEC, "dataSource")
def data_sources_agree(spec: Value) -> Iterator[Problem]:
    """Names the same object as dataSourceRef, and is left out if that has a namespace."""
    source, reference = spec["dataSource"], spec["dataSourceRef"]
    if reference["namespace"]:
        yield source.forbid("when dataSourceRef has a namespace", at="^")
    elif reference.is_set and _local(reference) != source.json:
        yield source.refuse("must have the apiGroup, kind and name of dataSourceRef", at="^")


def _local(reference: Value) -> JsonObject:
    return {each.name: each.json for each in reference if each.name != "namespace"}


@prepare(_SPEC, "dataSource dataSourceRef", only_in=_STORED)
def paired_data_sources(spec: Value) -> Iterator[Problem]:
    """Each defaults to the other. The server drops a dataSourceRef that has a namespace, and a
    dataSource without a dataSourceRef unless it is a PersistentVolumeClaim or a VolumeSnapshot.
    """
    source, reference, old = spec["dataSource"], spec["dataSourceRef"], spec.old
    if reference["namespace"] and "dataSourceRef" not in old:
        phrase = "is dropped, as the feature gate for its namespace is off by default"
        yield reference.refuse(phrase, code=codes.FIELD_GATED)
        reference.drop()
    is_cloned = (source["apiGroup"].text, source["kind"].text) in _CLONED
    if source.is_set and not (reference.is_set or is_cloned or old.each(*_DATA_SOURCES)):
        phrase = "is dropped, as it is neither a PersistentVolumeClaim nor a VolumeSnapshot"
        yield source.refuse(phrase, fix="Use dataSourceRef", code=codes.FIELD_GATED)
        source.drop()
    _pair(spec)
    # A claim may have been stored before there were two fields.
    _pair(old)


def _pair(spec: Value) -> None:
    source, reference = spec["dataSource"], spec["dataSourceRef"]
    if source.is_set:
        reference.default(_local(source))
    elif reference.is_set and not reference["namespace"]:
        source.set(_local(reference))


@update(
    _SPEC,
    "accessModes selector dataSource dataSourceRef resources.limits",
    freezes=True,
    only_in=_STORED,
)
def frozen_spec(spec: Value) -> Iterator[Problem]:
    """Cannot be changed."""
    for place in spec.differences(spec.old):
        field = place.pointer[1]
        if field == "resources" and place.pointer[2:] == ("requests", "storage"):
            if not _is_bound(spec):
                yield place.frozen(_ONLY_WHEN_BOUND, at="/spec")
        elif field not in ("volumeName", "storageClassName", "volumeAttributesClassName"):
            yield place.frozen(at="/spec")
            return


def _is_bound(spec: Value) -> bool:
    return spec.root["status.phase"].text == "Bound"


@update(_SPEC, "volumeName", only_in=_STORED)
def frozen_volume_name(spec: Value) -> Iterator[Problem]:
    """Cannot be changed once set."""
    if (name := spec["volumeName"]).old and name.changed:
        yield name.frozen("once set", at="/spec")


@update(_CLAIM, "spec.storageClassName", only_in=_STORED)
def frozen_class(claim: Value) -> Iterator[Problem]:
    """Cannot be changed once set. It may take the place of the beta storage-class annotation."""
    name = claim["spec.storageClassName"]
    annotation = claim["metadata.annotations"][CLASS_ANNOTATION]
    was_annotated = annotation.old.is_set
    is_added = name.is_set and not name.old.is_set
    is_moved = is_added and was_annotated and name.text == annotation.old.text
    if annotation.text != annotation.old.text and (annotation.is_set or not is_moved):
        yield dotted(annotation.frozen())
    if name.changed and not (is_moved or (is_added and not was_annotated)):
        yield name.frozen("once the claim has a class", at="/spec")


def dotted(problem: Problem) -> Problem:
    """An error about an annotation, whose key the server's path has after a dot."""
    return replace(problem, server_path=".".join(map(str, problem.pointer)))


@update(_SPEC, "resources.requests", only_in=_STORED)
def no_shrinking(spec: Value) -> Iterator[Problem]:
    """Only a bound claim can be resized, and never below the volume's present size."""
    size, status = spec["resources.requests"]["storage"], spec.root["status"]
    if size.quantity >= size.old.quantity:
        return
    is_recovering = status["allocatedResources"] or status["allocatedResourceStatuses"]
    capacity, at = status["capacity"]["storage"], "/spec.resources.requests.storage"
    if spec.minor < 32 and not is_recovering:
        yield size.invalid(f"must not be less than the old {size.old.text}", at=at)
    elif size.quantity <= capacity.quantity:
        phrase = f"must stay above the volume's present size of {capacity.text or 0}"
        yield size.invalid(phrase, at=at)


@update(_SPEC, "volumeAttributesClassName", only_in=_STORED)
def attributes_class_of_bound_claim(spec: Value) -> Iterator[Problem]:
    """Only a bound claim can change it, and none can remove the class that its volume has."""
    name = spec["volumeAttributesClassName"]
    if name.changed and not (_is_bound(spec) and (spec.minor >= 34 or name.is_set)):
        yield name.frozen(_ONLY_WHEN_BOUND, at="/spec")
    current = spec.root["status.currentVolumeAttributesClassName"]
    yield from attributes_class_change(name, is_in_use=current.is_set)


def attributes_class_change(name: Value, is_in_use: bool) -> Iterator[Problem]:
    """The error of an update to a claim's or a volume's `volumeAttributesClassName`."""
    if name.changed and name.minor < 34:
        yield name.frozen(f"as its feature gate is off by default in 1.{name.minor}")
    elif name.changed and is_in_use and not name:
        yield name.frozen("to no class")


@warning(_CLAIM, "metadata.annotations", only_in=_STORED)
def deprecated_class_annotation(claim: Value) -> Iterator[Problem]:
    """The server warns of the beta storage-class annotation."""
    return replaced_annotation(claim, CLASS_ANNOTATION, "storageClassName")


def replaced_annotation(root: Value, key: str, field: str) -> Iterator[Problem]:
    """The warning for an annotation that a field of the spec has replaced."""
    if (annotation := root["metadata.annotations"][key]).is_set:
        yield annotation.warn("is deprecated", fix=f"Use spec.{field}")


@warning(_SPEC, "resources")
def whole_bytes(spec: Value) -> Iterator[Problem]:
    """The server warns of a size that is not a whole number of bytes."""
    for sizes in spec.each("resources.requests", "resources.limits"):
        if (size := sizes["storage"]).quantity.denominator != 1:
            yield size.warn(f"is {size.text}, which is not a whole number of bytes")
        elif size.text.endswith("i") and _as_int64(int(size.quantity) * 1000) % 1000:
            yield size.warn(f"is {size.text}, which is so large that the server sees a fraction")


def _as_int64(number: int) -> int:
    return (number + 2**63) % 2**64 - 2**63
