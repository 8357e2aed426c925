"""The types of other packages that advice recognises or suggests."""

from schemas.generators.declarations import Named

_MACHINERY = "k8s.io/apimachinery/pkg"
_EXTENSIONS = "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
_META = f"{_MACHINERY}/apis/meta/v1"

JSON = Named(f"{_EXTENSIONS}/v1", "JSON")
BETA_JSON = Named(f"{_EXTENSIONS}/v1beta1", "JSON")
RAW_EXTENSION = Named(f"{_MACHINERY}/runtime", "RawExtension")
RUNTIME_OBJECT = Named(f"{_MACHINERY}/runtime", "Object")
DEEP_COPY_JSON = Named(f"{_MACHINERY}/runtime", "DeepCopyJSON")
UNSTRUCTURED = Named(f"{_META}/unstructured", "Unstructured")
INT_OR_STRING = Named(f"{_MACHINERY}/util/intstr", "IntOrString")
QUANTITY = Named(f"{_MACHINERY}/api/resource", "Quantity")
META_DURATION = Named(_META, "Duration")
META_TIME = Named(_META, "Time")
OBJECT_META = Named(_META, "ObjectMeta")
LIST_META = Named(_META, "ListMeta")
RAW_MESSAGE = Named("encoding/json", "RawMessage")
TIME = Named("time", "Time")
