"""How a table is made."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import Any

from schemas.builtin.releases import DEFAULT_RELEASE
from schemas.exports.sources import Source
from schemas.model import Kind, Schema, definitions_in

MERGE_MARKERS = ("patch-strategy", "patch-merge-key", "list-type", "list-map-keys", "map-type")


@dataclass(frozen=True)
class Options:
    # Also the List kinds, and envelopes such as DeleteOptions.
    list_kinds: bool = False
    # Without it, the fields that have only `list-type: atomic` or a map type are left out.
    all_markers: bool = True
    # Ignore whatever stands beside a $ref, as kustomize does.
    kustomize_refs: bool = False

    def recorded(self, markers: dict[str, Any]) -> dict[str, Any]:
        """Those of a field's markers that the table holds."""
        found = merge_markers(markers)
        is_for_apply_only = all(
            name == "map-type" or (name, value) == ("list-type", "atomic")
            for name, value in found.items()
        )
        return found if self.all_markers or not is_for_apply_only else {}

    def covers(self, kind: Kind) -> bool:
        return self.list_kinds or not kind.auxiliary


def merge_markers(markers: dict[str, Any]) -> dict[str, Any]:
    """The markers on merging, less any whose value has the wrong type."""
    return {
        name: value
        for name in MERGE_MARKERS
        if (value := markers.get(name))
        and (_is_names(value) if name == "list-map-keys" else isinstance(value, str))
    }


def _is_names(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(name, str) for name in value)


def definitions_by_name(sources: Iterable[Source]) -> dict[str, Schema]:
    """The named schemas of the sources' documents. The last of one name wins."""
    documents = {id(kind.document): kind.document for each in sources for kind in each.kinds}
    return {
        str(pointer[-1]): Schema(raw, document)
        for document in documents.values()
        for pointer, raw in definitions_in(document).items()
    }


@cache
def default_definitions() -> dict[str, Schema]:
    return definitions_by_name([Source.kubernetes(DEFAULT_RELEASE)])
