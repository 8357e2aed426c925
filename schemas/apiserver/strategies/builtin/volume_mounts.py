"""How containers use a pod's volumes: as mounted directories, or as block devices.

Upstream: k8s.io/kubernetes/pkg/apis/core/validation
"""

from collections.abc import Collection, Iterator

from schemas.apiserver.strategies.builtin.rules import (
    Value,
    check,
    forbidden,
    gated,
    has,
    no_backsteps,
    one_of,
    relative_path,
    required,
    rules,
    unique,
)
from schemas.apiserver.strategies.builtin.rules.walker import walker_for
from schemas.apiserver.strategies.builtin.volumes import claim_templates
from schemas.formats import dns_label_problems
from schemas.problems import Problem, refuses, shown
from schemas.spelling import nearest

_CONTAINERS = "core.v1.Container core.v1.EphemeralContainer"
_LISTS = ("initContainers", "containers", "ephemeralContainers")
_USES = [f"{each}[].{field}[]" for each in _LISTS for field in ("volumeMounts", "volumeDevices")]
# Looking for a near name costs time for each volume and each mount.
_MOST_NAMES_COMPARED = 100

# The server leaves the mount's index out of the errors that are moved here.
rules(
    "core.v1.VolumeMount",
    {
        "name mountPath": required,
        "subPath": (relative_path.at("^^.subPath"), no_backsteps.at("^^.subPath")),
        "subPathExpr": (
            forbidden.when(has("subPath")),
            relative_path.at("^^.subPathExpr"),
            no_backsteps.at("^^.subPathExpr"),
        ),
        "mountPropagation": one_of("None", "HostToContainer", "Bidirectional").at(
            "^^.mountPropagation"
        ),
        "recursiveReadOnly": (
            gated.until(30),
            one_of("Disabled", "IfPossible", "Enabled").at("^^.recursiveReadOnly"),
        ),
        "bindMountOptions": (gated.since(37), unique().since(37)),
        "bindMountOptions[]": one_of("noexec", "nodev", "nosuid").since(37),
    },
)
rules("core.v1.VolumeDevice", {"name": required, "devicePath": (required, no_backsteps)})
rules(_CONTAINERS, {"volumeMounts": unique("mountPath")})
rules(_CONTAINERS, {"volumeDevices": (unique("name"), unique("devicePath"))})


@check("core.v1.VolumeMount", "mountPropagation")
def bidirectional_needs_privilege(mount: Value) -> Iterator[Problem]:
    """Bidirectional is only for a privileged container."""
    propagation = mount["mountPropagation"]
    if propagation.text == "Bidirectional" and not mount.up()["securityContext.privileged"]:
        phrase = "is Bidirectional, which needs the container's securityContext.privileged"
        yield propagation.refuse(phrase, at="^^.mountPropagation", write="HostToContainer")


@check("core.v1.VolumeMount", "recursiveReadOnly")
def recursive_needs_read_only(mount: Value) -> Iterator[Problem]:
    """Enabled and IfPossible need readOnly, and no mountPropagation but None."""
    recursive, at = mount["recursiveReadOnly"], "^^.recursiveReadOnly"
    if recursive.text in ("Enabled", "IfPossible"):
        if not mount["readOnly"]:
            yield recursive.forbid("unless readOnly is true", at=at)
        if mount["mountPropagation"].json not in (None, "None"):
            yield recursive.forbid("unless mountPropagation is None", at=at)


@check(_CONTAINERS, "volumeDevices")
def mounts_and_devices_differ(container: Value) -> Iterator[Problem]:
    """No device has the name or the path of one of the container's mounts."""
    sides = (("volumeMounts", "mountPath"), ("volumeDevices", "devicePath"))
    for (own, path), (other, other_path) in (sides, sides[::-1]):
        taken = {each["name"].text: each[other_path].text for each in container[other]}
        paths = set(taken.values())
        for each in container[own]:
            if each["name"].text in taken:
                yield each["name"].invalid(f"must not be a name in {other} too")
            if each[path].text in paths:
                yield each[path].invalid(f"must not be a path in {other} too")


@check("core.v1.PodSpec", " ".join(["volumes[].name", *(f"{each}.name" for each in _USES)]))
def names_match_volumes(spec: Value) -> Iterator[Problem]:
    """Each volume has a name of its own. A mount names a volume, and a device one with a claim."""
    volumes, uses = spec["volumes"], spec.each(*_USES)
    if not uses and len(volumes) < 2:
        return
    claims = claim_templates(spec)
    # The server counts only the volumes that have no error.
    valid = {name: claim for name, claim in claims.items() if not dns_label_problems(name)}
    names = set(claims)
    walker = walker_for(spec.root.type, spec.minor)
    for volume in volumes:
        names.add(name := volume["name"].text)
        if name in claims:
            continue
        if name in valid:
            yield volume["name"].repeated()
        elif not refuses(walker.run("validate", volume)):
            valid[name] = volume
    for use in uses:
        used = use["name"]
        if used.text not in valid:
            yield from _no_volume(used, names)
        elif used.text not in claims:
            yield from _wrong_source(use, valid[used.text])


def _no_volume(name: Value, names: Collection[str]) -> Iterator[Problem]:
    if not name:
        return
    if name.text in names:
        yield name.refuse(f"names the volume {shown(name.text)}, whose errors must be mended first")
        return
    meant = nearest(name.text, sorted(names)) if len(names) <= _MOST_NAMES_COMPARED else None
    also = " or volumeClaimTemplates" if name.kind == "StatefulSet" else ""
    fix = "" if meant else "Add a volume of this name"
    yield name.invalid(f"must name one of the pod's volumes{also}", fix=fix, write=meant)


def _wrong_source(use: Value, volume: Value) -> Iterator[Problem]:
    if use.type.name == "core.v1.VolumeDevice":
        if "persistentVolumeClaim" not in volume and "ephemeral" not in volume:
            yield use["name"].invalid("must name a persistentVolumeClaim or ephemeral volume")
    elif "image" in volume:
        for field in ("subPath", "subPathExpr") if use.minor < 33 else ("bindMountOptions",):
            if use[field]:
                yield use[field].forbid("in a mount of an image volume")
