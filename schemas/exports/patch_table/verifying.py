"""Walks a table in step with the full schemas. It uses nothing that reduces or writes one."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from schemas import paths
from schemas.documents import decode, read_documents
from schemas.exports.patch_table.codes import TABLE_MISMATCH, TABLE_UNREADABLE
from schemas.exports.patch_table.graph import Markers, check_count, fields_identity, is_list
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
from schemas.loaders.openapi import Key, kind_keys, resources_in
from schemas.model import Kind
from schemas.structural.node import FlatNode, Node

MOST_MISMATCHES = 100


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
    walk.result.findings += (
        TABLE_MISMATCH.at(f"{kind_text(key)} {message}.", path=path, file=file)
        for key, path, message in islice(walk.mismatches(), MOST_MISMATCHES)
    )
    return walk.result


class _SourceField(NamedTuple):
    """A field as one source has it."""

    schema: Node
    markers: Markers
    builtin: bool


# A path, the field there in each source that has it, and the table's entry for it.
_Visit = tuple[str, list[_SourceField], Node | None]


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
            roots = []
            for kind, builtin in versions:
                schema = (builtin and self._supplied.get(str(kind.pointer[-1]))) or kind.node
                roots.append(_SourceField(schema, self._options.recorded(schema.markers), builtin))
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

    def _compare(self, roots: list[_SourceField], root: Node) -> Iterator[tuple[str, str]]:
        pending: deque[_Visit] = deque([(paths.ROOT, roots, root)])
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

    def _below(self, path: str, full: list[_SourceField], entry: Node | None) -> Iterator[_Visit]:
        listed = entry.properties if entry else {}
        for name in sorted({name for each in full for name in each.schema.properties} | {*listed}):
            uses = [(each.schema.properties.get(name), each.builtin) for each in full]
            below = [self._follow(use, builtin) for use, builtin in uses if use]
            # A reader takes a name that is not listed for a key of the map.
            yield paths.child(path, name), below, entry and entry.field(name)
        for step in (paths.ITEMS, paths.VALUES):
            uses = [(each.schema.below(step), each.builtin) for each in full]
            below = [self._follow(use, builtin) for use, builtin in uses if use]
            if (element := entry and entry.below(step)) or below:
                yield paths.element(path, step), below, element

    def _follow(self, use: Node, builtin: bool) -> _SourceField:
        recorded, declared, name = self._options.recorded, use.resolved, use.definition
        schema = declared if self._options.kustomize_refs else use
        written = recorded(schema.markers)
        if not use.ref:
            return _SourceField(use, written, builtin)
        other = self._supplied.get(name) if builtin and name in self._builtin else None
        if not other and use.dangling:
            other = self._supplied.get(name) or self._builtin.get(name)
            other = other or default_definitions().get(name)
        inherited = recorded(declared.markers)
        # A reference that reshapes its definition is a type of its own, which nothing replaces.
        loses_markers = inherited.keys() - written
        if not other or loses_markers or fields_identity(schema) != fields_identity(declared):
            return _SourceField(schema, written, builtin)
        beside = dict(each for each in written.items() if each not in inherited.items())
        return _SourceField(other, recorded(other.markers) | beside, builtin)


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
    is_untyped = entry and "items" in entry.keywords and entry.keywords.get("type") != "array"
    if is_untyped and any(is_list(each.schema) for each in full):
        return "has a list that is not of type array in the table"
    return ""
