"""The sizes past which a cluster refuses an object."""

from schemas.limits import MIB

ANNOTATION_BYTES = 256 * 1024
HELM_RELEASE_BYTES = MIB
ETCD_REQUEST_BYTES = 3 * MIB // 2
API_REQUEST_BYTES = 3 * MIB

# The copy of an object that `kubectl apply` keeps counts towards its annotations.
LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration"
LAST_APPLIED_AT = ("metadata", "annotations", LAST_APPLIED)
