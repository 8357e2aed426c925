"""Findings that any feature can give."""

from schemas.findings import Code

BAD_ARGUMENT = Code(
    "bad-argument",
    "error",
    "An argument or parameter is missing or has a value that is not allowed.",
)
DEFINITIONS_ALTERED = Code(
    "definitions-altered",
    "error",
    "Kubernetes' schemas come from the kubernetes-validate package, and the installed files lack "
    "the SHA-256 that this release was tested with. Install CRD Explorer again.",
)
FILE_UNREADABLE = Code(
    "file-unreadable", "error", "The file is missing or could not be opened.", gap="unread"
)
INCOMPLETE = Code(
    "incomplete",
    "error",
    "Part of the input was not read or not judged, so the rest cannot be called a pass. The other "
    "findings, and `coverage` in the JSON, say which part and why.",
)
LIMIT_EXCEEDED = Code(
    "limit-exceeded",
    "error",
    "The input is past a limit that keeps memory and time bounded. The message names the limit.",
    gap="unjudged",
)
NESTED_OBJECTS_EMPTIED = Code(
    "nested-objects-emptied",
    "warning",
    "`additionalProperties: true` keeps a map's keys and scalar values, but the API server prunes "
    "every object inside it to {}, even beside preserve-unknown-fields. To keep any JSON, remove "
    "additionalProperties and set `x-kubernetes-preserve-unknown-fields: true`.",
)
NOT_FOUND = Code("not-found", "error", "No source, release, kind or field has that name.")
