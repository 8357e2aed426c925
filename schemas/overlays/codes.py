"""The codes of findings about overlays. A silent loss is `merge-loses-data`, as in any merge."""

from schemas.findings import Code

REPLACED = Code(
    "overlay-replaces",
    "info",
    "The patch asks to replace a list or map, with `$patch: replace` or `op: replace`. That drops "
    "what the base has there and the patch does not repeat, now and whenever the base gains more.",
)
TARGET_UNMATCHED = Code(
    "overlay-patch-unmatched",
    "warning",
    "The patch's `target` selects no object in any build, so the patch does nothing. kustomize "
    "does not say so.",
)
BUILD_FAILS = Code(
    "overlay-fails",
    "error",
    "`kustomize build` fails here. The other steps were followed without this one.",
    gap="unread",
)
NOT_FOLLOWED = Code(
    "overlay-not-followed",
    "warning",
    "This needs a program, the network or files that were not given, and it may hold a patch "
    "or be changed by one. What is lost there is not known.",
    gap="unread",
)
OBJECTS_NOT_READ = Code(
    "overlay-objects-not-read",
    "info",
    "These objects come from a remote file, a chart, a plugin or another repository. No patch in "
    "the given files applies to them, and they were not looked at.",
    gap="unchecked",
)
INPUT_MISSING = Code(
    "overlay-input-missing",
    "warning",
    "A generator's file was not given, and `kustomize build` needs it. The ConfigMap or Secret was "
    "followed without its content. The page sends only YAML and JSON files.",
    gap="unchecked",
)
PATCHES_NOT_TRIED = Code(
    "overlay-patches-not-tried",
    "info",
    "A HelmRelease's `postRenderers`, or an Argo CD Application's own patches, are applied in the "
    "cluster to what it renders. They were not tried.",
    gap="unchecked",
)
COMPONENT_UNUSED = Code(
    "overlay-component-unused",
    "info",
    "No kustomization includes this component, so its patches have nothing to be tried on.",
    gap="skipped",
)
NO_KUSTOMIZATION = Code(
    "overlay-no-kustomization",
    "error",
    "There is no kustomization to build, and no Flux Kustomization whose path is among the files.",
)
