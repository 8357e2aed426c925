"""A pod's volumes: their names, their one source, and the sources that only a pod has.

Upstream: k8s.io/kubernetes/pkg/apis/core/validation and pkg/api/pod
"""

from collections.abc import Iterator

from schemas.apiserver import codes
from schemas.apiserver.strategies.builtin.container_images import pull_policy
from schemas.apiserver.strategies.builtin.rules import (
    Condition,
    Value,
    annotations,
    between,
    check,
    defaults,
    dns_label,
    gated,
    labels,
    non_negative,
    one_of,
    prepare,
    reported_as,
    required,
    rules,
    unchecked,
    warns,
)
from schemas.apiserver.strategies.builtin.volume_sources import is_iscsi_name_too_long, one_source
from schemas.formats import dns_label_problems, dns_subdomain_problems
from schemas.problems import Problem, shown

_VOLUME = "core.v1.Volume"


def claim_templates(value: Value) -> dict[str, Value]:
    """A StatefulSet's claim templates by name, each of which gives its pods a volume."""
    templates = value.root["spec.volumeClaimTemplates"] if value.kind == "StatefulSet" else ()
    return value.write.remembered(
        claim_templates, lambda: {each["metadata.name"].text: each for each in templates}
    )


def is_replaced(volume: Value) -> bool:
    """Whether a claim template of the same name takes the volume's place."""
    return volume["name"].text in claim_templates(volume)


def _after_claim_templates(volume: Value) -> str:
    """The server numbers a StatefulSet's volumes after those that its claim templates give."""

    def kept() -> dict[str | int, int]:
        keys = (each.key for each in volume.up()["volumes"] if not is_replaced(each))
        return {key: at for at, key in enumerate(keys, len(claim_templates(volume)))}

    return f"^[{volume.write.remembered(_after_claim_templates, kept).get(volume.key, 0)}]"


rules("core.v1.PodSpec", {"volumes[]": reported_as(_after_claim_templates).only_in("StatefulSet")})
_replaced = Condition("a claim template has its name", is_replaced)
rules(_VOLUME, {"": unchecked.when(_replaced).only_in("StatefulSet")})
rules(
    _VOLUME,
    {
        "name": (required, dns_label),
        "gitRepo": warns("is deprecated, and off by default from 1.33 on"),
        "flocker quobyte": warns("has not worked since 1.25"),
    },
)
one_source(
    _VOLUME,
    """emptyDir hostPath gitRepo gcePersistentDisk awsElasticBlockStore secret nfs iscsi glusterfs
    flocker persistentVolumeClaim rbd cinder cephfs quobyte downwardAPI fc flexVolume configMap
    azureFile vsphereVolume photonPersistentDisk portworxVolume azureDisk storageos projected
    scaleIO csi ephemeral image""",
)
rules(
    "core.v1.EmptyDirVolumeSource",
    {"sizeLimit": non_negative, "mode": (gated.since(37), between(0, 0o1777).since(37))},
)
rules("core.v1.PersistentVolumeClaimVolumeSource", {"claimName": required})
rules("core.v1.EphemeralVolumeSource", {"volumeClaimTemplate": required})
rules(
    "core.v1.PersistentVolumeClaimTemplate",
    {"metadata.labels": labels, "metadata.annotations": annotations},
)
rules(
    "core.v1.ImageVolumeSource",
    {
        "reference": (required.only_in("Pod").until(36), required.since(37).lenient()),
        "pullPolicy": (required.until(34), one_of("Always", "IfNotPresent", "Never")),
    },
)


@defaults(_VOLUME, "emptyDir")
def empty_directory(volume: Value) -> None:
    """A volume with no source is an emptyDir."""
    if len(volume) == ("name" in volume):
        volume["emptyDir"].set({})


@defaults("core.v1.ImageVolumeSource", "pullPolicy", since=35)
def image_pull_policy(image: Value) -> None:
    """Defaults to Always for the tag latest, or no tag or digest, and otherwise to IfNotPresent."""
    image["pullPolicy"].default(pull_policy(image["reference"].text))


@prepare("core.v1.PodSpec", "volumes[].image", since=31, until=34, always=False)
def gated_image_volumes(spec: Value) -> Iterator[Problem]:
    """The volume and its mounts are dropped, as its feature gate is off by default."""
    images = spec.each("volumes[].image")
    if not images or spec.old.each("volumes[].image"):
        return
    volumes = [each.up() for each in images]
    for volume in volumes:
        phrase = (
            f"is dropped with its mounts, as image volumes are off by default in 1.{spec.minor}"
        )
        yield volume.refuse(phrase, code=codes.FIELD_GATED)
    names = {each["name"].text for each in volumes}
    lists = ("initContainers", "containers", "ephemeralContainers")
    mounts = spec.each(*(f"{each}[].volumeMounts[]" for each in lists))
    for each in reversed(volumes + [each for each in mounts if each["name"].text in names]):
        each.drop()


@check(_VOLUME, "iscsi.initiatorName")
def short_iscsi_name(volume: Value) -> Iterator[Problem]:
    """With this, the volume's name, ':' and targetPortal are at most 64 bytes together."""
    if is_iscsi_name_too_long(volume["name"].text, volume["iscsi"]):
        yield volume["name"].invalid("must fit 64 bytes with ':' and iscsi.targetPortal")


@check(_VOLUME, "ephemeral", only_in=("Pod",))
def valid_claim_name(volume: Value) -> Iterator[Problem]:
    """The claim is named POD-VOLUME, which must be a DNS subdomain."""
    name, pod = volume["name"], volume.object_name
    if name and pod and len(volume) == 2:
        for phrase in dns_subdomain_problems(claim := f"{pod}-{name.text}"):
            yield name.refuse(f"gives the claim the name {shown(claim)}, which {phrase}")


@check("core.v1.PodSpec", "volumes[].persistentVolumeClaim.claimName", only_in=("Pod",))
def no_use_of_ephemeral_claims(spec: Value) -> Iterator[Problem]:
    """Must not be the claim that is made for one of the pod's ephemeral volumes."""
    ephemeral = spec.each("volumes[].ephemeral")
    if ephemeral and (pod := spec.object_name):
        made = {f"{pod}-{each.up()['name'].text}" for each in ephemeral}
        for name in spec.each("volumes[].persistentVolumeClaim.claimName"):
            if name.text in made:
                yield name.invalid("must not be the claim of one of the pod's ephemeral volumes")


@check("core.v1.PodSpec", "volumes", only_in=("StatefulSet",), always=True)
def claim_templates_name_volumes(spec: Value) -> Iterator[Problem]:
    """Each claim template adds a volume of its name, which must be a DNS label."""
    for at, template in enumerate(claim_templates(spec).values()):
        name, volume = template["metadata.name"], f"/spec.template.spec.volumes[{at}]"
        if not name:
            yield name.missing("to name the pods' volume", at=f"{volume}.name")
            yield name.missing("to name the claims", at=f"{volume}.persistentVolumeClaim.claimName")
        for phrase in dns_label_problems(name.text) if name else ():
            yield name.invalid(phrase, at=f"{volume}.name")


@check("core.v1.PersistentVolumeClaimTemplate", "metadata")
def only_labels_and_annotations(template: Value) -> Iterator[Problem]:
    """Holds only labels and annotations."""
    for each in template["metadata"]:
        if each.name not in ("labels", "annotations"):
            at = "^.uID" if each.name == "uid" else ""
            yield each.forbid("in an ephemeral volume's claim", at=at)
