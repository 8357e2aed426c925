"""The fields that each of kustomize's transformers writes, unless `configurations` add more.

Upstream: sigs.k8s.io/kustomize/api/internal/konfig/builtinpluginconsts
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple


class KindSelector(NamedTuple):
    """An empty part selects anything."""

    group: str = ""
    version: str = ""
    kind: str = ""

    def selects(self, group: str, version: str, kind: str) -> bool:
        return (
            self.kind in ("", kind) and self.group in ("", group) and self.version in ("", version)
        )


class FieldSpec(NamedTuple):
    holder: KindSelector
    # Lists on the way are passed through. A step that ends in `[]` is never created.
    steps: tuple[str, ...]
    creates: bool = False
    # For a name reference, the kind whose name the field holds.
    referent: KindSelector = KindSelector()


def split_path(path: str, separator: str = "/") -> tuple[str, ...]:
    """A backslash keeps a separator in its step."""
    steps = re.split(rf"(?<!\\){re.escape(separator)}", path.removeprefix(separator))
    return tuple(step.replace(f"\\{separator}", separator) for step in steps)


_RBAC, _ADMISSION = "rbac.authorization.k8s.io//", "admissionregistration.k8s.io//"
_POD, _JOB = "spec/template/spec", "spec/jobTemplate"
_WORKLOADS = "Deployment DaemonSet StatefulSet Job"
_CONTAINERS = ("containers", "initContainers")


def _kind(written: str) -> KindSelector:
    """`group/version/Kind`, or its last parts."""
    return KindSelector(*["", "", *written.split("/")][-3:])


def _specs(kinds: str, *paths: str, creates: bool = False, of: str = "") -> list[FieldSpec]:
    return [
        FieldSpec(_kind(kind), split_path(path), creates, _kind(referent))
        for referent in of.split() or [""]
        for kind in kinds.split() or [""]
        for path in paths
    ]


def _in_pods(pod: str, others: str, *paths: str, of: str = "") -> Iterator[FieldSpec]:
    """In a Pod's spec, and in the templates of the usual workloads and of some others."""
    for kinds, parent in (
        (pod, "spec"),
        (f"{_WORKLOADS} {others}", _POD),
        ("CronJob", f"{_JOB}/{_POD}"),
    ):
        yield from _specs(kinds, *(f"{parent}/{path}" for path in paths), of=of)


def _template_metadata(part: str, stateful_set: str) -> list[FieldSpec]:
    workloads = (
        f"v1/ReplicationController Deployment ReplicaSet DaemonSet {stateful_set} batch//Job"
    )
    in_jobs = f"{_JOB}/metadata/{part}", f"{_JOB}/spec/template/metadata/{part}"
    return [
        *_specs("", f"metadata/{part}", creates=True),
        *_specs(workloads, f"spec/template/metadata/{part}", creates=True),
        *_specs("batch//CronJob", *in_jobs, creates=True),
    ]


def _selectors() -> Iterator[FieldSpec]:
    yield from _specs("v1/Service v1/ReplicationController", "spec/selector", creates=True)
    workloads = "Deployment ReplicaSet DaemonSet apps//StatefulSet"
    yield from _specs(workloads, "spec/selector/matchLabels", creates=True)
    yield from _specs("batch//Job policy//PodDisruptionBudget", "spec/selector/matchLabels")
    yield from _specs("batch//CronJob", f"{_JOB}/spec/selector/matchLabels")
    terms = [
        f"affinity/{affinity}/{need}DuringSchedulingIgnoredDuringExecution{term}"
        for affinity in ("podAffinity", "podAntiAffinity")
        for need, term in (("preferred", "/podAffinityTerm"), ("required", ""))
    ]
    for term in (*terms, "topologySpreadConstraints"):
        path = f"{_POD}/{term}/labelSelector/matchLabels"
        yield from _specs("apps//Deployment apps//StatefulSet", path)
    for peer in ("spec", "spec/ingress/from", "spec/egress/to"):
        yield from _specs("networking.k8s.io//NetworkPolicy", f"{peer}/podSelector/matchLabels")


def _mounted(kind: str, *more: str) -> Iterator[FieldSpec]:
    """The places in a Pod that name a ConfigMap or a Secret."""
    name = kind[0].lower() + kind[1:]
    sources = f"env/valueFrom/{name}KeyRef/name", f"envFrom/{name}Ref/name"
    paths = [f"{each}/{source}" for each in _CONTAINERS for source in sources]
    paths += [f"volumes/projected/sources/{name}/name", *more]
    yield from _in_pods("v1/Pod", "ReplicaSet", *paths, of=f"v1/{kind}")
    yield from _specs("PodTemplate", *(f"template/spec/{x}" for x in paths), of=f"v1/{kind}")
    yield from _specs("Role ClusterRole", "rules/resourceNames", of=f"v1/{kind}")


def _name_references() -> Iterator[FieldSpec]:
    """In kustomize's order, which decides between two kinds that a field may name."""
    of = "storage.k8s.io/v1/StorageClass"
    yield from _specs("PersistentVolume PersistentVolumeClaim", "spec/storageClassName", of=of)
    yield from _specs("StatefulSet", "spec/volumeClaimTemplates/spec/storageClassName", of=of)
    of, bindings = "v1/ServiceAccount", f"{_RBAC}RoleBinding {_RBAC}ClusterRoleBinding"
    yield from _specs(bindings, "subjects", of=of)
    yield from _in_pods("Pod", "ReplicationController", "serviceAccountName", of=of)
    yield from _specs(f"{_RBAC}RoleBinding", "roleRef/name", of=f"{_RBAC}Role")
    yield from _specs(bindings, "roleRef/name", of=f"{_RBAC}ClusterRole")
    of, nginx = "v1/ConfigMap", r"metadata/annotations/nginx.ingress.kubernetes.io\/"
    yield from _mounted("ConfigMap", "volumes/configMap/name")
    yield from _specs("Node", "spec/configSource/configMap", of=of)
    yield from _specs("Ingress", f"{nginx}fastcgi-params-configmap", of=of)
    of = "v1/Secret"
    yield from _mounted("Secret", "volumes/secret/secretName", "imagePullSecrets/name")
    auth = (
        f"{nginx}auth-secret",
        f"{nginx}auth-tls-secret",
        f"{nginx}auth-secret".replace("nginx.", ""),
    )
    yield from _specs("Ingress", "spec/tls/secretName", *auth, of=of)
    yield from _specs("ServiceAccount", "imagePullSecrets/name", of=of)
    for name in ("secretName", "adminSecretName", "userSecretName", "secretRef"):
        yield from _specs("StorageClass", f"parameters/{name}", of=of)
    path = f"{_POD}/containers/env/valueFrom/secretKeyRef/name"
    yield from _specs("serving.knative.dev/v1/Service", path, of=of)
    yield from _specs("PersistentVolume", "spec/azureFile/secretName", of=of)
    of, backend = "v1/Service", "spec/rules/http/paths/backend"
    yield from _specs("apps//StatefulSet", "spec/serviceName", of=of)
    yield from _specs("Ingress", f"{backend}/serviceName", f"{backend}/service/name", of=of)
    yield from _specs(
        "Ingress", "spec/backend/serviceName", "spec/defaultBackend/service/name", of=of
    )
    yield from _specs("apiregistration.k8s.io//APIService", "spec/service/name", of=of)
    for which in ("Validating", "Mutating"):
        kind = f"{_ADMISSION}{which}WebhookConfiguration"
        yield from _specs(kind, "webhooks/clientConfig/service", of=of)
    of = "scheduling.k8s.io/v1/PriorityClass"
    yield from _in_pods("Pod", "ReplicationController", "priorityClassName", of=of)
    yield from _specs("PersistentVolumeClaim", "spec/volumeName", of="v1/PersistentVolume")
    yield from _specs("ClusterRole", "rules/resourceNames", of="v1/PersistentVolume")
    path = "volumes/persistentVolumeClaim/claimName"
    yield from _in_pods("Pod", "ReplicationController", path, of="v1/PersistentVolumeClaim")
    of = "Deployment StatefulSet ReplicaSet ReplicationController"
    yield from _specs("HorizontalPodAutoscaler", "spec/scaleTargetRef/name", of=of)
    of = f"{_ADMISSION}ValidatingAdmissionPolicy"
    yield from _specs(f"{of}Binding", "spec/policyName", of=of)
    # kustomize has a version here that no object has, so this name is never rewritten.
    yield from _specs("Ingress", "spec/ingressClassName", of="networking.k8s.io/none/IngressClass")


def _variables() -> Iterator[FieldSpec]:
    fields = ("args", "command", "env/value", "volumeMounts/mountPath")
    yield from _in_pods("Pod", "ReplicaSet", *(f"{x}/{y}" for x in _CONTAINERS for y in fields))
    yield from _specs("DaemonSet Deployment Job ReplicaSet", f"{_POD}/volumes/nfs/server")
    yield from _specs("CronJob", f"{_JOB}/spec/template/volumes/nfs/server")
    yield from _specs("Pod", "spec/volumes/nfs/server")
    yield from _specs("StatefulSet", "spec/volumeClaimTemplates/spec/nfs/server")
    yield from _specs("PersistentVolume", "spec/nfs/server")
    yield from _specs("Deployment", "spec/template/metadata/annotations")
    yield from _specs("Ingress", "spec/rules/host", "spec/tls/hosts", "spec/tls/secretName")
    yield from _specs("Service", "spec/ports/port", "spec/ports/targetPort")
    yield from _specs("", "metadata/labels", "metadata/annotations")


@cache
def default_specs() -> dict[str, tuple[FieldSpec, ...]]:
    """By the name that a `configurations` file has for each transformer."""
    claims = "spec/volumeClaimTemplates[]/metadata/labels"
    templates = _template_metadata("labels", "apps//StatefulSet")
    templates += _specs("apps//StatefulSet", claims, creates=True)
    images = ("containers[]/image", "initContainers[]/image", "volumes[]/image/reference")
    scaled = "Deployment ReplicationController ReplicaSet StatefulSet"
    webhook = "spec/conversion/webhook/clientConfig/service/namespace"
    specs = {
        "namePrefix": _specs("", "metadata/name"),
        "nameSuffix": _specs("", "metadata/name"),
        "namespace": [
            *_specs("Namespace", "metadata/name", creates=True),
            *_specs("apiregistration.k8s.io//APIService", "spec/service/namespace", creates=True),
            *_specs("apiextensions.k8s.io//CustomResourceDefinition", webhook),
        ],
        "labels": [],
        "templateLabels": templates,
        "commonLabels": [*_selectors(), *templates],
        "commonAnnotations": _template_metadata("annotations", "StatefulSet"),
        "images": _specs("", *(f"{x}/{y}" for x in ("spec", _POD) for y in images), creates=True),
        "replicas": _specs(scaled, "spec/replicas", creates=True),
        "nameReference": list(_name_references()),
        "varReference": list(_variables()),
    }
    return {name: tuple(each) for name, each in specs.items()}
