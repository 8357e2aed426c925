"""Writes a table's graph as an OpenAPI v2 document, which our loader and kustomize both read."""

import re
from collections import Counter

import orjson

from schemas.documents import inert_json
from schemas.exports.patch_table.graph import Edge, Markers, Root, Roots, TableNode, nodes_of
from schemas.json_types import JsonObject, JsonValue, mapping, sequence
from schemas.loaders.openapi import Key
from schemas.markers import GROUP_VERSION_KIND, PREFIX
from schemas.model import api_version

# A schema this far inside a definition starts one of its own, for readers that limit nesting.
_DEEPEST = 30


def openapi_document(roots: Roots, title: str) -> JsonObject:
    """A definition for each named node, and a path for each kind whose scope is known."""
    writer = _Writer(roots)
    paths = {}
    for key, root in sorted(roots.items()):
        if key[1]:
            definition = writer.definition(root.node)
            sequence(definition.setdefault(GROUP_VERSION_KIND, [])).append(_named(key))
        if root.scope:
            path = _resource_path(key, root.plural, root)
            path = _resource_path(key, "", root) if path in paths else path
            paths[path] = {"get": {GROUP_VERSION_KIND: _named(key)}}
    return {
        "swagger": "2.0",
        "info": {"title": title, "version": "1"},
        "paths": paths,
        "definitions": dict(sorted(writer.definitions.items())),
    }


def json_text(document: JsonObject) -> str:
    """Compact, but with a line for each path and definition, so that a diff can be read."""

    def compact(value: JsonValue) -> str:
        return inert_json(orjson.dumps(value)).decode()

    def spread(value: JsonValue) -> str:
        lines = (f"\n{compact(key)}:{compact(each)}" for key, each in mapping(value).items())
        return "{" + ",".join(lines) + "}"

    parts = [
        f"{compact(key)}:{spread(value) if key in ('paths', 'definitions') else compact(value)}"
        for key, value in document.items()
    ]
    return "{" + ",\n".join(parts) + "}\n"


def _named(key: Key) -> dict[str, str]:
    return {"group": key[0], "kind": key[2], "version": key[1]}


def _resource_path(key: Key, plural: str, root: Root) -> str:
    """OpenAPI tells a kind's scope only by where it is served. With no plural, as a subresource."""
    namespace = "/namespaces/{namespace}" if root.scope == "Namespaced" else ""
    resource = plural or f"-/{{name}}/{key[2]}"
    return f"/{'apis' if key[0] else 'api'}/{api_version(*key[:2])}{namespace}/{resource}"


class _Writer:
    def __init__(self, roots: Roots) -> None:
        self.definitions: dict[str, JsonObject] = {}
        self._names: dict[TableNode, str] = {}
        self._taken: Counter[str] = Counter()
        self._pending: list[TableNode] = []
        nodes = nodes_of(roots)
        self._uses = Counter(edge.target for node in nodes for edge in node.edges.values())
        for node in nodes:
            if node.name:
                self._name(node, node.name)
        for node in self._pending:
            self.definition(node).update(self._body(node, self._names[node], 0))

    def definition(self, node: TableNode) -> JsonObject:
        return self.definitions[self._names[node]]

    def _name(self, node: TableNode, wanted: str) -> None:
        # These characters need no escape in a $ref.
        name = stem = re.sub(r"[^A-Za-z0-9._-]", "_", wanted)
        while name in self.definitions:
            self._taken[stem] += 1
            name = f"{stem}_{self._taken[stem] + 1}"
        self._names[node], self.definitions[name] = name, {}
        self._pending.append(node)

    def _body(self, node: TableNode, holder: str, depth: int) -> JsonObject:
        # kustomize enters a list's items only where the type says array.
        body: JsonObject = {"type": "array"} if node.is_list else {}
        for (keyword, name), edge in node.edges.items():
            written = self._use(edge, holder, name or keyword, depth + 1)
            if keyword == "properties":
                mapping(body.setdefault(keyword, {}))[name] = written
            else:
                body[keyword] = written
        return body | _extensions(node.markers)

    def _use(self, edge: Edge, holder: str, label: str, depth: int) -> JsonObject:
        node = edge.target
        if node not in self._names and (depth > _DEEPEST or self._is_worth_sharing(node)):
            self._name(node, f"{holder[:80]}.{label}")
        if node not in self._names:
            return self._body(node, holder, depth) | _extensions(edge.beside)
        return {"$ref": f"#/definitions/{self._names[node]}"} | _extensions(edge.beside)

    def _is_worth_sharing(self, node: TableNode) -> bool:
        """True of some node in every cycle, so that writing ends."""
        below = [edge.target for edge in node.edges.values()]
        return self._uses[node] > 1 and (len(below) > 1 or any(not each.name for each in below))


def _extensions(markers: Markers) -> JsonObject:
    return {PREFIX + name: value for name, value in markers.items()}
