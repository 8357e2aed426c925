"""Findings on a project file, and on what is ignored."""

from schemas.findings import Code

PROJECT_FILE_INVALID = Code(
    "project-file-invalid",
    "error",
    "crd-explorer.toml is not TOML, or has a key or a value that is not allowed, so nothing was "
    "run. `--no-config` runs a command without it.",
)
IGNORE_IDLE = Code(
    "ignore-idle",
    "info",
    "An ignore had no effect: it matches no finding, or only those that cannot be ignored. Those "
    "are the errors, but for stale CRDs, and whatever says that input was not read or not judged.",
)
