"""Says why a field was pruned, what may have been meant, and what would keep it."""

from collections.abc import Iterable
from typing import Literal

from schemas import paths
from schemas.apiserver.object_meta import OBJECT_META
from schemas.apiserver.pruning import UnknownField
from schemas.apiserver.resource import Resource
from schemas.documents import Pointer
from schemas.extensions import EMBEDDED, PRESERVE
from schemas.findings import Fix
from schemas.json_types import JsonValue, mapping
from schemas.problems import object_path
from schemas.spelling import nearest
from schemas.structural.node import Node

# What controller-gen declares of nested metadata when it is asked to.
_GENERATED_METADATA = ("name", "namespace", "labels", "annotations", "finalizers")
# controller-gen takes other markers on a field, for a field's items, and on a type.
_MarkerTarget = Literal["field", "items", "type"]

_PRESERVE = "+kubebuilder:pruning:PreserveUnknownFields"
_MARKERS: dict[_MarkerTarget, tuple[str, str, str]] = {
    "field": (_PRESERVE, "+kubebuilder:validation:EmbeddedResource", "on its field"),
    "items": (
        "+kubebuilder:validation:items:XPreserveUnknownFields",
        "+kubebuilder:validation:items:XEmbeddedResource",
        "on the list's field",
    ),
    "type": (_PRESERVE, "+kubebuilder:validation:XEmbeddedResource", "on its type's declaration"),
}


def explain(
    unknown: UnknownField, written: JsonValue, resource: Resource, suggests: bool
) -> tuple[str, list[Fix]]:
    """The sentences after the one that names the field, and the fixes. `written` held the field."""
    at, name, holder = unknown.pointer[:-1], str(unknown.pointer[-1]), unknown.holder
    parent = object_path(at) or "the root"
    known: Iterable[str] = holder.properties if holder else ()
    remedy = ""
    if unknown.metadata_path:
        why = "Kubernetes fixes the fields of metadata, and no marker adds one"
        known = OBJECT_META if at[-1] == "metadata" else ()
    elif holder is None:
        owner = _nearest_described(resource.root, at)
        why = f"The schema of {object_path(owner)} does not describe what is inside it"
        node = _node_at(resource.root, owner)
        if node and node.is_map and not resource.is_builtin:
            why = f"additionalProperties: true keeps the keys of {object_path(owner)}, "
            why += "but empties the objects below them"
            remedy = f"To keep it, replace that with {PRESERVE}: true"
    elif holder.types and "object" not in holder.types:
        why = f"The schema of {parent} is not that of an object"
    elif at[-1:] == ("metadata",) and name in _GENERATED_METADATA and resource.is_crd:
        why = f"Nested metadata keeps only what its schema declares, and {parent} has no {name}"
        remedy = (
            "To keep it, declare it: controller-gen does so with "
            "crd:generateEmbeddedObjectMeta=true (--embedded-metadata in a preview)"
        )
    elif resource.is_crd and (lacked := _lacked_by_copy(holder, at, name)):
        why, suggests = lacked, False
        remedy = "To keep it, generate the CRD again with a release of k8s.io/api that has it"
    else:
        why = f"The schema of {parent} " + (
            "does not declare it" if known else "declares no fields, so it is stored empty"
        )
        is_manifest = bool(at) and not known and {"apiVersion", "kind"} <= mapping(written).keys()
        remedy = _keeping_advice(*_marker_target(resource.root, at), is_manifest)
    sentences, fixes = [f"{why}."], []
    if suggests and (meant := nearest(name, known, 0.7) or _elsewhere(unknown, resource.root)):
        sentences.append(f"Did you mean {meant}?")
        fixes.append(Fix(f"Write {meant} in place of {name}"))
    if remedy and not resource.is_builtin:
        sentences.append(f"{remedy}.")
        fixes.append(Fix(remedy))
    return " ".join(sentences), fixes


def _lacked_by_copy(holder: Node, at: Pointer, name: str) -> str | None:
    from schemas.embedded_types.describing import why_lacked

    holder_name = next((step for step in reversed(at) if isinstance(step, str)), None)
    return why_lacked(holder, holder_name, name) if holder_name else None


def _keeping_advice(path: str, target: _MarkerTarget, is_manifest: bool) -> str:
    preserve, embedded, where = _MARKERS[target]
    keywords = f"{PRESERVE}: true"
    if is_manifest:
        keywords += f" and, as it holds a manifest, {EMBEDDED}: true"
        preserve += f" and {embedded}"
    return f"To keep it, mark {path} with {keywords} (in Go, {preserve} {where})"


def _marker_target(root: Node, pointer: Pointer) -> tuple[str, _MarkerTarget]:
    """A value's schema path, and where Go types take the markers for it."""
    path, are_fields = paths.ROOT, [False]
    node: Node | None = root
    for step in pointer:
        are_fields.append(node is not None and step in node.properties)
        element = paths.ITEMS if isinstance(step, int) else paths.VALUES
        path = paths.child(path, str(step)) if are_fields[-1] else paths.element(path, element)
        node = node and _node_at(node, (step,))
    if not pointer:
        return "the root", "type"
    is_fields_item = isinstance(pointer[-1], int) and are_fields[-2]
    return path, "field" if are_fields[-1] else "items" if is_fields_item else "type"


def _elsewhere(unknown: UnknownField, root: Node) -> str | None:
    """The same name one level further out or in, where a slip of indentation would leave it."""
    at, name = unknown.pointer[:-1], str(unknown.pointer[-1])
    outer = at[:-2] if at and isinstance(at[-1], int) else at[:-1]
    fields = unknown.holder.properties if unknown.holder else {}
    inner = [(*at, x) for x, each in fields.items() if not each.is_leaf and name in each.properties]
    for place in [outer, *inner] if at else inner:
        if (node := _node_at(root, place)) and name in node.properties:
            return object_path((*place, name))
    return "metadata." + name if not at and name in OBJECT_META else None


def _node_at(root: Node, pointer: Pointer) -> Node | None:
    node: Node | None = root
    for step in pointer:
        node = node and (node.items if isinstance(step, int) else node.field(step))
    return node


def _nearest_described(root: Node, pointer: Pointer) -> Pointer:
    while _node_at(root, pointer) is None:
        pointer = pointer[:-1]
    return pointer
