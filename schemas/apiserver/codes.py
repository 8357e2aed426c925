"""The findings of writing an object, and of finding the schema to write it by."""

from schemas.findings import Code

NO_OBJECT = Code("no-object", "error", "The input holds no Kubernetes object to try.")
NOT_AN_OBJECT = Code(
    "not-an-object", "error", "A manifest is a mapping with an apiVersion and a kind."
)
NO_SCHEMA = Code(
    "no-schema",
    "error",
    "No schema is known for the object's kind and version, so nothing about it was checked. "
    "Give its CRD with --schema or --source.",
    gap="unjudged",
)
VERSION_NOT_SERVED = Code(
    "object-version-not-served",
    "error",
    "The CRD has this version with served: false, or the release lacks this version of a built-in "
    "kind. The API server answers 404 for it.",
)
VERSION_DEPRECATED = Code(
    "object-version-deprecated",
    "warning",
    "The CRD or Kubernetes marks this version as deprecated. The API server takes the object, with "
    "a warning.",
)
SCHEMA_ONLY = Code(
    "schema-only",
    "info",
    "The kind is not defined by a v1 CRD, so the answer comes from its schema alone. The API "
    "server may set more defaults and refuse more.",
    gap="unchecked",
)
NOT_CHECKED = Code(
    "value-not-checked",
    "warning",
    "A part of the schema could not be applied. The API server may refuse what passes here.",
    gap="unjudged",
)
CONVERSION_NOT_RUN = Code(
    "conversion-not-run",
    "info",
    "A webhook converts this version to the one that is stored. The dry run cannot call it.",
    gap="unchecked",
)
NO_OLD_OBJECT = Code(
    "no-old-object",
    "warning",
    "No old object has this group, kind, namespace and name, so the object was tried as a create.",
)

OLD_OBJECT_UNUSED = Code(
    "old-object-unused",
    "warning",
    "No manifest has this old object's group, kind, namespace and name, so it was not used.",
    gap="skipped",
)
TRANSITION_RULES_IDLE = Code(
    "transition-rules-not-run",
    "info",
    "A CEL rule that reads oldSelf runs only on an update. Give the stored object with --old, the "
    "parameter `old`, or in the page's old.yaml.",
    gap="unchecked",
)
SCHEMA_RIVAL = Code(
    "schema-rival",
    "warning",
    "Several sources define the kind, with different schemas. A schema or source that you name "
    "comes first, then a CRD among the manifests, then the source that was imported last.",
)
SCHEMA_REPEATED = Code(
    "schema-repeated", "info", "Several sources define the kind, and their schemas are the same."
)
SCHEMA_UNUSED = Code(
    "schema-unused",
    "warning",
    "No object is of the kind that a given schema defines, and another schema judged in its "
    "place. Look for a slip in the group or the kind.",
    gap="skipped",
)
SCHEMA_FAULTY = Code(
    "schema-faulty",
    "warning",
    "The CRD that judged the object would be refused, or has a field that the API server ignores. "
    "It was applied as far as it can be read. `check` gives the whole verdict, with lines.",
    gap="unchecked",
)

_PRUNING = (
    "kubectl apply is strict by default and refuses the object, while a controller's client or "
    "--validate=false loses the data quietly."
)
PRUNED = Code(
    "field-pruned", "warning", f"The API server drops a field that it does not know. {_PRUNING}"
)
UNKNOWN_FIELD = Code(
    "unknown-field",
    "error",
    "Under strict field validation, which is kubectl's default, the API server refuses an object "
    "that has a field it does not know. --no-strict shows what a controller's client would store.",
)
STRICT_BY_DEFAULT = Code("kubectl-is-strict", "info", _PRUNING)
LOST_IN_STORAGE = Code(
    "lost-in-storage",
    "warning",
    "With no conversion webhook, the API server also prunes by the storage version's schema. It "
    "gives no warning of that, even under strict field validation.",
)
NULL_DROPPED = Code(
    "null-dropped",
    "info",
    "The API server drops a null from a field that is not nullable, and gives no warning.",
)
STATUS_IGNORED = Code(
    "status-ignored",
    "info",
    "The kind has a status subresource, so only a write to /status changes the status.",
)
NAMESPACE_IGNORED = Code(
    "namespace-ignored", "info", "The API server drops the namespace of a cluster-scoped object."
)
DEFAULT_NOT_REACHED = Code(
    "default-not-reached",
    "info",
    "A default applies only inside an object that is there. With default: {} on the parent, the "
    "API server adds the parent and then its defaults.",
)
RATCHETED = Code(
    "error-ratcheted",
    "info",
    "An update may keep a value that breaks the schema, as long as it leaves the value unchanged. "
    "A create would be refused.",
)
RULES_SKIPPED = Code(
    "rules-skipped",
    "warning",
    "After a required, type, format, enum, length or count error the API server runs no CEL rule. "
    "More errors may show once those are mended.",
)
MAYBE_REQUIRED = Code(
    "field-maybe-required",
    "warning",
    "The schema of a built-in kind lists the field as required. The API server goes by its own "
    "code, which lets some such fields be left out.",
)
TOO_LARGE = Code("object-too-large", "error", "The API server reads no request over 3 MiB.")
TOO_LARGE_FOR_ETCD = Code(
    "object-too-large-for-etcd", "error", "By default etcd stores no object over 1.5 MiB."
)
NEEDS_SERVER_SIDE = Code(
    "object-needs-server-side",
    "warning",
    "Over 256 KiB it takes `kubectl apply --server-side` or `kubectl create`, as a client-side "
    "apply keeps a copy in an annotation.",
)

SERVER_WARNING = Code(
    "server-warning",
    "warning",
    "The API server takes the built-in object, and sends a warning that kubectl prints.",
)
APPLY_REFUSES = Code(
    "apply-would-refuse",
    "warning",
    "Two items of a built-in kind's list have the same key. A create or a client-side apply takes "
    "that, and a server-side apply does not.",
)
INTEGER_WRAPS = Code(
    "integer-wraps",
    "warning",
    "The number does not fit the 32 bits of a built-in kind's field. A server-side apply keeps its "
    "low bits, where any other write is refused.",
)
FIELD_GATED = Code(
    "field-gated",
    "warning",
    "The field's feature gate is off by default in this release, so the API server drops the "
    "field and gives no warning. A cluster that turns the gate on keeps it.",
)
LEFT_TO_CLUSTER = Code(
    "left-to-cluster",
    "info",
    "Only a cluster knows this: what it allocates, its flags, its quotas, and what its admission "
    "plugins and webhooks add or refuse.",
    gap="unchecked",
)
CLUSTER_MAY_REFUSE = Code(
    "cluster-may-refuse",
    "warning",
    "Whether the API server takes this depends on the cluster: on its ranges of addresses and node "
    "ports, its IP families, its admission plugins, or what it has allocated or stored.",
    gap="unchecked",
)
INVALID = Code(
    "value-invalid", "error", "The value breaks a rule that the API server has for a built-in kind."
)
NOT_ALLOWED = Code(
    "field-not-allowed",
    "error",
    "A built-in kind does not take this field here, or not together with another that is set.",
)
IMMUTABLE = Code(
    "field-immutable",
    "error",
    "An update may not make this change to a built-in object. It takes a new object.",
)
REQUIRED = Code(
    "field-required", "error", "A field that the schema or a built-in kind requires is missing."
)
WRONG_TYPE = Code("value-type", "error", "The value is not of the type that the schema gives.")
WRONG_FORMAT = Code("value-format", "error", "The value does not have the schema's format.")
NOT_IN_ENUM = Code(
    "value-not-in-enum", "error", "The value is not one of those that the field takes."
)
OUT_OF_RANGE = Code(
    "value-out-of-range", "error", "The number breaks a minimum, a maximum or a multipleOf."
)
TOO_LONG = Code(
    "value-too-long", "error", "The value has more characters, items or fields than it may."
)
TOO_SHORT = Code(
    "value-too-short", "error", "The value has fewer characters, items or fields than it must."
)
PATTERN_MISMATCH = Code("value-pattern", "error", "The string does not match the schema's pattern.")
FIELD_FORBIDDEN = Code(
    "field-forbidden", "error", "The schema has additionalProperties: false, and not this field."
)
ALTERNATIVES = Code(
    "value-alternatives", "error", "The value does not satisfy an allOf, anyOf, oneOf or not."
)
BREAKS_KEYWORD = Code(
    "value-breaks-keyword",
    "error",
    "The value breaks a keyword of JSON Schema that no CRD has, such as dependencies or contains.",
)
DUPLICATE_ITEM = Code(
    "duplicate-item",
    "error",
    "A list of type set has the same value twice, a list of type map the same keys, or a built-in "
    "kind the same name or port where each must differ.",
)
METADATA_MALFORMED = Code(
    "metadata-malformed",
    "error",
    "A resource's apiVersion, kind or metadata has a value of the wrong type. The API server "
    "cannot read the object, and checks nothing else.",
)
METADATA_INVALID = Code(
    "metadata-invalid",
    "error",
    "A name, label, annotation, finalizer or owner breaks the rules that hold for every object.",
)
SCALE_INVALID = Code(
    "scale-value-invalid",
    "error",
    "The scale subresource needs replicas from 0 to 2147483647, and a selector that is a string.",
)

# The errors after which the server runs no CEL rule.
BLOCKING = frozenset((REQUIRED, WRONG_TYPE, WRONG_FORMAT, NOT_IN_ENUM, TOO_LONG))
