"""The disks and file systems behind a pod's volume or a PersistentVolume.

Upstream: k8s.io/kubernetes/pkg/apis/core/validation
"""

import re
from collections.abc import Iterator
from functools import partial

from schemas.apiserver import codes
from schemas.apiserver.strategies.builtin.rules import (
    Condition,
    Value,
    absolute_path,
    between,
    check,
    default,
    dns_label,
    dns_subdomain,
    equals,
    exactly_one_of,
    field_rule,
    has,
    keys,
    max_length,
    must,
    no_backsteps,
    one_of,
    relative_path,
    reported_as,
    required,
    rules,
    text_rule,
    unchecked,
    warns,
)
from schemas.formats import dns_subdomain_problems
from schemas.formats.names import byte_length
from schemas.formats.patterns import compile_pattern
from schemas.problems import Problem

# The server's error for a second source spells these its own way.
_SPELLINGS = {"cephfs": "cephFS", "downwardAPI": "downwarAPI"}
# The server takes a name that starts with "iqn" and merely ends in a whole one.
_ISCSI_NAME = (
    r"(?:iqn(?s:.*))?iqn\.\d{4}-\d{2}\.[-.[:alnum:]]+:[^,;*&$|\s]+"
    r"|eui.[[:alnum:]]{16}|naa.[[:alnum:]]{32}"
)
_HOST_AND_PORT = re.compile(r"(?:\[[^\[\]]*\]|[^\[\]:]*):[^\[\]:]*")


def one_source(struct_type: str, names: str, never_extra: str = "") -> None:
    """Declares that a struct has one of these fields. The server validates only the first."""
    rank = {name: at for at, name in enumerate(names.split())}

    def given(struct: Value) -> list[str]:
        there = rank.keys() & struct.json if isinstance(struct.json, dict) else set()
        return sorted(there, key=rank.__getitem__)

    def action(struct: Value) -> Iterator[Problem]:
        if not (sources := given(struct)):
            yield struct.refuse("needs a source, such as csi or nfs", code=codes.REQUIRED)
        for name in sources[1:]:
            if name != never_extra:
                at = f"^.{_SPELLINGS.get(name, name)}"
                yield struct[name].forbid(f"beside {sources[0]}: a volume has one source", at=at)

    def is_extra(name: str, struct: Value) -> bool:
        return name != never_extra and given(struct)[0] != name

    rules(struct_type, {"": field_rule("Has exactly one source.", action)})
    for name in rank:
        comes_second = Condition("it is a second source", partial(is_extra, name))
        rules(struct_type, {name: unchecked.when(comes_second)})


def is_iscsi_name_too_long(name: str, iscsi: Value) -> bool:
    """With an initiator of its own, a volume's name and portal name an interface on the node."""
    return "initiatorName" in iscsi and byte_length(f"{name}:{iscsi['targetPortal'].text}") > 64


def _is_iscsi_name(value: Value) -> bool:
    # Python's own engine would take quadratic time on a long name.
    pattern = compile_pattern(_ISCSI_NAME)
    return bool(pattern and pattern.fullmatch(value.text))


def _reserved_option(key: str) -> list[str]:
    domain = "." + key.partition("/")[0].lower()
    is_reserved = domain.endswith((".kubernetes.io", ".k8s.io"))
    return ["must not be under kubernetes.io or k8s.io"] if is_reserved else []


def _both(name: str) -> str:
    """A source's types in a pod and in a PersistentVolume."""
    return f"core.v1.{name}VolumeSource core.v1.{name}PersistentVolumeSource"


rules(
    "core.v1.Volume core.v1.PersistentVolumeSpec",
    {
        "gcePersistentDisk": reported_as("^.persistentDisk"),
        "photonPersistentDisk": warns("has not worked since 1.16"),
        "scaleIO": warns("has not worked since 1.22"),
        "storageos": warns("has not worked since 1.25"),
        "glusterfs": warns("has not worked since 1.26"),
        "cephfs rbd": warns("is deprecated, and does not work from 1.31 on"),
    },
)

# On the node
rules(
    "core.v1.HostPathVolumeSource",
    {
        "path": (required, no_backsteps),
        "type": (
            default(""),
            one_of(
                "",
                "DirectoryOrCreate",
                "Directory",
                "FileOrCreate",
                "File",
                "Socket",
                "CharDevice",
                "BlockDevice",
            ).when(has("path")),
        ),
    },
)
rules("core.v1.LocalVolumeSource", {"path": (required, no_backsteps)})
rules(
    "core.v1.GitRepoVolumeSource",
    {"repository": required, "directory": (relative_path, no_backsteps)},
)

# Through a driver
_driver_name = text_rule(
    "Must be a DNS subdomain, in any case.", lambda text: dns_subdomain_problems(text.lower())
)
rules(_both("CSI"), {"driver": (required, max_length(63), _driver_name)})
rules(
    "core.v1.CSIVolumeSource",
    {"nodePublishSecretRef.name": (required, dns_subdomain.at("^^.name"))},
)
rules("core.v1.CSIPersistentVolumeSource", {"volumeHandle": required})
for _step in ("controllerPublish", "controllerExpand", "nodePublish", "nodeExpand"):
    rules(
        "core.v1.CSIPersistentVolumeSource",
        {
            f"{_step}SecretRef.name": (required, dns_subdomain),
            f"{_step}SecretRef.namespace": (required, dns_label),
        },
    )
rules(
    _both("Flex"),
    {
        "driver": required,
        "options": keys("No key is under kubernetes.io or k8s.io.", _reserved_option, at=""),
    },
)

# In a cloud
rules("core.v1.GCEPersistentDiskVolumeSource", {"pdName": required, "partition": between(0, 255)})
rules(
    "core.v1.AWSElasticBlockStoreVolumeSource", {"volumeID": required, "partition": between(0, 255)}
)
rules(_both("AzureFile"), {"secretName shareName": required})
rules(
    "core.v1.AzureFilePersistentVolumeSource",
    {"secretNamespace": must("not be empty", bool, codes.REQUIRED)},
)
_is_managed = equals("kind", "Managed")
rules(
    "core.v1.AzureDiskVolumeSource",
    {
        "diskName": required,
        "diskURI": (
            required,
            must("start with /subscriptions/", lambda v: v.text.startswith("/subscriptions/")).when(
                _is_managed
            ),
            must("start with https://", lambda v: v.text.startswith("https://")).when(~_is_managed),
        ),
        "cachingMode": (default("ReadWrite"), one_of("None", "ReadOnly", "ReadWrite")),
        "kind": (default("Shared"), one_of("Shared", "Dedicated", "Managed")),
        "fsType": default("ext4"),
        "readOnly": default(False),
    },
)
rules(_both("Cinder"), {"volumeID secretRef.name": required})
rules("core.v1.CinderPersistentVolumeSource", {"secretRef.namespace": required})
rules("core.v1.VsphereVirtualDiskVolumeSource", {"volumePath": required})
rules("core.v1.PhotonPersistentDiskVolumeSource", {"pdID": required})

# Over the network
rules("core.v1.NFSVolumeSource", {"server": required, "path": (required, absolute_path)})
_iscsi_name = must(
    "be an iSCSI name: iqn.YYYY-MM.domain:name, eui. and 16 digits, or naa. and 32", _is_iscsi_name
)
rules(
    _both("ISCSI"),
    {
        "targetPortal": required,
        "iqn": (required, _iscsi_name),
        "initiatorName": _iscsi_name.at("^.initiatorname"),
        "lun": between(0, 255),
        "iscsiInterface": default("default"),
        "secretRef": required.when(has("chapAuthDiscovery") | has("chapAuthSession")),
    },
)
rules("core.v1.ISCSIPersistentVolumeSource", {"secretRef.name": required})
rules(
    "core.v1.FCVolumeSource",
    {"lun": (required.when(has("targetWWNs")), between(0, 255).when(has("targetWWNs")))},
)
rules(_both("CephFS"), {"monitors": required})
rules(
    _both("RBD"),
    {
        "monitors image": required,
        "pool": default("rbd"),
        "user": default("admin"),
        "keyring": default("/etc/ceph/keyring"),
    },
)
rules(_both("Glusterfs"), {"endpoints path": required})
rules("core.v1.GlusterfsPersistentVolumeSource", {"endpointsNamespace": dns_label})
rules("core.v1.PortworxVolumeSource", {"volumeID": required})
rules(
    _both("ScaleIO"),
    {
        "gateway system volumeName": required,
        "storageMode": default("ThinProvisioned"),
        "fsType": default("xfs"),
    },
)
rules(
    _both("StorageOS"),
    {"volumeName": (required, dns_label), "volumeNamespace": dns_label, "secretRef.name": required},
)
rules("core.v1.StorageOSPersistentVolumeSource", {"secretRef.namespace": required})
rules(
    "core.v1.FlockerVolumeSource",
    {
        "": exactly_one_of("datasetName", "datasetUUID", extra_at="^"),
        "datasetName": must("not hold '/'", lambda value: "/" not in value.text),
    },
)
rules("core.v1.QuobyteVolumeSource", {"registry volume": required})


@check("core.v1.FCVolumeSource", "targetWWNs wwids", always=True)
def one_way_to_name_a_disk(source: Value) -> Iterator[Problem]:
    """Either targetWWNs or wwids is given, and not both."""
    targets, ids = source["targetWWNs"], source["wwids"]
    if targets and ids:
        yield targets.forbid("beside wwids")
    elif not (targets or ids):
        yield targets.missing("unless wwids is set")


@check("core.v1.QuobyteVolumeSource", "registry tenant")
def quobyte_registry(source: Value) -> Iterator[Problem]:
    """The registry is host:port pairs parted by commas, and the tenant is at most 64 bytes long."""
    registry = source["registry"]
    if not registry:
        return
    if too_long := max_length(64).action(source["tenant"]):
        yield from too_long
    elif not all(map(_HOST_AND_PORT.fullmatch, registry.text.split(","))):
        yield registry.invalid("must be host:port, or several parted by commas")
