"""The codes of the findings of `--render`."""

from schemas.findings import Code

FAILED = Code(
    "render-failed",
    "error",
    "kustomize or helm refuses to build this, so its objects were not checked. The message has "
    "the program's own words.",
    gap="unjudged",
)
PROGRAM_ABSENT = Code(
    "render-program-absent",
    "error",
    "`--render` runs `kustomize`, or else `kubectl kustomize`, and `helm`. One that is needed is "
    "not on PATH, so what it would build was not checked.",
    gap="unjudged",
)
REMOTE_UNREACHABLE = Code(
    "render-remote-unreachable",
    "error",
    "kustomize could not fetch a remote base or file, so nothing that builds on it was checked.",
    gap="unjudged",
)
DEPENDENCY_MISSING = Code(
    "render-dependency-missing",
    "error",
    "A chart's dependency is not in its charts/ folder, and is never downloaded, so its objects "
    "were not checked. Run `helm dependency build` first.",
    gap="unjudged",
)
PLUGIN_OFF = Code(
    "render-plugin-off",
    "warning",
    "The kustomization needs a plugin or `helmCharts`, which can run any program and so stay off. "
    "Build it yourself, and give `dry-run` the output.",
    gap="unjudged",
)
VALUES_NEEDED = Code(
    "render-values-needed",
    "warning",
    "The chart cannot be rendered without values that are not among the files, so its objects "
    "were not checked.",
    gap="unjudged",
)
NOT_FOLLOWED = Code(
    "render-needed",
    "error",
    "This step of a kustomization fails, or needs a program or the network, so its objects are not "
    "known. The command's `--render` runs the real kustomize.",
    gap="unjudged",
)
PARTIAL = Code(
    "render-partial",
    "info",
    "A HelmRelease was rendered without its post-renderers, or without values that only the "
    "cluster has. What those change was not checked.",
    gap="unchecked",
)
SOURCE_ELSEWHERE = Code(
    "render-source-elsewhere",
    "info",
    "A Flux Kustomization's source is another repository, or cannot be told from the files. The "
    "object itself is checked, and what it would apply is not.",
    gap="unchecked",
)
NOT_BUILT = Code(
    "render-skipped",
    "info",
    "A base, a component or a library chart is built only as a part of something else, and nothing "
    "that was built uses this one.",
    gap="skipped",
)
