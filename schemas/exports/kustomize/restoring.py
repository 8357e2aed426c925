"""Gives copies of Kubernetes' types, such as a PodSpec in a CRD, the merge keys that they lost."""

from collections.abc import Iterable

from schemas.embedded_types.recognising import copies_in
from schemas.exports.kustomize.strategies import custom_markers, keyed
from schemas.exports.patch_table.graph import Markers
from schemas.model import Kind
from schemas.structural.node import Node


class RestoredKeys:
    def __init__(self, kinds: Iterable[Kind]) -> None:
        # By the identity of a list's schema. The node keeps that alive.
        self._lost = {
            id(lost.node.written): lost
            for kind in kinds
            for _, copy in copies_in(kind.node)
            for lost in copy.lost_keys()
        }

    def __contains__(self, schema: Node) -> bool:
        return id(schema.written) in self._lost

    def markers(self, schema: Node) -> Markers:
        """What kustomize is told of a custom kind's list."""
        lost = self._lost.get(id(schema.written))
        return keyed(lost.keys) if lost else custom_markers(schema)
