"""Faults deep inside a field's type, which may be a dependency's: cycles and nested metadata."""

from collections.abc import Iterator

from schemas.extensions import EMBEDDED, RULES
from schemas.findings import Fix
from schemas.generators.advice import codes, go_types
from schemas.generators.advice.keywords import (
    KEEP_UNKNOWN,
    SCHEMALESS,
    TYPE_OBJECT,
    is_untyped,
    keeps_nothing,
    needs_a_type,
)
from schemas.generators.advice.review import Review
from schemas.generators.advice.rewrite import Rewrite
from schemas.generators.advice.uses import Use
from schemas.generators.declarations import ListOf, Pointer
from schemas.json_types import JsonObject
from schemas.structural.node import Node

_METADATA = (go_types.OBJECT_META, Pointer(go_types.OBJECT_META))
_OWN_METADATA = """\
// {name} is the part of ObjectMeta that a template needs.
type {name} struct {{
\tName string `json:"name,omitempty"`
\tLabels map[string]string `json:"labels,omitempty"`
\tAnnotations map[string]string `json:"annotations,omitempty"`
}}
"""
# Every PodSpec has this one. It is seldom used, and would put a warning on each list of volumes.
_SELDOM_USED = ".ephemeral.volumeClaimTemplate.metadata"


def check_cycles(review: Review) -> None:
    for cycle in review.built.cycles:
        path = cycle.path
        cuts = list(_schemas_at(review, path)) if path else []
        is_refused = any(
            is_untyped(cut) or (cut.get("type") == "array" and "items" not in cut) for cut in cuts
        )
        if path is None or not (is_refused or any(map(keeps_nothing, cuts))):
            continue
        use = review.own_field(cycle.member) or review.leading_to(path)
        if use is None:
            continue
        chain = " -> ".join(each.name for each in (*cycle.types, cycle.types[0]))
        message = (
            f"{cycle.types[0].name} holds itself ({chain}). controller-gen cuts the schema at "
            f"{path}, so the server {'refuses the CRD' if is_refused else 'stores {} there'}."
        )
        fix = _unchecked(review, use, f"Keep {use} whole and unchecked")
        code = codes.RECURSIVE_TYPE if is_refused else codes.CONTENT_PRUNED
        review.report(code, message, use.type_span, path, [fix])
        review.reported_uses.add(use)


def check_nested_metadata(review: Review) -> None:
    for versions in review.built.sites.values():
        for sites in versions.values():
            for path, site in sites.items():
                if not site.member or site.member.field.type not in _METADATA:
                    continue
                if path == "metadata" or path.endswith(_SELDOM_USED):
                    continue
                parent = sites.get(path.rpartition(".")[0])
                is_kept = parent and path.endswith(".metadata") and EMBEDDED in parent.schema
                if not is_kept and any(map(keeps_nothing, _schemas_at(review, path))):
                    _report_metadata(review, review.own_field(site.member), path)


def _report_metadata(review: Review, own: Use | None, path: str) -> None:
    use = own or review.leading_to(path)
    if use is None:
        return
    message = (
        f"The server prunes the labels and annotations at {path}, unless controller-gen runs with "
        "crd:generateEmbeddedObjectMeta=true (the embedded-metadata option here)."
    )
    if own:
        keep = Rewrite(review).add_markers(own, KEEP_UNKNOWN).fix("Keep all of it, unchecked")
        fixes = [keep, _own_metadata(review, own)]
    else:
        fixes = [_unchecked(review, use, f"Keep {use} whole, at the cost of all its validation")]
    review.report(codes.METADATA_PRUNED, message, use.type_span, path, fixes)


def _own_metadata(review: Review, use: Use) -> Fix | None:
    name = f"{use.owner.name}Metadata"
    if not use.field or use.field.embedded or name in use.package.types:
        return None
    rewrite = Rewrite(review).declare(use, _OWN_METADATA.format(name=name))
    rewrite.set_type(use, f"*{name}" if isinstance(use.field.type, Pointer) else name)
    return rewrite.fix("Use a struct with only a name, labels and annotations")


def _unchecked(review: Review, use: Use, title: str) -> Fix | None:
    if use.is_inline or not use.is_go:
        return None
    expr = review.library.underlying(review.follow(use.declaration.type)[0])
    is_list = isinstance(expr, ListOf)
    markers = review.markers(use)
    rewrite = Rewrite(review).add_markers(use, SCHEMALESS, *([] if is_list else [TYPE_OBJECT]))
    # A rule cannot read fields that the schema no longer has.
    dropped = [
        each
        for each in markers
        if each.definition.keyword in ("type", RULES) or (is_list and needs_a_type(each))
    ]
    if not review.marked(use, KEEP_UNKNOWN):
        rewrite.add_markers(use, KEEP_UNKNOWN)
    return rewrite.remove_markers(dropped).fix(title)


def _schemas_at(review: Review, path: str) -> Iterator[JsonObject]:
    """What the finished CRDs have at a path, which a patch may have changed."""
    for root in review.kinds:
        node: Node | None = Node(root.schema)
        for step in path.replace("[]", ".[]").replace("{}", ".{}").split("."):
            node = node and node.below(step)
        if node:
            yield node.keywords
