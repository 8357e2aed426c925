"""Reads kinds' schemas into a table's graph, with the markers that its options ask for."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache

from schemas.builtin.releases import DEFAULT_RELEASE
from schemas.exports.patch_table.graph import (
    ITEMS,
    VALUES,
    Edge,
    Markers,
    Root,
    Roots,
    TableNode,
    check_count,
    fields_identity,
    is_list,
    named,
    schema_identity,
)
from schemas.exports.sources import Source
from schemas.json_types import JsonObject, names, text
from schemas.model import Kind
from schemas.structural.node import FlatNode, Node
from schemas.structural.references import definitions_in

MERGE_MARKERS = ("patch-strategy", "patch-merge-key", "list-type", "list-map-keys", "map-type")
_NO_DEFINITIONS: Mapping[str, Node] = {}


class GraphReader:
    """Reads each schema once, however many fields refer to it."""

    def __init__(
        self,
        markers_of: Callable[[Node], Markers],
        overrides: Mapping[str, Node] = _NO_DEFINITIONS,
        fallback: Mapping[str, Node] = _NO_DEFINITIONS,
        kustomize_refs: bool = False,
    ) -> None:
        """`overrides` replace definitions by name. `fallback` has those that a document lacks."""
        self._markers_of, self._kustomize_refs = markers_of, kustomize_refs
        self._overrides, self._fallback = overrides, fallback
        # Keeps each schema alive as well, so that its id stays its own.
        self._nodes: dict[object, tuple[TableNode, Node]] = {}
        self._pending: list[tuple[TableNode, Node]] = []
        self._plain_leaf = Edge(TableNode(), {})

    def roots(self, kinds: Iterable[Kind]) -> Roots:
        roots = {}
        for kind in kinds:
            name = definition_name(kind)
            node = self.definition(name, self._overrides.get(name, kind.node))
            roots[kind.key] = Root(node, kind.scope, kind.plural)
        return roots

    def definition(self, name: str, schema: Node) -> TableNode:
        node = self._node(name, schema)
        while self._pending:
            self._fill(*self._pending.pop())
        return node

    def _node(self, name: str, schema: Node) -> TableNode:
        key = name, schema_identity(schema.written)
        if key not in self._nodes:
            check_count(len(self._nodes))
            self._nodes[key] = TableNode(name, self._markers_of(schema), is_list(schema)), schema
            self._pending.append(self._nodes[key])
        return self._nodes[key][0]

    def _fill(self, node: TableNode, schema: Node) -> None:
        # In the order of their steps, so that equal schemas are written alike.
        fields = [(named(name), schema.properties[name]) for name in sorted(schema.properties)]
        below = [(VALUES, schema.values), (ITEMS, schema.items), *fields]
        node.edges = {step: self._edge(child) for step, child in below if child}

    def _edge(self, use: Node) -> Edge:
        # Most fields are like this, and one node serves for them all.
        if use.is_leaf and not (use.markers or is_list(use)):
            return self._plain_leaf
        if not use.ref:
            return Edge(self._node("", use), {})
        name, declared = use.definition, use.resolved
        inherited = self._markers_of(declared)
        markers = inherited if self._kustomize_refs else self._markers_of(use)
        adds_only_markers = (
            fields_identity(use) == fields_identity(declared) and inherited.keys() <= markers.keys()
        )
        if not (adds_only_markers or self._kustomize_refs):
            return Edge(self._node("", use), {})
        found = use.dangling and (self._fallback.get(name) or default_definitions().get(name))
        target = self._overrides.get(name) or found or declared
        beside = {key: value for key, value in markers.items() if inherited.get(key) != value}
        return Edge(self._node(name.strip("#") or "root", target), beside)


def definition_name(kind: Kind) -> str:
    """The document's name for a kind, or else the one that the API server would publish."""
    if kind.format in ("openapi", "named-schema"):
        return str(kind.pointer[-1])
    return ".".join(filter(None, (*kind.group.split(".")[::-1], kind.version, kind.name)))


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
        if self.all_markers:
            return found
        beyond_map_type = {name: value for name, value in found.items() if name != "map-type"}
        return {} if beyond_map_type in ({}, {"list-type": "atomic"}) else found

    def covers(self, kind: Kind) -> bool:
        return self.list_kinds or not kind.auxiliary


def merge_markers(markers: JsonObject) -> Markers:
    """The markers on merging, less any whose value has the wrong type."""
    found: Markers = {}
    for name in filter(markers.get, MERGE_MARKERS) if markers else ():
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
