"""The findings that several exports share."""

from schemas.findings import Code

NOT_SERVED = Code(
    "export-version-not-served",
    "info",
    "The CRD has this version with served: false, so it is left out: an editor would accept a "
    "manifest that the API server answers with 404.",
    gap="skipped",
)
