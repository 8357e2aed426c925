"""The findings of a merge as kustomize does it."""

from schemas.findings import Code

NOT_A_RESOURCE = Code(
    "kustomize-not-a-resource",
    "error",
    "The base or the patch is not one object that kustomize can read as a resource.",
)
NO_MATCH = Code(
    "kustomize-no-match",
    "error",
    "kustomize finds a patch's resource by apiVersion, kind, name and namespace, "
    "and fails if one of them differs.",
)
TYPE_MISMATCH = Code(
    "kustomize-type-mismatch",
    "error",
    "kustomize fails where base and patch disagree on whether a field is a map, a list or a "
    "scalar, and where the items of a merged list are not what its schema says.",
)
BAD_DIRECTIVE = Code(
    "kustomize-bad-directive",
    "error",
    "kustomize accepts only `delete`, `replace` and `merge` as the value of `$patch`.",
)
BAD_KEY = Code(
    "kustomize-bad-key",
    "error",
    "kustomize fails on a map key that is empty, repeated or not a string.",
)
BAD_REFERENCE = Code(
    "kustomize-bad-reference",
    "error",
    "kustomize visits the fields that name other resources, and fails if one has the wrong shape.",
)
BAD_OPENAPI = Code(
    "kustomize-bad-openapi",
    "error",
    "kustomize cannot use the file given as the kustomization's `openapi`.",
)
PATCH_IGNORED = Code(
    "kustomize-patch-ignored",
    "warning",
    "kustomize leaves this part of the patch without effect, and does not say so.",
)
ITEM_DROPPED = Code(
    "kustomize-item-dropped",
    "warning",
    "kustomize drops an item of the base that the patch does not ask it to delete.",
)
KIND_UNKNOWN = Code(
    "kustomize-kind-unknown",
    "warning",
    "kustomize has no schema for this kind, so each list in the patch replaces the base's.",
)
DIRECTIVE_KEPT = Code(
    "kustomize-directive-kept",
    "warning",
    "kustomize does not act on this directive, and prints it as if it were a field.",
)
VALUE_CHANGED = Code(
    "kustomize-value-changed",
    "warning",
    "kustomize prints a value that differs, in type or in text, from the one written.",
)
QUOTING_MATTERS = Code(
    "kustomize-quoting-matters",
    "info",
    "A number or boolean becomes a string when it replaces a value that the base file quotes.",
)
NEEDS_TARGET = Code(
    "kustomize-needs-target",
    "info",
    "The patch does not name its resource in full, so it is run as if it had a `target:`.",
)
RESOURCE_REMOVED = Code(
    "kustomize-resource-removed", "info", "kustomize leaves the whole resource out of its output."
)
