"""What the API server objects to in a CRD. An error means that it refuses the CRD."""

from schemas.findings import Code

API_VERSION = Code(
    "crd-api-version",
    "error",
    "Kubernetes serves CRDs only as apiextensions.k8s.io/v1. v1beta1 was removed in 1.22.",
)
WRONG_TYPE = Code(
    "crd-wrong-type",
    "error",
    "A field of the CRD holds a value of another type than the server decodes it into.",
)
METADATA = Code(
    "crd-metadata",
    "error",
    "A CRD is named <plural>.<group>, and its labels, annotations, owners and finalizers follow "
    "the rules for any object.",
)
NAMES = Code(
    "crd-names", "error", "The CRD's group, its scope or one of its names is missing or malformed."
)
NAMES_TAKEN = Code(
    "crd-names-taken",
    "error",
    "In one group, no two CRDs may share a plural, singular or short name, nor a kind or list "
    "kind. The later CRD gets the condition NamesAccepted: False, and is never established.",
)
APPROVAL = Code(
    "crd-approval",
    "error",
    "Groups under k8s.io and kubernetes.io belong to the Kubernetes project. A CRD there needs the "
    "annotation api-approved.kubernetes.io.",
)
VERSIONS = Code(
    "crd-versions",
    "error",
    "Each version needs a name of its own and a schema, and exactly one is the storage version.",
)
CONVERSION = Code(
    "crd-conversion", "error", "The conversion strategy or its webhook is incomplete or malformed."
)
COLUMN = Code(
    "crd-printer-column",
    "error",
    "A printer column needs a name, a known type and a path that starts with a dot.",
)
SUBRESOURCE = Code(
    "crd-subresource",
    "error",
    "The scale subresource needs paths under .spec and .status, and the status subresource limits "
    "what the schema's root may say.",
)
SELECTABLE = Code(
    "crd-selectable-field",
    "error",
    "A selectable field is a path to a declared string, integer or boolean outside metadata.",
)
NOT_STRUCTURAL = Code(
    "crd-not-structural",
    "error",
    "Every field needs one type, declared outside allOf, anyOf, oneOf and not, so that the server "
    "can prune and default by the schema alone.",
)
KEYWORD = Code(
    "crd-keyword-forbidden",
    "error",
    "CRDs take a subset of OpenAPI, and this keyword or value is outside it.",
)
RESOURCE = Code(
    "crd-resource-schema",
    "error",
    "The root and each embedded resource are objects whose apiVersion, kind and metadata the "
    "server defines, so the schema may say little about those.",
)
LIST_TYPE = Code(
    "crd-list-type",
    "error",
    "A list type or map type is unknown, or does not suit the field or its items.",
)
LIST_KEY = Code(
    "crd-list-key",
    "error",
    "A map list is keyed by scalar fields of its items that always have a value: each is required "
    "or has a default, and is not nullable.",
)
PATTERN = Code(
    "crd-pattern",
    "error",
    "Patterns are Go regular expressions (RE2), which have no lookaround and no backreferences.",
)
DEFAULT = Code(
    "crd-default",
    "error",
    "A default must pass its own field's schema and rules, and hold nothing that would be pruned.",
)
TOO_LARGE = Code(
    "crd-too-large",
    "error",
    "The API server reads no request over 3 MiB, and by default etcd stores nothing over 1.5 MiB.",
)
IMMUTABLE = Code(
    "crd-immutable",
    "error",
    "An update cannot change a CRD's group or plural, nor, once it is established, its scope or "
    "its kind.",
)
STORED_VERSION = Code(
    "crd-stored-version",
    "error",
    "Every version that was ever the storage version is listed in status.storedVersions, and an "
    "update must keep it, served or not, until it is taken off that list.",
)
NAMES_NOT_ACCEPTED = Code(
    "crd-names-not-accepted",
    "warning",
    "The update asks for a name that is in use, even if by the CRD itself. The server stores it, "
    "sets the condition NamesAccepted: False, and keeps the names that it had accepted.",
)
NOT_ESTABLISHED = Code(
    "crd-not-established",
    "warning",
    "From 1.31 a CRD is not established while its conversion webhook has an invalid caBundle, and "
    "once it is, no update may bring one in.",
)
FAULT_KEPT = Code(
    "crd-fault-kept",
    "warning",
    "The installed CRD dates from v1beta1, and has a fault for which a new CRD is refused. The "
    "server lets an update have faults of that sort, and the checks that follow were not made.",
    gap="unjudged",
)
FIELD_DROPPED = Code(
    "crd-field-dropped",
    "warning",
    "The release knows this field of a CRD, but has its feature switched off and drops it.",
)
NOT_GENERATED = Code(
    "crd-not-generated",
    "warning",
    "The CRD is a preview's draft, with placeholders or fields missing. Mend the source, or remove "
    "the annotation to have it judged as it is.",
    gap="unjudged",
)

UNKNOWN_FIELD = Code(
    "crd-unknown-field",
    "warning",
    "A CRD has no such field. It is an error under strict validation, which `kubectl apply` asks "
    "for. With --no-strict, and below `items` and `additionalProperties`, the server drops it.",
)
PATCH_MARKER = Code(
    "crd-patch-marker",
    "warning",
    "The server drops patch strategies and merge keys from a CRD. Only list and map types say how "
    "a custom resource merges. Strict validation refuses them, as it does any unknown field.",
)
SIZE = Code(
    "crd-size",
    "warning",
    "The CRD is near a size limit, or so large that it takes `kubectl apply --server-side` in "
    "place of a client-side apply or Helm.",
)
LIKE_A_PATCH = Code(
    "crd-like-a-patch",
    "info",
    "The object has a CRD's name but no group or names, as a kustomize patch does. It is not a "
    "CRD by itself.",
)
SKIPPED = Code(
    "crd-checks-skipped",
    "info",
    "The server leaves some checks out until other errors are mended, so more errors may follow.",
)
