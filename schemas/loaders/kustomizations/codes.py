"""The codes of findings about kustomizations."""

from schemas.findings import Code

PATCHED = Code(
    "kustomization-applied",
    "info",
    "A kustomization patches this CRD, so it was read as `kustomize build` prints it. What a patch "
    "adds is reported at the nearest line of the CRD's own file.",
)
NOT_APPLIED = Code(
    "kustomization-not-applied",
    "error",
    "A kustomization changes CRDs in a way that fails or cannot be followed, so the CRDs that it "
    "builds are not known. Fix it, or give the output of `kustomize build`.",
    gap="unread",
)
OVERLAYS_DIFFER = Code(
    "kustomizations-differ",
    "error",
    "Two kustomizations build different CRDs from one file. Give the folder of the one that is "
    "meant.",
    gap="unread",
)
RESOURCE_NOT_READ = Code(
    "kustomization-resource-not-read",
    "warning",
    "A kustomization names a URL, a chart, a generator or a missing file. Any CRD in it is left "
    "out. Give the output of `kustomize build` to include it.",
    gap="unchecked",
)
NOT_BUILT = Code(
    "kustomization-omits-crd",
    "warning",
    "The CRD is in a kustomization's folder, and no kustomization lists it. It was read as it is, "
    "but `kustomize build` leaves it out.",
)
PATCH_IDLE = Code(
    "kustomization-patch-idle",
    "info",
    "A patch for a CRD changes nothing: no kustomization lists it, or its target matches no CRD.",
)
OUTSIDE_FOLDER = Code(
    "kustomization-file-outside",
    "error",
    "kustomize reads files only in or below a kustomization's own folder, links included. Move the "
    "file, or include a folder with a kustomization. Flux allows any file of the repository, and "
    "so does `--load-restrictor LoadRestrictionsNone`.",
    gap="unread",
)
