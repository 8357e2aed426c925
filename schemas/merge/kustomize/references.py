"""The fields in which kustomize looks for the names of other resources after every build.

With one resource there is nothing to rename, but a field of the wrong shape still ends the build.

Upstream: sigs.k8s.io/kustomize/api/filters/nameref
"""

from typing import NoReturn

from schemas.merge.kustomize import codes
from schemas.merge.kustomize.nodes import List, Map, Scalar, YamlNode, child, is_null, text_at

_ACCOUNT = ("serviceAccountName", "priorityClassName", "volumes.persistentVolumeClaim.claimName")
_SOURCES = (
    *(
        f"{containers}.{source}.name"
        for containers in ("containers", "initContainers")
        for source in (
            "env.valueFrom.configMapKeyRef",
            "env.valueFrom.secretKeyRef",
            "envFrom.configMapRef",
            "envFrom.secretRef",
        )
    ),
    "imagePullSecrets.name",
    "volumes.configMap.name",
    "volumes.secret.secretName",
    "volumes.projected.sources.configMap.name",
    "volumes.projected.sources.secret.name",
)
_TEMPLATE = "spec.template.spec"
_RBAC, _ADMISSION = "rbac.authorization.k8s.io/", "admissionregistration.k8s.io/"


def _below(parent: str, *paths: str) -> tuple[str, ...]:
    return tuple(f"{parent}.{path}" for path in paths)


_WORKLOAD = _below(_TEMPLATE, *_SOURCES, *_ACCOUNT)
# Kinds, how their apiVersion must start, and the paths. Lists on the way are passed through.
_REFERENCES = (
    ("Pod", "v1", _below("spec", *_SOURCES)),
    ("Pod", "", _below("spec", *_ACCOUNT)),
    ("PodTemplate", "", _below("template.spec", *_SOURCES)),
    ("Deployment DaemonSet StatefulSet Job", "", _WORKLOAD),
    ("CronJob", "", _below("spec.jobTemplate", *_WORKLOAD)),
    ("ReplicaSet", "", _below(_TEMPLATE, *_SOURCES)),
    ("ReplicationController", "", _below(_TEMPLATE, *_ACCOUNT)),
    ("StatefulSet", "", ("spec.volumeClaimTemplates.spec.storageClassName",)),
    ("StatefulSet", "apps/", ("spec.serviceName",)),
    ("HorizontalPodAutoscaler", "", ("spec.scaleTargetRef.name",)),
    ("Node", "", ("spec.configSource.configMap",)),
    ("ServiceAccount", "", ("imagePullSecrets.name",)),
    ("Role ClusterRole", "", ("rules.resourceNames",)),
    ("RoleBinding ClusterRoleBinding", _RBAC, ("roleRef.name", "subjects")),
    ("Ingress", "", _below("spec", "tls.secretName", "ingressClassName", "backend.serviceName")),
    ("Ingress", "", _below("spec.rules.http.paths.backend", "serviceName", "service.name")),
    ("Ingress", "", ("spec.defaultBackend.service.name",)),
    ("StorageClass", "", _below("parameters", "secretName", "secretRef")),
    ("StorageClass", "", _below("parameters", "adminSecretName", "userSecretName")),
    ("PersistentVolume", "", _below("spec", "azureFile.secretName", "storageClassName")),
    ("PersistentVolumeClaim", "", _below("spec", "volumeName", "storageClassName")),
    ("APIService", "apiregistration.k8s.io/", ("spec.service.name",)),
    ("MutatingWebhookConfiguration", _ADMISSION, ("webhooks.clientConfig.service",)),
    ("ValidatingWebhookConfiguration", _ADMISSION, ("webhooks.clientConfig.service",)),
    ("ValidatingAdmissionPolicyBinding", _ADMISSION, ("spec.policyName",)),
    (
        "Service",
        "serving.knative.dev/v1",
        _below(_TEMPLATE, "containers.env.valueFrom.secretKeyRef.name"),
    ),
)


def check_references(result: Map) -> None:
    api_version, kind = text_at(result, "apiVersion"), text_at(result, "kind")
    for kinds, start, paths in _REFERENCES:
        if kind in kinds.split() and api_version.startswith(start):
            for path in paths:
                _follow(result, path.split("."))
    subjects = child(result, "subjects")
    if kind == "RoleBinding" and isinstance(subjects, List):
        for subject in subjects.items:
            _check_subject(subject)


def _follow(node: YamlNode | None, names: list[str], is_item: bool = False) -> None:
    if node is None or is_null(node):
        return
    if isinstance(node, List):
        if is_item and not names:
            _refuse(node, "a name, or a map with a `name`")
        for item in node.items:
            _follow(item, names, is_item=True)
    elif names and isinstance(node, Scalar):
        _refuse(node, f"a map, in which it looks for `{'.'.join(names)}`")
    elif names:
        _follow(child(node, names[0]), names[1:])
    elif isinstance(node, Map) and "name" not in node.fields:
        _refuse(node, "a name, or a map with a `name`")


def _check_subject(subject: YamlNode) -> None:
    if not isinstance(subject, Map):
        _refuse(subject, "a map")
    kind, namespace = child(subject, "kind"), child(subject, "namespace")
    if kind and namespace:
        for field in (kind, namespace) if kind.text == "ServiceAccount" else (kind,):
            if not isinstance(field, Scalar) or not isinstance(field.value, str):
                _refuse(field, "a string")


def _refuse(node: YamlNode, expected: str) -> NoReturn:
    found = "null" if is_null(node) else node.type_name
    message = f"{node.path} is {found} where kustomize expects {expected}."
    raise node.refusal(codes.BAD_REFERENCE, message)
