"""Findings from reading YAML and JSON."""

from schemas.findings import Code

BAD_ENCODING = Code(
    "bad-encoding",
    "error",
    "The file is not text in UTF-8 or UTF-16. Save it as UTF-8.",
    gap="unread",
)
SYNTAX = Code(
    "syntax", "error", "The file is not YAML or JSON that kubectl could read.", gap="unread"
)
KEY_RETYPED = Code(
    "key-retyped",
    "warning",
    "kubectl reads unquoted y, n, yes, no, on and off as booleans, and numbers such as 010 by "
    "their value, even as keys. The key then has another name than the one written. Quote it.",
)
DUPLICATE_KEY = Code(
    "duplicate-key",
    "warning",
    "A mapping has the same key twice. kubectl keeps the last value and drops the first.",
)
NOT_THE_FILE = Code(
    "not-the-file",
    "error",
    "The file holds what a failed download or checkout leaves: an error, a web page or a pointer. "
    "Get the file again.",
    gap="unread",
)
