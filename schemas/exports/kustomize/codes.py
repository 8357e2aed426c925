"""The findings of the export for kustomize."""

from schemas.findings import Code

BAD_MERGE_KEY = Code(
    "bad-merge-key",
    "error",
    "A merge key is written Kind:path=name. It must name one kind, a list of objects in it, and "
    "scalar fields of the list's items. Kind:path alone unites a list of scalars.",
)
KEY_OPTIONAL = Code(
    "kustomize-key-optional",
    "warning",
    "kustomize knows no defaults, and matches items by the keys as written. It silently ignores a "
    "patch to an item where only one side gives a key, and can drop items from a list in which one "
    "has no key at all. Write every key in both the base and the patch.",
)
LIST_REPLACED = Code(
    "kustomize-list-replaced",
    "warning",
    "The list is marked to merge, but its items are not scalars and it has no keys. kustomize "
    "would fail on every patch to the resource, so the export leaves the list to be replaced.",
)
KEY_UNREACHED = Code(
    "kustomize-key-unreached",
    "warning",
    "The list is inside one that kustomize replaces whole, so its key has no effect until the "
    "outer list has a key too.",
)
KEY_UNCHECKED = Code(
    "kustomize-key-unchecked",
    "info",
    "The list or its items are free-form, so the schema cannot confirm the path and the key.",
)
KIND_UNCERTAIN = Code(
    "kustomize-kind-uncertain",
    "warning",
    "kustomize needs a kind's exact group, version and name, and its scope. The schema does not "
    "give them all; the CRD does.",
)
