"""Cuts what leads to no marker, and keeps one of each set of equal nodes."""

from collections import defaultdict
from dataclasses import replace

import orjson

from schemas.exports.patch_table.graph import VALUES, Edge, Roots, TableNode, nodes_of


def reduced(roots: Roots) -> Roots:
    """The same answers from the fewest nodes. The nodes given are not changed."""
    return _shared(_cut(roots))


def _leading_to_markers(nodes: list[TableNode]) -> set[TableNode]:
    holders = defaultdict(list)
    for node in nodes:
        for edge in node.edges.values():
            holders[edge.target].append(node)
    pending = [
        node for node in nodes if node.markers or any(edge.beside for edge in node.edges.values())
    ]
    leading = set(pending)
    while pending:
        for holder in holders[pending.pop()]:
            if holder not in leading:
                leading.add(holder)
                pending.append(holder)
    return leading


def _cut(roots: Roots) -> Roots:
    nodes = nodes_of(roots)
    leading, nothing = _leading_to_markers(nodes), Edge(TableNode(), {})
    copies = {node: replace(node, edges={}) for node in nodes}
    for node in leading:
        kept = {
            step: Edge(copies[target], beside)
            for step, (target, beside) in node.edges.items()
            if beside or target in leading
        }
        # Beside a map's values, a property that was cut would be taken for one of them.
        copies[node].edges = (
            {step: kept.get(step, nothing) for step in node.edges} if VALUES in kept else kept
        )
    return {key: replace(root, node=copies[root.node]) for key, root in roots.items()}


def _shared(roots: Roots) -> Roots:
    """Groups nodes that look alike, and splits groups until their edges agree as well."""
    nodes = nodes_of(roots)
    groups = _numbered({node: _own_facts(node) for node in nodes})
    while True:
        finer = _numbered(
            {
                node: (group, *(groups[edge.target] for edge in node.edges.values()))
                for node, group in groups.items()
            }
        )
        if finer == groups:
            break
        groups = finer
    kept = {group: node for node, group in groups.items()}
    for node in kept.values():
        node.edges = {
            step: Edge(kept[groups[target]], beside)
            for step, (target, beside) in node.edges.items()
        }
    return {key: replace(root, node=kept[groups[root.node]]) for key, root in roots.items()}


def _own_facts(node: TableNode) -> bytes:
    edges = [(*step, edge.beside) for step, edge in node.edges.items()]
    return orjson.dumps((node.name, node.markers, node.is_list, edges))


def _numbered(facts: dict[TableNode, object]) -> dict[TableNode, int]:
    numbers: dict[object, int] = {}
    return {node: numbers.setdefault(fact, len(numbers)) for node, fact in facts.items()}
