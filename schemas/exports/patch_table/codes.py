"""The findings of making and verifying a patch table."""

from schemas.findings import Code

TABLE_CONFLICT = Code(
    "table-conflict",
    "warning",
    "Sources that are united in one patch table mark a field differently, or give a kind different "
    "scopes. The table follows the last source that marks the field, and of Kubernetes' releases "
    "the newest that has the field, unless another is chosen.",
)
TABLE_MARKERS_ADDED = Code(
    "table-markers-added",
    "info",
    "One of the sources that are united in a patch table adds markers to a field, and none gives "
    "it another patch strategy or another value for a marker. The table has the added markers.",
)
TABLE_OVERRIDE = Code(
    "table-override",
    "info",
    "A supplied definition has the name or the kind of a built-in one, and takes its place.",
)
TABLE_MISMATCH = Code(
    "table-mismatch",
    "error",
    "The patch table does not give the answer that the full schema gives. Export it again, or "
    "verify it with the sources and options that it was made with.",
)
TABLE_UNREADABLE = Code(
    "table-unreadable", "error", "The file is not a patch table in the JSON format."
)
