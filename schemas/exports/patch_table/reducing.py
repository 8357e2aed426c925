"""Cuts what leads to no marker, and keeps one of each set of equal nodes."""

from collections import defaultdict
from dataclasses import replace
from functools import cache

import orjson

from schemas.exports.patch_table.graph import VALUES, Edge, Roots, TableNode, nodes_of


def reduced(roots: Roots) -> Roots:
    """The same answers from the fewest nodes. The nodes given are not changed."""
    leading, nothing = _leading_to_markers(nodes_of(roots)), Edge(TableNode(), {})
    # Only the few nodes that stay are copied.
    copy = cache(lambda node: replace(node, edges={}))
    for node in leading:
        kept = {
            step: Edge(copy(target), beside)
            for step, (target, beside) in node.edges.items()
            if beside or target in leading
        }
        # Beside a map's values, a property that was cut would be taken for one of them.
        copy(node).edges = (
            {step: kept.get(step, nothing) for step in node.edges} if VALUES in kept else kept
        )
    return _shared({key: replace(root, node=copy(root.node)) for key, root in roots.items()})


def _leading_to_markers(nodes: list[TableNode]) -> set[TableNode]:
    holders = defaultdict(list)
    for node in nodes:
        for edge in node.edges.values():
            holders[edge.target].append(node)
    pending = [x for x in nodes if x.markers or any(edge.beside for edge in x.edges.values())]
    leading = set()
    for node in pending:
        leading.add(node)
        pending += holders.pop(node, ())
    return leading


def _shared(roots: Roots) -> Roots:
    """Groups nodes that look alike, and splits groups until their edges agree as well."""
    groups = _numbered({node: _own_facts(node) for node in nodes_of(roots)})
    while (finer := _split(groups)) != groups:
        groups = finer
    kept = {group: node for node, group in groups.items()}
    for node in kept.values():
        node.edges = {
            step: Edge(kept[groups[target]], beside)
            for step, (target, beside) in node.edges.items()
        }
    return {key: replace(root, node=kept[groups[root.node]]) for key, root in roots.items()}


def _split(groups: dict[TableNode, int]) -> dict[TableNode, int]:
    below = {node: [groups[edge.target] for edge in node.edges.values()] for node in groups}
    return _numbered({node: (group, *below[node]) for node, group in groups.items()})


def _own_facts(node: TableNode) -> bytes:
    edges = [(*step, edge.beside) for step, edge in node.edges.items()]
    return orjson.dumps((node.name, node.markers, node.is_list, edges))


def _numbered(facts: dict[TableNode, object]) -> dict[TableNode, int]:
    numbers: dict[object, int] = {}
    return {node: numbers.setdefault(fact, len(numbers)) for node, fact in facts.items()}
