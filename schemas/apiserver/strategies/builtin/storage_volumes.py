"""PersistentVolume, less the rules of each source.

Upstream: k8s.io/kubernetes/pkg/registry/core/persistentvolume
"""

import posixpath
from collections.abc import Iterator

from schemas.apiserver.strategies.builtin.rules import (
    Value,
    check,
    default,
    dns_subdomain,
    gated,
    has,
    immutable,
    keys,
    one_of,
    positive,
    prepare,
    required,
    rules,
    update,
    warning,
)
from schemas.apiserver.strategies.builtin.storage_claims import (
    CLASS_ANNOTATION,
    attributes_class_change,
    dotted,
    replaced_annotation,
)
from schemas.apiserver.strategies.builtin.volume_sources import is_iscsi_name_too_long, one_source
from schemas.problems import Problem

_VOLUME, _SPEC = "core.v1.PersistentVolume", "core.v1.PersistentVolumeSpec"
_SOURCES = """hostPath gcePersistentDisk awsElasticBlockStore glusterfs flocker nfs rbd quobyte
    cephfs iscsi cinder fc flexVolume azureFile vsphereVolume photonPersistentDisk portworxVolume
    azureDisk scaleIO local storageos csi"""
_OPTIONS_ANNOTATION = "volume.beta.kubernetes.io/mount-options"
_TAKE_OPTIONS = """gcePersistentDisk awsElasticBlockStore glusterfs nfs rbd quobyte iscsi cinder
    cephfs azureFile vsphereVolume azureDisk photonPersistentDisk"""
_STABLE_LABELS = {
    "failure-domain.beta.kubernetes.io/zone": "topology.kubernetes.io/zone",
    "failure-domain.beta.kubernetes.io/region": "topology.kubernetes.io/region",
    "beta.kubernetes.io/os": "kubernetes.io/os",
    "beta.kubernetes.io/arch": "kubernetes.io/arch",
    "beta.kubernetes.io/instance-type": "node.kubernetes.io/instance-type",
}

rules(_VOLUME, {"status.phase": default("Pending")})
one_source(_SPEC, _SOURCES, never_extra="flexVolume")
rules(
    _SPEC,
    {
        "capacity": (
            required,
            keys(
                "Holds only storage.", lambda key: [] if key == "storage" else ["must be storage"]
            ),
        ),
        "capacity{}": positive,
        "persistentVolumeReclaimPolicy": (default("Retain"), one_of("Retain", "Delete", "Recycle")),
        "storageClassName": dns_subdomain,
        "volumeMode": immutable.at("/volumeMode"),
        "nodeAffinity.required": required,
        "volumeAttributesClassName": (gated.since(31).until(33), dns_subdomain.since(34)),
        "csi": required.when(has("volumeAttributesClassName")).since(34),
    },
)


@prepare(_VOLUME, "status.lastPhaseTransitionTime", on="create")
def pending_from_now(volume: Value) -> Iterator[Problem]:
    """Starts as the time of creation."""
    volume["status.phase"].set("Pending")
    yield volume["status.lastPhaseTransitionTime"].left_to_cluster("is set by the cluster's clock")


@check(_SPEC, "local nodeAffinity")
def local_needs_a_node(spec: Value) -> Iterator[Problem]:
    """A local volume needs nodeAffinity."""
    if _first_source(spec) == "local" and "nodeAffinity" not in spec:
        yield spec["nodeAffinity"].missing("to say which node has the local volume")


@check(_SPEC, "iscsi.initiatorName")
def short_iscsi_portal(spec: Value) -> Iterator[Problem]:
    """With this, the volume's name, ':' and targetPortal are at most 64 bytes together."""
    if _first_source(spec) == "iscsi" and is_iscsi_name_too_long(spec.object_name, spec["iscsi"]):
        phrase = "must fit 64 bytes with ':' and the volume's name"
        yield spec["iscsi.targetPortal"].invalid(phrase, at="^.targetportal")


def _first_source(spec: Value) -> str:
    return next((name for name in _SOURCES.split() if name in spec), "")


@check(_SPEC, "persistentVolumeReclaimPolicy")
def root_is_not_recycled(spec: Value) -> Iterator[Problem]:
    """Must not be Recycle for a hostPath of '/'."""
    policy = spec["persistentVolumeReclaimPolicy"]
    if policy.text == "Recycle" and posixpath.normpath(spec["hostPath.path"].text) in ("/", "//"):
        yield policy.refuse("must not be Recycle for a hostPath of '/'", write="Retain")


@check(_VOLUME, "metadata.annotations")
def mount_options_annotation(volume: Value) -> Iterator[Problem]:
    """Only the in-tree network and cloud sources take the mount-options annotation."""
    options = volume["metadata.annotations"][_OPTIONS_ANNOTATION]
    if options.is_set and not any(name in volume["spec"] for name in _TAKE_OPTIONS.split()):
        yield dotted(options.forbid("for this source: use spec.mountOptions"))


@update(_SPEC, _SOURCES, freezes=True)
def frozen_source(spec: Value) -> Iterator[Problem]:
    """Cannot be changed, but csi.controllerExpandSecretRef may be added."""
    for name in _SOURCES.split():
        for place in spec[name].differences(spec.old[name]):
            if place.name != "controllerExpandSecretRef" or place.old.json is not None:
                yield place.frozen(at="/spec.persistentvolumesource")
                return


@update(_SPEC, "nodeAffinity")
def frozen_node_affinity(spec: Value) -> Iterator[Problem]:
    """Cannot be changed once set, but a beta label's key may become the stable one."""
    old = spec.old["nodeAffinity"]
    for place in spec["nodeAffinity"].differences(old) if old.is_set else ():
        if place.name != "key" or _STABLE_LABELS.get(place.old.text) != place.text:
            yield place.frozen("once nodeAffinity is set", at="/nodeAffinity")
            return


@update(_SPEC, "volumeAttributesClassName")
def kept_attributes_class(spec: Value) -> Iterator[Problem]:
    """Cannot be removed once set."""
    name = spec["volumeAttributesClassName"]
    return attributes_class_change(name, is_in_use=name.old.is_set)


@warning(_VOLUME, "metadata.annotations")
def deprecated_annotations(volume: Value) -> Iterator[Problem]:
    """The server warns of the beta annotations that fields have replaced."""
    yield from replaced_annotation(volume, CLASS_ANNOTATION, "storageClassName")
    if volume.minor >= 31:
        yield from replaced_annotation(volume, _OPTIONS_ANNOTATION, "mountOptions")


@warning(_SPEC, "persistentVolumeReclaimPolicy", since=30)
def deprecated_recycling(spec: Value) -> Iterator[Problem]:
    """The server warns that Recycle is deprecated."""
    if (policy := spec["persistentVolumeReclaimPolicy"]).text == "Recycle":
        yield policy.warn("is Recycle, which is deprecated", fix="Provision volumes dynamically")
