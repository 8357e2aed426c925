"""Checking a CRD: files, templates and v1beta1."""

from schemas.findings import Code

UNCERTAIN = Code(
    "crd-uncertain",
    "warning",
    "A kustomization or a Helm template that could not be followed may change the CRD, so a pass "
    "by the file alone would mean little. Another finding gives the cause.",
    gap="unjudged",
)
TEMPLATED = Code(
    "crd-value-templated",
    "warning",
    "A Helm template computes a value that the server checks. Check the output of "
    "`helm template --include-crds` for a full verdict.",
    gap="unchecked",
)
PRUNING_BEGINS = Code(
    "pruning-begins",
    "warning",
    "A v1beta1 CRD keeps undeclared fields unless it says otherwise. Under v1 they are pruned, "
    "from objects that are already stored as well.",
)
CONVERTED = Code(
    "crd-converted", "info", "The converted CRD differs here, because v1 would refuse the original."
)
