"""The findings of server-side apply."""

from schemas.findings import Code

CONFLICT = Code(
    "apply-conflict",
    "error",
    "The apply would change a field that another manager owns. Leave the field out, give it the "
    "value that it has, or take it with --force-conflicts.",
)
FORCED = Code(
    "apply-forced",
    "info",
    "The apply took a field from another manager. Without --force-conflicts it would be refused.",
)
UNDECLARED_FIELD = Code(
    "apply-field-undeclared",
    "error",
    "Server-side apply refuses a field that the schema does not declare, whatever the field "
    "validation. That includes the $ directives of strategic merge.",
)
WRONG_TYPE = Code(
    "apply-value-type",
    "error",
    "Server-side apply refuses a value that is not of the schema's type, before it merges.",
)
ITEM_UNIDENTIFIED = Code(
    "apply-item-unidentified",
    "error",
    "Server-side apply must tell the items of a merged list apart. In a list of type map each "
    "needs a key, in a set each must be a scalar, and no two may be the same.",
)
BAD_REQUEST = Code(
    "apply-request",
    "error",
    "A write needs a manager's name, and must be about the same object as the writes before it. "
    "An apply may not hold managedFields.",
)
LIVE_UNREADABLE = Code(
    "apply-live-unreadable",
    "error",
    "The live object or its managedFields do not fit the schema, so nothing can be applied to it.",
)
OWNERSHIP_DROPPED = Code(
    "apply-ownership-dropped",
    "warning",
    "The API server takes an update whose fields it cannot track, and clears managedFields.",
)
CLEARS_NOTHING = Code(
    "apply-clears-nothing",
    "warning",
    "Under server-side apply, null or an empty value does not clear a list or map that merges. A "
    "field goes when the last manager that owns it stops applying it.",
)
ASSUMED = Code(
    "apply-assumed",
    "info",
    "The input leaves open something that a real request or cluster would settle. The message "
    "says what was assumed.",
)
MERGE_ONLY = Code(
    "apply-merge-only",
    "info",
    "For this built-in kind the result is the merge alone. The API server's own code then sets "
    "defaults, and may refuse the object.",
    gap="unchecked",
)
