"""What the API server does with its own kinds that their published schemas do not say."""

import re
from collections.abc import Callable
from typing import Any

from schemas import formats
from schemas.apiserver.object_meta import read_time
from schemas.formats.table import Checker

NameRule = Callable[[str], list[str]]

_QUANTITY = re.compile(r"[-+]?(?=.)[0-9]*\.?[0-9]*(?:[KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]+)?")
_BASE64 = re.compile(r"(?:[A-Za-z0-9+/]{2,}={0,2})?")


def _is_base64(text: str) -> bool:
    text = text.replace("\n", "").replace("\r", "")
    return len(text) % 4 == 0 and _BASE64.fullmatch(text) is not None


GO_FORMATS: dict[str, Checker] = {
    "byte": _is_base64,
    "date-time": lambda text: read_time(text) is not None,
    "quantity": lambda text: _QUANTITY.fullmatch(text.strip()) is not None,
}

# Types that read their own JSON. Each release and each converter publishes them differently.
_OWN_JSON: dict[str, dict[str, Any]] = {
    "IntOrString": {"type": ["integer", "string"], "format": "int32"},
    "Quantity": {"type": ["number", "string"], "format": "quantity"},
    "RawExtension": {},
    "JSON": {},
}

# Required fields that the server was seen to insist on. It lets many others go missing.
ENFORCED: dict[str, tuple[str, ...]] = {
    definition: tuple(fields)
    for definition, *fields in map(
        str.split,
        (
            "ClusterRoleBinding roleRef",
            "ConfigMapKeySelector key",
            "Container name",
            "ContainerPort containerPort",
            "CronJobSpec jobTemplate schedule",
            "CrossVersionObjectReference kind name",
            "CustomResourceDefinition spec",
            "CustomResourceDefinitionNames kind plural",
            "CustomResourceDefinitionSpec group names scope versions",
            "CustomResourceDefinitionVersion name",
            "DaemonSetSpec selector template",
            "DeploymentSpec selector template",
            "EnvVar name",
            "HTTPGetAction port",
            "HTTPIngressPath backend pathType",
            "HTTPIngressRuleValue paths",
            "HorizontalPodAutoscalerSpec maxReplicas scaleTargetRef",
            "HostPathVolumeSource path",
            "IngressServiceBackend name",
            "JobSpec template",
            "KeyToPath key path",
            "LabelSelectorRequirement key operator",
            "ObjectFieldSelector fieldPath",
            "PersistentVolumeClaimVolumeSource claimName",
            "PodSpec containers",
            "PolicyRule verbs",
            "ReplicaSetSpec selector",
            "RoleBinding roleRef",
            "RoleRef kind name",
            "SecretKeySelector key",
            "ServicePort port",
            "StatefulSetSpec selector template",
            "StorageClass provisioner",
            "Subject kind name",
            "TCPSocketAction port",
            "Volume name",
            "VolumeMount mountPath name",
        ),
    )
}

_NAME_RULES: dict[str, NameRule] = {
    "Namespace": formats.dns_label_problems,
    "Service": formats.dns_label_problems,
    "StatefulSet": formats.dns_label_problems,
    **dict.fromkeys(
        ("ConfigMap", "CronJob", "DaemonSet", "Deployment", "HorizontalPodAutoscaler", "Ingress"),
        formats.dns_subdomain_problems,
    ),
    **dict.fromkeys(
        ("Job", "NetworkPolicy", "Pod", "ReplicaSet", "Secret", "ServiceAccount", "StorageClass"),
        formats.dns_subdomain_problems,
    ),
}


def as_go_reads(definition: str, keywords: dict[str, Any]) -> dict[str, Any]:
    if definition not in _OWN_JSON:
        return keywords
    return {"description": keywords.get("description", "")} | _OWN_JSON[definition]


def name_rule(kind: str) -> NameRule | None:
    """None for a review, which is answered and not stored, and so needs no name."""
    if kind.endswith("Review") or kind == "TokenRequest":
        return None
    return _NAME_RULES.get(kind, formats.path_segment_problems)
