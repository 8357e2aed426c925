"""The mark on a previewed CRD that its source does not generate, which stays with it as a file."""

from typing import Any

ANNOTATION = "crd-explorer/not-generated"


def why_not_generated(crd: Any) -> str | None:
    """The sentence that a preview left on the CRD, if it left one."""
    for key in ("metadata", "annotations", ANNOTATION):
        crd = crd.get(key) if isinstance(crd, dict) else None
    return crd if isinstance(crd, str) else None
