"""The findings about a repository's files, and about values that it does not hold."""

from schemas.findings import Code

VALUE_UNKNOWN = Code(
    "value-unknown",
    "info",
    "SOPS encrypts the value, or Flux fills it in from a variable that the files do not hold. The "
    "rest of the object was checked, and this value and the rules that read it were not.",
    gap="unchecked",
)
VARIABLE_UNEXPLAINED = Code(
    "variable-unexplained",
    "warning",
    "The API server refuses the ${VARIABLE} as it is written, and no Flux Kustomization among the "
    "files fills it in. That is an error, unless the files have other objects of Flux's. Give the "
    "repository's top folder, or --allow-variables if another tool or repository has the values.",
    gap="unchecked",
)
VARIABLE_UNDEFINED = Code(
    "variable-undefined",
    "warning",
    "Flux puts nothing in place of a variable that has no value and no default. Define it, write "
    "$${NAME} to keep the text, or give the object the annotation "
    "`kustomize.toolkit.fluxcd.io/substitute: disabled`.",
)
SUBSTITUTION_FAILS = Code(
    "substitution-fails",
    "error",
    "Flux cannot fill in the object's variables, or cannot read the YAML that results. It then "
    "applies nothing of that Kustomization.",
)
COMPLETED_BY_OVERLAYS = Code(
    "completed-by-overlays",
    "info",
    "The API server would refuse the object as its file has it, but every kustomization that "
    "builds it mends that. --render checks what they build.",
    gap="unchecked",
)
OVERLAY_NOT_FOLLOWED = Code(
    "crd-patches-not-followed",
    "warning",
    "What a kustomization makes of its CRDs fails, differs by overlay, or takes a program or the "
    "network to know. None of those CRDs judged an object. --render checks what it builds.",
    gap="unchecked",
)
KUSTOMIZATION_FAILS = Code(
    "kustomization-fails",
    "warning",
    "With the files as they are, `kustomize build` fails on this. Only the manifests were tried, "
    "as they are written. --render makes it an error.",
)
TEMPLATE_NOT_TRIED = Code(
    "template-not-tried",
    "warning",
    "The file is a manifest with template actions, and belongs to no chart among the files. Give "
    "what its tool makes of it, or leave it out with --exclude.",
    gap="skipped",
)
SCHEMA_STALE = Code(
    "schema-stale",
    "warning",
    "A schema location could not be reached, so what the cache kept of it was used.",
    gap="unchecked",
)
KIND_REJECTED = Code("kind-rejected", "error", "The object is of a kind that --reject names.")
