"""The codes of the findings that only the API reports."""

from schemas.findings import Code

PARAMETER_IGNORED = Code(
    "parameter-ignored",
    "warning",
    "The route has no such parameter, or takes it only once, so the answer does not follow it. A "
    "request that would change the catalog is refused for this, with `bad-argument`.",
)
