"""The markers that keep unknown fields, for each place that an object can have in Go types."""

from typing import Literal

from schemas.extensions import EMBEDDED, PRESERVE

# controller-gen takes other markers on a field, for a field's items, and on a type.
Place = Literal["field", "items", "type"]

_PRESERVE = "+kubebuilder:pruning:PreserveUnknownFields"
_MARKERS: dict[Place, tuple[str, str, str]] = {
    "field": (_PRESERVE, "+kubebuilder:validation:EmbeddedResource", "on its field"),
    "items": (
        "+kubebuilder:validation:items:XPreserveUnknownFields",
        "+kubebuilder:validation:items:XEmbeddedResource",
        "on the list's field",
    ),
    "type": (_PRESERVE, "+kubebuilder:validation:XEmbeddedResource", "on its type's declaration"),
}


def keeping_advice(path: str, place: Place, is_manifest: bool) -> str:
    preserve, embedded, where = _MARKERS[place]
    keywords = f"{PRESERVE}: true"
    if is_manifest:
        keywords += f" and, as it holds a manifest, {EMBEDDED}: true"
        preserve += f" and {embedded}"
    return f"To keep it, mark {path} with {keywords} (in Go, {preserve} {where})"
