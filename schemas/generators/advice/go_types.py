"""The types of other packages that advice recognises or suggests."""

from schemas.generators.builder.known_types import EXTENSIONS, MACHINERY
from schemas.generators.declarations import Named

_META = f"{MACHINERY}/apis/meta/v1"

JSON = Named(f"{EXTENSIONS}/v1", "JSON")
BETA_JSON = Named(f"{EXTENSIONS}/v1beta1", "JSON")
RAW_EXTENSION = Named(f"{MACHINERY}/runtime", "RawExtension")
RUNTIME_OBJECT = Named(f"{MACHINERY}/runtime", "Object")
DEEP_COPY_JSON = Named(f"{MACHINERY}/runtime", "DeepCopyJSON")
UNSTRUCTURED = Named(f"{_META}/unstructured", "Unstructured")
INT_OR_STRING = Named(f"{MACHINERY}/util/intstr", "IntOrString")
QUANTITY = Named(f"{MACHINERY}/api/resource", "Quantity")
META_DURATION = Named(_META, "Duration")
META_TIME = Named(_META, "Time")
OBJECT_META = Named(_META, "ObjectMeta")
LIST_META = Named(_META, "ListMeta")
RAW_MESSAGE = Named("encoding/json", "RawMessage")
TIME = Named("time", "Time")
