"""The kinds whose rules are whole, with their name rules, and the little known of some others.

Upstream: k8s.io/kubernetes/pkg/registry
"""

from schemas.apiserver.strategies.builtin.rules import KindFacts, kind, schema_only
from schemas.formats import dns_label_problems, path_segment_problems

_ALWAYS = 0

kind("core.v1.Pod", sets_generation=33)
kind("core.v1.PodTemplate", sets_generation=_ALWAYS)

kind("core.v1.PersistentVolume")
kind("core.v1.PersistentVolumeClaim")
kind("storage.v1.StorageClass")

kind("apps.v1.DaemonSet", sets_generation=_ALWAYS)
kind("apps.v1.Deployment", sets_generation=_ALWAYS)
kind("apps.v1.ReplicaSet", sets_generation=_ALWAYS)
kind("apps.v1.StatefulSet", dns_label_problems, sets_generation=_ALWAYS)
kind("core.v1.ReplicationController", sets_generation=_ALWAYS)
kind("batch.v1.CronJob", sets_generation=_ALWAYS)
kind("batch.v1.Job", sets_generation=_ALWAYS)
kind(
    "autoscaling.v1.HorizontalPodAutoscaler autoscaling.v2.HorizontalPodAutoscaler",
    sets_generation=37,
)
kind("policy.v1.PodDisruptionBudget", path_segment_problems, sets_generation=_ALWAYS)

kind("core.v1.Service", dns_label_problems)
kind("networking.v1.Ingress", sets_generation=_ALWAYS)
kind("networking.v1.NetworkPolicy", sets_generation=_ALWAYS)
kind("admissionregistration.v1.MutatingWebhookConfiguration", sets_generation=_ALWAYS)
kind("admissionregistration.v1.ValidatingWebhookConfiguration", sets_generation=_ALWAYS)

kind("core.v1.ConfigMap")
kind("core.v1.Secret")
kind("core.v1.ServiceAccount")

kind("rbac.v1.ClusterRole", path_segment_problems)
kind("rbac.v1.ClusterRoleBinding", path_segment_problems)
kind("rbac.v1.Role", path_segment_problems)
kind("rbac.v1.RoleBinding", path_segment_problems)

kind("core.v1.LimitRange")
kind("core.v1.ResourceQuota")

kind("core.v1.Namespace", dns_label_problems)
kind("scheduling.v1.PriorityClass", sets_generation=_ALWAYS)

_ACCESS = "LocalSubjectAccessReview SelfSubjectAccessReview SubjectAccessReview"
_IDENTITY = "SelfSubjectReview SelfSubjectRulesReview TokenRequest TokenReview"

schema_only(f"{_ACCESS} {_IDENTITY}", KindFacts(name_rule=None))
schema_only("CertificateSigningRequest", KindFacts(reset_fields=("spec",)))
# A CRD is stored in another form, which its own check measures.
schema_only("CustomResourceDefinition", KindFacts(checks_size=False))
schema_only("Node", KindFacts(takes_status_on_create=True))
