"""Findings on a Python model and the CRD that was written for it."""

from schemas.findings import Code

MODEL_REFUSES = Code(
    "model-refuses-stored",
    "warning",
    "The server stores an object that the Python model refuses, so the operator fails on it at "
    "every try. Have the CRD refuse it too, or the model take it.",
)
FIELD_PRUNED = Code(
    "model-field-pruned",
    "warning",
    "The Python model has a field that the CRD lacks. The server prunes it, whether the operator "
    "or a user wrote it, and a strict client is refused. Declare it in the CRD.",
)
SERVED_OTHERWISE = Code(
    "model-served-otherwise",
    "warning",
    "The program uses a kind in a version or a scope that its CRD does not serve, so those "
    "requests fail.",
)
NOT_COMPARED = Code(
    "model-not-compared",
    "info",
    "A part of a Python model is only known when it runs, as a validator is, or no object could be "
    "built to try there. The model may refuse more objects, or write more fields, than was found.",
    gap="unchecked",
)
CRD_WITHOUT_MODEL = Code(
    "crd-without-model",
    "info",
    "No Python class was found to model the CRD, so it was reviewed alone. If one does, say which "
    "with --model-kind, or under [kinds] in crd-explorer.toml.",
    gap="skipped",
)
