"""The findings of `export go` and `export python`."""

from schemas.findings import Code

NEEDS_PATCH = Code(
    "models-need-patch",
    "warning",
    "No type or marker says this part of the CRD, so a JSON patch beside the types does. A preview "
    "applies it. After controller-gen, apply it with kustomize, or the CRD will act otherwise.",
)
COSMETIC_PATCH = Code(
    "models-cosmetic-patch",
    "info",
    "The types give a CRD that acts the same and reads otherwise, as in the descriptions of "
    "imported types. A patch beside them restores it. Delete that if the wording may change.",
)
TYPE_COPIED = Code(
    "models-type-copied",
    "info",
    "The CRD has a copy of one of Kubernetes' types, and importing the type would change the CRD "
    "or lose fields, or in Python need a library. So the copy is written out, under the type's "
    "name, in kubernetes.go or kubernetes.py.",
)
LEFT_OUT = Code(
    "models-leave-out",
    "warning",
    "This part of the CRD is not in the models, so it is not in the CRD that they generate.",
)
WRITTEN_OTHERWISE = Code(
    "models-write-crd-otherwise",
    "info",
    "The CRD that the models generate means the same to the server, and is written otherwise: its "
    "versions are sorted, its names are filled in, and it lacks what the server fills in itself.",
)
BECOMES_V1 = Code(
    "models-become-v1",
    "warning",
    "The CRD is of apiextensions.k8s.io/v1beta1, and models generate v1. That prunes unknown "
    "fields and needs a structural schema, so preview the models before you rely on them.",
)
NOT_A_CRD = Code(
    "models-need-crd",
    "info",
    "Models are made from CRDs. Kubernetes' own kinds have theirs in k8s.io/api and in the "
    "client libraries.",
    gap="skipped",
)
UNUSABLE_CRD = Code(
    "models-unusable-crd",
    "error",
    "The CRD's names cannot name a package or a type, or its schema nests too deeply.",
)
