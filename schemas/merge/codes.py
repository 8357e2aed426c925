"""The findings that all merge engines share."""

from schemas.findings import Code

DATA_LOST = Code(
    "merge-loses-data",
    "warning",
    "The base has items or fields that the result lacks, though the patch did not ask to delete "
    "them. The message says which list or map was replaced, and why.",
)
INPUT_AMBIGUOUS = Code(
    "merge-input",
    "error",
    "Each patch is merged into one object. Where the base has several, the patch's kind and name "
    "must choose one of them.",
)
PATCHES_LEFT = Code(
    "merge-patches-left",
    "error",
    "A patch of the file fits no object of the base, or several, so it was not merged. kustomize "
    "fails on such a patch.",
    gap="unjudged",
)
NOT_CHOSEN = Code(
    "merge-patches-not-chosen",
    "info",
    "One object was asked for, so the patches for other objects were left out.",
    gap="skipped",
)
NOT_APPLICABLE = Code(
    "merge-engine-not-applicable",
    "info",
    "An engine that was not asked for cannot be used on this kind or patch, so it gave no result.",
)
INPUT_UNUSED = Code(
    "merge-input-unused",
    "warning",
    "None of the engines that ran reads this input, so it had no effect on any result.",
    gap="skipped",
)
OTHERS_LAST_APPLIED = Code(
    "merge-last-applied-mismatch",
    "warning",
    "The last applied configuration names another object than the live one. `kubectl apply` goes "
    "by it all the same, and so removes other fields than were meant.",
)
OPENAPI_LACKS_KIND = Code(
    "merge-openapi-lacks-kind",
    "warning",
    "The kustomization's `openapi` file takes the place of kustomize's own schema, and does not "
    "define the kind. Every list of a patch then replaces the base's.",
)
RESULT_REFUSED = Code(
    "merge-result-refused",
    "error",
    "The merge succeeds, as `kubectl patch --local` or `kustomize build` would show, but the API "
    "server refuses its result.",
)
RESULT_NOT_STORED = Code(
    "merge-result-not-stored",
    "warning",
    "The merge succeeds, but the API server does not store all of its result. Or the result lacks "
    "a required field, as does a base that may be only a part of the object.",
)
RESULT_UNCHECKED = Code(
    "merge-result-unchecked",
    "info",
    "The merge needs no schema, but what the API server makes of its result does. Give the CRD "
    "with --schema or --source.",
    gap="unchecked",
)
