"""The findings about files that are loaded."""

from schemas.findings import Code

ARCHIVE_UNREADABLE = Code(
    "archive-unreadable", "error", "The archive is damaged, cut short or encrypted.", gap="unread"
)
PROTOBUF_UNREADABLE = Code(
    "protobuf-unreadable",
    "error",
    "The file is not a whole OpenAPI document in the protobuf form that Kubernetes serves.",
    gap="unread",
)
NOTHING_FOUND = Code(
    "nothing-found", "error", "The input holds no CRD, OpenAPI document or JSON Schema of a kind."
)
SKIPPED = Code(
    "skipped",
    "info",
    "Part of the input is not a schema or a manifest, so it was passed over.",
    gap="skipped",
)
CRD_INCOMPLETE = Code(
    "crd-incomplete",
    "error",
    "The CRD lacks its group, its kind or a version, so it names nothing that can be indexed.",
    gap="unread",
)
CRD_UNRECOGNIZED = Code(
    "crd-unrecognized",
    "warning",
    "The object was meant as a CRD, but its `kind` or `apiVersion` is not a CRD's, so it was left "
    "out. kubectl would not install it either.",
    gap="unread",
)
CRD_FRAGMENT = Code(
    "crd-fragment",
    "warning",
    "The object has a CRD's name but no group or kind, as a kustomize patch does. It was not "
    "applied. Import the output of `kustomize build` to see the patched CRD.",
    gap="skipped",
)
SCHEMA_MISSING = Code(
    "schema-missing",
    "warning",
    "The CRD gives this version no schema, so it has no fields to show.",
)
SCHEMA_MALFORMED = Code(
    "schema-malformed",
    "warning",
    "A schema keyword has a value of the wrong type, often through wrong indentation. The keyword "
    "was ignored, so fields may be missing.",
    gap="unread",
)
DANGLING_REFERENCE = Code(
    "dangling-reference",
    "warning",
    "A $ref names something that is not in the same document. The field is shown with the type "
    "`unknown`. Other files and URLs are never read.",
    gap="unchecked",
)
DUPLICATE_KIND = Code(
    "duplicate-kind",
    "warning",
    "One input defines a kind twice, in different ways. For each version, the last in path order "
    "wins. Remove the stale copy or, to keep both, import them as two releases.",
    gap="skipped",
)
KIND_REPEATED = Code(
    "kind-repeated", "info", "One input defines a kind twice, in the same way. One copy is used."
)
GROUP_UNKNOWN = Code(
    "group-unknown",
    "warning",
    "A JSON Schema takes its API group from its name or its folder, as in "
    "`<group>/<kind>_<version>.json`. Import the folder, not the file alone.",
)
TEMPLATE_RECOVERED = Code(
    "template-recovered",
    "warning",
    "The CRD is a Helm template. It was read without running the template: the first branch of "
    "each condition is taken, and computed values are left out. For the exact CRD, import the "
    "output of `helm template --include-crds`.",
    gap="unchecked",
)
TEMPLATE_INCOMPLETE = Code(
    "template-incomplete",
    "warning",
    "The Helm template computes or chooses part of a CRD's schema, names or versions, so the CRD "
    "that it installs may differ. Give the output of `helm template --include-crds`.",
    gap="unread",
)
TEMPLATE_REFUSED = Code(
    "template-refused",
    "error",
    "The Helm template computes something that the CRD cannot be read without. Import the output "
    "of `helm template --include-crds`.",
    gap="unread",
)
NAME_UNUSABLE = Code(
    "name-unusable",
    "error",
    "A group, version or kind is not one line of text, so it was left out.",
    gap="unread",
)
API_UNAVAILABLE = Code(
    "api-unavailable",
    "warning",
    "The cluster lists an API group but gave no schema for it, as when an aggregated API server is "
    "down. Its kinds are missing. `kubectl get apiservices` shows why.",
    gap="unread",
)
