"""Markers where they are written: a row for each declaration, however many paths reach it."""

from collections.abc import Iterable

from schemas import paths
from schemas.documents import Pointer
from schemas.json_types import JsonObject, JsonValue, mapping, sequence, text, value_at
from schemas.markers import markers_in
from schemas.model import Kind
from schemas.structural.references import definitions_in, ref_pointer, ref_target

_WRAPPERS = ("allOf", "anyOf", "oneOf")
_NESTING = frozenset(("properties", "items", "additionalProperties", *_WRAPPERS))
_PLAIN = frozenset(("description", "type", "format", "$ref", "default", "enum"))


def declarations(kinds: Iterable[Kind], reachable_only: bool = False) -> list[JsonObject]:
    """The declarations of the documents that `kinds` come from, or of just what the kinds use."""
    definitions: JsonObject = {}
    documents_seen = set()
    for kind in sorted(kinds, key=lambda kind: kind.file.split("/")):
        if kind.format in ("crd", "json-schema"):
            definitions[published_name(kind)] = kind.node.written
        if reachable_only:
            definitions.update(_by_name(_reachable(kind), kind))
        elif id(kind.document) not in documents_seen:
            documents_seen.add(id(kind.document))
            definitions.update(_by_name(definitions_in(kind.document), kind))
    rows: list[JsonObject] = []
    for name in sorted(definitions):
        _add_part(name, paths.ROOT, mapping(definitions[name]), rows)
    return rows


def published_name(kind: Kind) -> str:
    """The name under which the API server publishes a CRD's schema."""
    return ".".join(filter(None, [*reversed(kind.group.split(".")), kind.version, kind.name]))


def _by_name(pointers: Iterable[Pointer], kind: Kind) -> JsonObject:
    return {str(pointer[-1]): value_at(kind.document, pointer) for pointer in pointers if pointer}


def _reachable(kind: Kind) -> set[Pointer]:
    pointers = set() if kind.format == "crd" else {kind.pointer}
    pending: list[JsonValue] = [kind.node.written]
    for each in pending:
        ref = text(mapping(each).get("$ref"))
        if ref and (target := ref_target(kind.document, ref)) and ref_pointer(ref) not in pointers:
            pointers.add(ref_pointer(ref))
            pending.append(target)
        pending += sequence(each) or mapping(each).values()
    return pointers


def _add_rows(definition: str, path: str, schema: JsonObject, rows: list[JsonObject]) -> None:
    """The rows of what a schema declares below itself."""
    if "properties" in schema:
        prefix = paths.child(path, "")
        properties = mapping(schema["properties"])
        for name in sorted(properties):
            child, below = properties[name], prefix + name
            # Most properties are leaves with no marker, which one look at their keys tells.
            if type(child) is not dict or _PLAIN.issuperset(child):
                rows.append({"definition": definition, "property": below, "markers": {}})
                continue
            rows.append({"definition": definition, "property": below, "markers": markers_in(child)})
            if not _NESTING.isdisjoint(child):
                _add_rows(definition, below, child, rows)
    for keyword, brackets in paths.ELEMENTS:
        if keyword in schema and not _PLAIN.issuperset(element := mapping(schema[keyword])):
            _add_part(definition, paths.element(path, brackets), element, rows)
    for keyword in _WRAPPERS:
        if keyword in schema:
            for member in sequence(schema[keyword]):
                _add_part(definition, path, _unrepeated(member, schema), rows)


def _add_part(definition: str, path: str, schema: JsonObject, rows: list[JsonObject]) -> None:
    """What is not a property has a row only if it carries a marker."""
    if markers := markers_in(schema):
        rows.append({"definition": definition, "property": path, "markers": markers})
    if not _NESTING.isdisjoint(schema):
        _add_rows(definition, path, schema, rows)


def _unrepeated(member: JsonValue, schema: JsonObject) -> JsonObject:
    """A member of allOf, anyOf or oneOf, less the properties that it only constrains further."""
    own = mapping(schema.get("properties"))
    added = mapping(mapping(member).get("properties"))
    return mapping(member) | {"properties": {k: v for k, v in added.items() if k not in own}}
