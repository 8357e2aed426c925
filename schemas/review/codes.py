"""Findings on a review itself."""

from schemas.findings import Code

NOTHING_TO_REVIEW = Code(
    "nothing-to-review",
    "error",
    "The input has no Go or Python model, no CRD and no sample. A folder is searched as "
    "Kubebuilder, Operator SDK and kopf lay it out, and a file that is named is always read.",
)
MODELS_ABSENT = Code(
    "models-absent",
    "info",
    "The Go or Python beside the CRDs declares no kind, so the CRDs were reviewed as written.",
    gap="skipped",
)
PART_NOT_REVIEWED = Code(
    "part-not-reviewed",
    "info",
    "A project has CRDs or Go kinds outside the folders that were reviewed, models in the other "
    "language, or a link to a folder. They may be another project's. Name them to have them "
    "reviewed.",
    gap="skipped",
)
PART_EXCLUDED = Code(
    "part-excluded", "info", "The review was told to leave these files out.", gap="skipped"
)
SAMPLE_NOT_TRIED = Code(
    "sample-not-tried",
    "info",
    "What stands among a project's samples is not of its kinds, or has no name and so is a "
    "program's settings. Name the file to have it tried.",
    gap="skipped",
)
SAMPLE_KIND_UNKNOWN = Code(
    "sample-kind-unknown",
    "error",
    "A sample has the project's API group or one of its kinds, but none of the project's CRDs "
    "serves that kind in that version. Mend its apiVersion or kind, or remove it.",
)
BASE_EMPTY = Code(
    "base-empty", "info", "The base has no model and no CRD, so every finding counts as new."
)
BASE_WITHOUT_MODELS = Code(
    "base-without-models",
    "info",
    "A CRD does not say what its Go or Python was. So with a base of CRDs alone, the findings "
    "that only source can give all count as new.",
)
STALENESS_NOT_JUDGED = Code(
    "staleness-not-judged",
    "info",
    "The review was given models and none of their committed CRDs, so it cannot say whether those "
    "are stale: name their folder too, or write them with `preview -o`. Or the CRDs differ only "
    "inside Kubernetes' own types, and the source of the project's release of those is absent.",
    gap="unchecked",
)
FIX_WITHHELD = Code(
    "fix-withheld",
    "info",
    "Fixes are tried on a copy first. These brought a new finding or broke a stored object there, "
    "so they were not applied.",
)
