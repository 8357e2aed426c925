"""Whether the API server accepts a CRD. `validation` runs the checks in the server's order.

Upstream: k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/validation
"""

V1, V1BETA1 = "apiextensions.k8s.io/v1", "apiextensions.k8s.io/v1beta1"
SCHEMA_KEY = "openAPIV3Schema"
