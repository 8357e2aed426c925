"""The x-kubernetes-* keywords of a CRD's schema."""

from typing import Final

PRESERVE: Final = "x-kubernetes-preserve-unknown-fields"
EMBEDDED: Final = "x-kubernetes-embedded-resource"
INT_OR_STRING: Final = "x-kubernetes-int-or-string"
LIST_TYPE: Final = "x-kubernetes-list-type"
LIST_KEYS: Final = "x-kubernetes-list-map-keys"
MAP_TYPE: Final = "x-kubernetes-map-type"
RULES: Final = "x-kubernetes-validations"
PATCH_STRATEGY: Final = "x-kubernetes-patch-strategy"
PATCH_MERGE_KEY: Final = "x-kubernetes-patch-merge-key"
