"""The mark on a previewed CRD that its source does not generate, which stays with it as a file."""

from schemas.json_types import JsonValue, value_at

ANNOTATION = "crd-explorer/not-generated"


def why_not_generated(crd: JsonValue) -> str | None:
    """The sentence that a preview left on the CRD, if it left one."""
    sentence = value_at(crd, ("metadata", "annotations", ANNOTATION))
    return sentence if isinstance(sentence, str) else None
