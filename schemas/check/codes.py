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
NEEDS_RELEASE = Code(
    "crd-needs-release",
    "info",
    "Older releases of Kubernetes refuse the CRD, most often for a CEL library that they lack or "
    "for a cost that they estimate otherwise. To hold it to one, name that with --kubernetes.",
)
REFUSED_BY_NEWER = Code(
    "crd-refused-by-newer",
    "warning",
    "The releases that were asked for accept the CRD, and a newer one refuses it.",
)
NOT_INSTALLED = Code(
    "crd-not-installed", "info", "No old CRD has this name, so the CRD was judged as a new one."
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
