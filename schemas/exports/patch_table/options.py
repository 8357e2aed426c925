"""The options of a patch table, and the markers and definitions that it is made from."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

from schemas.builtin.releases import DEFAULT_RELEASE
from schemas.exports.patch_table.graph import Markers
from schemas.exports.sources import Source
from schemas.json_types import JsonObject, names, text
from schemas.model import Kind
from schemas.structural.node import FlatNode, Node
from schemas.structural.references import definitions_in

MERGE_MARKERS = ("patch-strategy", "patch-merge-key", "list-type", "list-map-keys", "map-type")


@dataclass(frozen=True)
class Options:
    """Which kinds and markers a patch table holds."""

    # Also the List kinds, and envelopes such as DeleteOptions.
    list_kinds: bool = False
    # Without it, the fields that have only `list-type: atomic` or a map type are left out.
    all_markers: bool = True
    # Ignore whatever stands beside a $ref, as kustomize does.
    kustomize_refs: bool = False

    def recorded(self, markers: JsonObject) -> Markers:
        """Those of a field's markers that the table holds."""
        found = merge_markers(markers)
        is_for_apply_only = all(
            name == "map-type" or (name, value) == ("list-type", "atomic")
            for name, value in found.items()
        )
        return found if self.all_markers or not is_for_apply_only else {}

    def covers(self, kind: Kind) -> bool:
        return self.list_kinds or not kind.auxiliary


def merge_markers(markers: JsonObject) -> Markers:
    """The markers on merging, less any whose value has the wrong type."""
    found: Markers = {}
    for name in filter(markers.get, MERGE_MARKERS):
        typed = names(markers[name]) if name == "list-map-keys" else text(markers[name])
        if typed == markers[name]:
            found[name] = typed
    return found


def definitions_by_name(sources: Iterable[Source]) -> dict[str, Node]:
    """The named schemas of the sources' documents. The last of one name wins."""
    documents = {id(kind.document): kind.document for each in sources for kind in each.kinds}
    return {
        str(pointer[-1]): FlatNode(raw, document)
        for document in documents.values()
        for pointer, raw in definitions_in(document).items()
    }


@cache
def default_definitions() -> dict[str, Node]:
    return definitions_by_name([Source.kubernetes(DEFAULT_RELEASE)])
