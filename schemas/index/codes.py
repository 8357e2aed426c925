"""Findings from indexing, searching and explaining fields."""

from schemas.findings import Code

INDEX_SHALLOW = Code(
    "index-shallow",
    "warning",
    "Following every reference would give too many paths, so searches find only the fields that "
    "the schema spells out itself. The tree and `explain` still open every field.",
)
NO_MATCH = Code("no-match", "warning", "A search found nothing, and a name in it may be misspelt.")
KIND_AMBIGUOUS = Code(
    "kind-ambiguous",
    "info",
    "Several API groups have a kind of this name. Choose one with `--api-version`, or "
    "write `plural.group`.",
)
FROM_DEFAULT_RELEASE = Code(
    "from-default-release",
    "info",
    "The kind is not in the schemas given, and was taken from Kubernetes' own kinds.",
)
OTHER_SEARCH = Code(
    "other-search", "info", "A search found nothing, but one that is close to it would."
)
