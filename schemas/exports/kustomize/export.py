"""Puts custom kinds, Kubernetes' own and stock kustomize's older ones into one document."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property

from schemas.builtin.kustomize import stock_schema
from schemas.builtin.resources import is_builtin
from schemas.documents import write_yaml
from schemas.exports.kustomize.codes import KIND_UNCERTAIN
from schemas.exports.kustomize.merge_keys import KeyedList, MergeKey, find_lists
from schemas.exports.kustomize.restoring import RestoredKeys
from schemas.exports.kustomize.review import KeylessList, ListReview, MergedList
from schemas.exports.kustomize.strategies import builtin_markers, keyed, merges
from schemas.exports.kustomize.suggestions import Suggestion
from schemas.exports.patch_table.document import json_text, openapi_document
from schemas.exports.patch_table.graph import ITEMS, Edge, Roots, TableNode, named, nodes_of
from schemas.exports.patch_table.reading import GraphReader, default_definitions
from schemas.exports.patch_table.reducing import reduced
from schemas.exports.patch_table.uniting import united
from schemas.findings import Finding, InputError
from schemas.json_types import JsonObject
from schemas.loaders import InputFile, default_kinds, load
from schemas.model import Kind

FILE_NAME = "openapi.json"

_OBJECT_META = "io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta"


@dataclass(frozen=True)
class KustomizeExport:
    """The file for a kustomization's `openapi:` field, and what it does to each list."""

    document: JsonObject
    findings: list[Finding]
    suggestions: list[Suggestion]
    # Each list of a custom kind that will merge, other than those of its metadata.
    lists: list[MergedList]
    keyless: list[KeylessList]
    # What the file holds, other than the older versions that stock kustomize knows.
    kinds: list[Kind]
    # Among `findings`: the merge keys that the file was made without.
    bad_keys: list[Finding]

    def require_good_keys(self) -> None:
        if self.bad_keys:
            raise InputError(*self.bad_keys)

    @cached_property
    def text(self) -> str:
        return json_text(self.document)

    def lines_to_paste(self, file_name: str = FILE_NAME) -> str:
        """The lines for kustomization.yaml, with the file beside it."""
        return write_yaml({"openapi": {"path": file_name}})

    def summary(self, file_name: str = FILE_NAME) -> JsonObject:
        return {
            "size": len(self.text.encode()),
            "paste": self.lines_to_paste(file_name),
            "lists": [each.to_json() for each in self.lists],
            "suggestions": [each.to_json() for each in self.suggestions],
            "keyless": [each.to_json() for each in self.keyless],
            "findings": [each.to_json() for each in self.findings],
        }


def kustomize_export(
    kinds: Iterable[Kind], merge_keys: Iterable[MergeKey | str] = ()
) -> KustomizeExport:
    """Makes the file for kustomize. Where `kinds` has a version of a kind twice, the last wins."""
    kinds = sorted({kind.key: kind for kind in kinds}.values(), key=lambda kind: kind.sort_key)
    supplied = [kind for kind in kinds if kind.format != "named-schema" and not kind.auxiliary]
    custom = [kind for kind in supplied if not is_builtin(kind)]
    own = {kind.key: kind for kind in default_kinds() if not kind.auxiliary}
    own |= {kind.key: kind for kind in supplied if is_builtin(kind)}
    found: list[KeyedList] = []
    bad_keys: list[Finding] = []
    for key in merge_keys:
        try:
            parsed = MergeKey.parse(key) if isinstance(key, str) else key
            found += find_lists(parsed, custom, list(own.values()))
        except InputError as refusal:
            bad_keys += refusal.findings
    named_lists = {(each.kind.key, each.steps): each for each in found}.values()

    # With all that stock kustomize merges, so that nobody loses by adopting the file.
    reader = GraphReader(builtin_markers)
    roots, _ = united([("stock", reader.roots(_stock_kinds())), ("", reader.roots(own.values()))])
    restored = RestoredKeys(custom)
    roots |= _custom_roots(custom, restored)
    for each in named_lists:
        root = roots[each.kind.key]
        roots[each.kind.key] = replace(root, node=_with_key(root.node, each))
    review = ListReview(custom, named_lists, roots, restored)
    message = "The document names no kinds, so its schemas are left out."
    kindless = dict.fromkeys(kind.file for kind in kinds if kind.format == "named-schema")
    findings = [*bad_keys, *(KIND_UNCERTAIN.at(message, file=file) for file in kindless)]
    findings += review.findings.values()
    lists = sorted(review.lists, key=lambda each: (each.kind.sort_key, each.path))
    # Those nearest the top are the likeliest to be patched.
    keyless = sorted(review.keyless.values(), key=lambda each: each.path.count("."))
    suggestions, held = list(review.suggestions.values()), [*custom, *own.values()]
    return KustomizeExport(_document(roots), findings, suggestions, lists, keyless, held, bad_keys)


@cache
def _stock_kinds() -> list[Kind]:
    return load([InputFile.of("kustomize.json", json_text(stock_schema()).encode())]).kinds


def _custom_roots(kinds: Sequence[Kind], restored: RestoredKeys) -> Roots:
    """The API server gives every custom resource the same metadata, whatever its schema says."""
    reader = GraphReader(restored.markers)
    metadata = Edge(reader.definition(_OBJECT_META, default_definitions()[_OBJECT_META]), {})
    roots = reader.roots(kinds)
    for key, root in roots.items():
        edges = dict(sorted((root.node.edges | {named("metadata"): metadata}).items()))
        roots[key] = replace(root, node=replace(root.node, edges=edges))
    return roots


def _with_key(root: TableNode, named_list: KeyedList) -> TableNode:
    """Copies the nodes on the way, since other paths may lead to them too."""
    node = root = replace(root, edges=dict(root.edges))
    for step in named_list.steps:
        node.is_list |= step == ITEMS
        edge = node.edges.get(step) or Edge(TableNode(), {})
        below = TableNode("", edge.markers, edge.target.is_list, dict(edge.target.edges))
        node.edges[step], node = Edge(below, {}), below
    node.markers, node.is_list = keyed(named_list.keys), True
    return root


def _document(roots: Roots) -> JsonObject:
    for node in nodes_of(roots):
        for step, edge in node.edges.items():
            # kustomize ignores what stands beside a $ref, so the list is written in place.
            if edge.beside:
                inlined = replace(edge.target, name="", markers=edge.markers)
                node.edges[step] = Edge(inlined, {})
    for node in nodes_of(roots):
        # It never enters a list that it replaces.
        if ITEMS in node.edges and not merges(node.markers):
            node.edges = {step: edge for step, edge in node.edges.items() if step != ITEMS}
    # It takes a kind for namespaced unless told otherwise.
    scoped = {
        key: root if root.scope == "Cluster" else replace(root, scope=None)
        for key, root in roots.items()
    }
    return openapi_document(reduced(scoped), "Schema for kustomize")
