"""Walks a table in step with the full schemas. It uses nothing that reduces or writes one."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from operator import attrgetter
from typing import NamedTuple

from schemas import paths
from schemas.documents import decode, read_documents
from schemas.exports.patch_table.codes import TABLE_MISMATCH, TABLE_UNREADABLE
from schemas.exports.patch_table.graph import Key, Markers, check_count, fields_identity
from schemas.exports.patch_table.reading import (
    Options,
    default_definitions,
    definitions_by_name,
    merge_markers,
)
from schemas.exports.patch_table.uniting import kind_text, markers_text
from schemas.exports.sources import Source, in_order
from schemas.findings import Finding, InputError
from schemas.json_types import JsonObject, mapping
from schemas.loaders.openapi import kind_keys, resources_in
from schemas.model import Kind
from schemas.structural.node import FlatNode, Node

MOST_MISMATCHES = 100
_ITEMS, _VALUES = attrgetter("items"), attrgetter("values")


@dataclass
class Verification:
    """How much of a table was compared with the full schemas, and where they differ."""

    kinds: int = 0
    # A field of a definition counts once, however many paths lead to it.
    fields: int = 0
    findings: list[Finding] = field(default_factory=list)

    @property
    def passed(self) -> bool:
        return not self.findings

    def to_json(self) -> JsonObject:
        return {
            "verified": self.passed,
            "kinds": self.kinds,
            "fields": self.fields,
            "findings": [finding.to_json() for finding in self.findings],
        }


def read_table(data: bytes, file: str) -> JsonObject:
    """Parses a table in the JSON format. Raises `InputError` for any other file."""
    content = decode(data, file)
    documents = read_documents(content, file) if content.lstrip().startswith("{") else []
    if len(documents) != 1 or not isinstance(mapping(documents[0].value).get("definitions"), dict):
        message = "Only a table in the JSON format, with `definitions`, can be verified."
        raise InputError(TABLE_UNREADABLE.at(message, file=file))
    return mapping(documents[0].value)


def verify(
    table: JsonObject,
    sources: Iterable[Source],
    options: Options | None = None,
    file: str | None = None,
) -> Verification:
    """Whether each path of each kind has the same markers in the table, cut paths included."""
    walk = _Walk(table, in_order(sources), options or Options())
    for key, path, message in walk.mismatches():
        finding = TABLE_MISMATCH.at(f"{kind_text(key)} {message}.", path=path, file=file)
        walk.result.findings.append(finding)
        if len(walk.result.findings) == MOST_MISMATCHES:
            break
    return walk.result


class _SourceField(NamedTuple):
    """A field as one source has it."""

    schema: Node
    markers: Markers
    builtin: bool


class _Walk:
    def __init__(self, table: JsonObject, sources: list[Source], options: Options) -> None:
        self.result = Verification()
        self._table, self._sources, self._options = table, sources, options
        self._supplied = definitions_by_name(each for each in sources if not each.builtin)
        self._builtin = definitions_by_name(each for each in sources if each.builtin)
        # The values keep alive the schemas whose ids are in the keys.
        self._seen: dict[object, object] = {}

    def mismatches(self) -> Iterator[tuple[Key, str, str]]:
        definitions = mapping(self._table.get("definitions"))
        entries = {("", "", name): raw for name, raw in definitions.items()}
        entries |= {key: raw for raw in definitions.values() for key in kind_keys(raw)}
        resources = resources_in(self._table)
        for key, versions in sorted(self._kinds().items()):
            self.result.kinds += 1
            if key not in entries:
                yield key, paths.ROOT, "is not in the table"
                continue
            scope = next((kind.scope for kind, _ in reversed(versions) if kind.scope), None)
            if scope != (found := resources[key].scope if key in resources else None):
                message = f"has the scope {scope or 'unknown'}, but {found or 'none'} in the table"
                yield key, paths.ROOT, message
            roots = [self._root(kind, builtin) for kind, builtin in versions]
            for path, message in self._compare(roots, FlatNode(entries[key], self._table)):
                yield key, path, message

    def _kinds(self) -> dict[Key, list[tuple[Kind, bool]]]:
        kinds: dict[Key, list[tuple[Kind, bool]]] = {}
        for source in self._sources:
            for kind in filter(self._options.covers, source.kinds):
                if kind.format != "named-schema" or kind.name not in self._builtin:
                    kinds.setdefault(kind.key, []).append((kind, source.builtin))
        return {
            key: [each for each in found if not each[1]] or found for key, found in kinds.items()
        }

    def _root(self, kind: Kind, builtin: bool) -> _SourceField:
        schema = self._supplied.get(str(kind.pointer[-1]), kind.node) if builtin else kind.node
        return _SourceField(schema, self._options.recorded(schema.markers), builtin)

    def _compare(self, roots: list[_SourceField], root: Node) -> Iterator[tuple[str, str]]:
        pending: deque[tuple[str, list[_SourceField], Node | None]] = deque(
            [(paths.ROOT, roots, root)]
        )
        while pending:
            path, full, entry = pending.popleft()
            self.result.fields += 1
            if message := _difference(full, entry):
                yield path, message
            place = (
                *((fields_identity(each.schema), each.builtin) for each in full),
                entry and fields_identity(entry),
            )
            if place not in self._seen:
                check_count(len(self._seen))
                self._seen[place] = full, entry
                pending += self._below(path, full, entry)

    def _below(
        self, path: str, full: list[_SourceField], entry: Node | None
    ) -> Iterator[tuple[str, list[_SourceField], Node | None]]:
        listed = entry.properties if entry else {}
        for name in sorted({name for each in full for name in each.schema.properties} | {*listed}):
            below = self._followed(full, [each.schema.properties.get(name) for each in full])
            # A reader takes a name that is not listed for a key of the map.
            yield paths.child(path, name), below, entry and entry.field(name)
        for brackets, child in ((paths.ITEMS, _ITEMS), (paths.VALUES, _VALUES)):
            below = self._followed(full, [child(each.schema) for each in full])
            if below or (entry and child(entry)):
                yield paths.element(path, brackets), below, entry and child(entry)

    def _followed(
        self, parents: list[_SourceField], children: list[Node | None]
    ) -> list[_SourceField]:
        pairs = zip(parents, children, strict=True)
        return [self._follow(parent, child) for parent, child in pairs if child]

    def _follow(self, parent: _SourceField, use: Node) -> _SourceField:
        recorded, schema = self._options.recorded, use
        if not use.ref:
            return _SourceField(use, recorded(use.markers), parent.builtin)
        declared, name = use.resolved, use.definition
        if self._options.kustomize_refs:
            written, schema = recorded(declared.markers), declared
        else:
            written = recorded(schema.markers)
        other = self._supplied.get(name) if parent.builtin and name in self._builtin else None
        if not other and use.dangling:
            other = self._supplied.get(name) or self._builtin.get(name)
            other = other or default_definitions().get(name)
        inherited = recorded(declared.markers)
        # A reference that reshapes its definition is a type of its own, which nothing replaces.
        if (
            not other
            or fields_identity(schema) != fields_identity(declared)
            or inherited.keys() - written
        ):
            return _SourceField(schema, written, parent.builtin)
        beside = dict(each for each in written.items() if each not in inherited.items())
        return _SourceField(other, recorded(other.markers) | beside, parent.builtin)


def _difference(full: list[_SourceField], entry: Node | None) -> str:
    deciding = (each.markers for each in reversed(full) if each.markers or each.builtin)
    wanted: Markers = next(deciding, {})
    found = merge_markers(entry.markers) if entry else {}
    if wanted != found:
        answer = f"has {markers_text(found)}" if entry else "has cut the field"
        schema = f"has {markers_text(wanted)}" if full else "has no such field"
        return f"{schema}, but the table {answer}"
    if entry and entry.dangling:
        return f"refers to {entry.ref}, which the table lacks"
    is_list = any("array" in each.schema.type.split("|") for each in full)
    if entry and "items" in entry.keywords and is_list and entry.keywords.get("type") != "array":
        return "has a list that is not of type array in the table"
    return ""
