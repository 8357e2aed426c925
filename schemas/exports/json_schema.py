"""A kind as a JSON Schema that takes what `kubectl apply` takes, as far as JSON Schema can say."""

import re
from datetime import datetime
from typing import NamedTuple

import orjson

from schemas.apiserver.object_meta import OBJECT_META
from schemas.apiserver.published_nodes import PublishedNode
from schemas.apiserver.resource import resource_of
from schemas.apiserver.validation import validate
from schemas.codes import LIMIT_EXCEEDED
from schemas.documents import inert_json
from schemas.extensions import MAP_TYPE
from schemas.findings import InputError
from schemas.json_types import JsonObject, mapping, names, sequence
from schemas.markers import GROUP_VERSION_KIND, PREFIX
from schemas.model import Kind
from schemas.problems import LimitReached
from schemas.structural.node import Node
from schemas.structural.values import TYPE_NAMES, received

MEDIA_TYPE = "application/schema+json"

_DRAFT = "http://json-schema.org/draft-07/schema#"
_ANNOTATIONS = ("title", "description", "default", "nullable")
# JSON Schema gives other formats, such as duration and uri, another meaning than the server does.
_SAME_FORMATS = frozenset(("byte", "date", "date-time", "int32", "int64", "ipv4", "ipv6"))
_SIZE_WORDS: dict[type, str] = {str: "Length", list: "Items", dict: "Properties"}
_INT_OR_STRING = [{"type": "integer"}, {"type": "string"}]
_SCALARS = ("string", "integer", "number", "boolean")
_WITHOUT_LIMITS = frozenset(
    ("type", "description", "properties", "required", "items", "additionalProperties", MAP_TYPE)
)
_EMPTIED = "#/definitions/emptied"


def file_name(kind: Kind) -> str:
    """The path at which kubeconform looks: `<group>/<kind>_<version>.json`, or `v1/` for core."""
    name = f"{kind.name.lower()}_{kind.version}" if kind.version else kind.name
    steps = filter(None, (kind.group or kind.version, f"{name}.json"))
    return "/".join(re.sub(r"^\.|[^-\w.]", "_", step) for step in steps)


def kinds_by_file(kinds: list[Kind]) -> dict[str, Kind]:
    """Each file's name and its kind. Of kinds that share a name, the first wins."""
    return {file_name(kind): kind for kind in kinds[::-1]}


def json_schema_bytes(kind: Kind) -> bytes:
    """The content of a kind's JSON Schema file."""
    layout = orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE
    return inert_json(orjson.dumps(json_schema(kind), option=layout))


def json_schema(kind: Kind) -> JsonObject:
    """Converts a kind to a self-contained draft-07 JSON Schema."""
    resource, writer = resource_of(kind), _Writer()
    context = _Context(keeps_all=not resource.prunes)
    try:
        if kind.format == "named-schema":
            schema = writer.inline(resource.root, context)
        else:
            schema = writer.inline(resource.root, context, resource.has_status)
            _add_resource_fields(schema, resource.root)
            for name, value in (("apiVersion", kind.api_version), ("kind", kind.name)):
                _property(schema, name)["enum"] = [value]
            named = {"group": kind.group, "version": kind.version, "kind": kind.name}
            schema[GROUP_VERSION_KIND] = [named]
        definitions = writer.definitions()
    except (LimitReached, RecursionError):
        message = f"The schema of {kind.name} nests too deep."
        raise InputError(LIMIT_EXCEEDED.at(message, file=kind.file or None)) from None
    head: JsonObject = {"$schema": _DRAFT, "title": kind.name}
    return head | schema | ({"definitions": definitions} if definitions else {})


class _Context(NamedTuple):
    """How the API server treats a value, given the schemas above it."""

    # The server drops a null here before it validates.
    drops_null: bool = False
    # A list above preserves unknown fields.
    keeps: bool = False
    # The CRD prunes nothing.
    keeps_all: bool = False
    # In a status that the server prunes and then discards.
    is_ignored: bool = False


class _Writer:
    def __init__(self) -> None:
        self._named: dict[str, Node | None] = {}
        self._scalars: dict[tuple[str, _Context], JsonObject] = {}

    def definitions(self) -> JsonObject:
        written: JsonObject = {}
        while pending := [name for name in self._named if name not in written]:
            for name in pending:
                node = self._named[name]
                emptied: JsonObject = {"additionalProperties": False, "items": {"$ref": _EMPTIED}}
                written[name] = self.inline(node, _Context(drops_null=True)) if node else emptied
        return written

    def _schema(self, node: Node, context: _Context) -> JsonObject:
        if node.is_leaf and node.document is None and node.written.get("type") in _SCALARS:
            return self._scalar(node, context)
        if node.is_crd or not node.definition or node.dangling:
            return self.inline(node, context)
        name = re.sub(r"[^-\w.]", "_", node.definition, flags=re.ASCII)
        if name not in self._named:
            self._named[name] = node.resolved
        return _annotations(node.written) | {"$ref": f"#/definitions/{name}"}

    def _scalar(self, node: Node, context: _Context) -> JsonObject:
        """Most of a CRD is scalars that differ only in their descriptions."""
        written = node.written
        described = {"description": written["description"]} if "description" in written else {}
        key = repr(written | dict.fromkeys(described)), context
        if key not in self._scalars:
            self._scalars[key] = self.inline(node, context)
        return self._scalars[key] | described

    def inline(self, node: Node, context: _Context, has_status: bool = False) -> JsonObject:
        schema = _annotations(node.keywords)
        is_replaced = not node.nullable and (context.drops_null or node.default is not None)
        takes_null = is_replaced or (node.takes_null and not (node.enum and node.is_crd))
        if node.types:
            types = [*node.types, *["null"] * takes_null]
            schema["type"] = types if len(types) > 1 else types[0]
        if not (context.is_ignored or (node.is_crd and node.keywords.keys() <= _WITHOUT_LIMITS)):
            schema |= _limits(node)
            if node.enum:
                sequence(schema["enum"]).extend([None] * takes_null)
            junctors = self._junctors(node, node)
            or_null: JsonObject = {"anyOf": [{"type": "null"}, junctors]}
            schema |= or_null if junctors and takes_null else junctors
        if context.keeps_all or node.preserves:
            context = context._replace(keeps=True)
        if node.items:
            schema["items"] = self._schema(node.items, context._replace(drops_null=False))
        if not node.types or "object" in node.types:
            schema |= self._fields(node, context, has_status)
        if node.embedded:
            _add_resource_fields(schema, node)
        return schema

    def _fields(self, node: Node, context: _Context, has_status: bool) -> JsonObject:
        declared_required = () if context.is_ignored else dict.fromkeys(node.required)
        required = [name for name in declared_required if name not in node.with_defaults]
        below = _Context(not context.keeps_all, False, context.keeps_all, context.is_ignored)
        properties: JsonObject = {}
        for name, field in node.properties.items():
            here = below._replace(drops_null=False) if name in required else below
            if has_status and name == "status":
                here = here._replace(is_ignored=True)
            properties[name] = self._schema(field, here)
        if isinstance(node, PublishedNode):
            declared = mapping(node.all_keywords.get("properties"))
            properties |= {name: {} for name in declared if name not in properties}
        schema: JsonObject = {"properties": properties} if properties else {}
        if required:
            schema["required"] = required
        if node.values:
            schema["additionalProperties"] = self._schema(node.values, below)
        elif node.is_map and not (node.closed or context.keeps_all):
            self._named["emptied"] = None
            schema["additionalProperties"] = {"$ref": _EMPTIED}
        else:
            schema["additionalProperties"] = (context.keeps or node.keeps("")) and not node.closed
        return schema

    def _junctors(self, node: Node, owner: Node | None) -> JsonObject:
        schema: JsonObject = {
            keyword: [self._member(member, owner) for member in members]
            for keyword, members in node.junctors.items()
            # The usual spelling of int-or-string, which the type already says.
            if keyword != "anyOf"
            or [each.keywords for each in members] != _INT_OR_STRING
            or not node.types
        }
        return schema | ({"not": self._member(node.negated, owner)} if node.negated else {})

    def _member(self, node: Node, owner: Node | None) -> JsonObject:
        """The server tries a junctor after it has filled in the defaults of `owner`."""
        if node.definition and not node.is_crd:
            return self._schema(node, _Context())
        schema = _limits(node) | self._junctors(node, owner)
        if node.types:
            schema["type"] = list(node.types)
        elif node.keywords.get("type") == "null":
            schema["type"] = "null"
        defaults = {n: field.default for n, field in owner.with_defaults.items()} if owner else {}
        required = [name for name in node.required if name not in defaults]
        for name, field in node.properties.items():
            member = self._member(field, owner and owner.field(name))
            mapping(schema.setdefault("properties", {}))[name] = member
            if name in defaults and validate(defaults[name], field):
                required.append(name)
        if node.items:
            schema["items"] = self._member(node.items, owner and owner.items)
        return schema | ({"required": list(dict.fromkeys(required))} if required else {})


def _annotations(raw: JsonObject) -> JsonObject:
    kept = (key for key in raw if key in _ANNOTATIONS or key.startswith(PREFIX))
    return {key: received(raw[key]) for key in kept if key != GROUP_VERSION_KIND}


def _limits(node: Node) -> JsonObject:
    schema: JsonObject = {
        "enum": received(node.enum) or None,
        "format": node.format if node.format in _SAME_FORMATS else None,
        "pattern": node.pattern or None,
        "exclusiveMinimum" if node.above_minimum else "minimum": node.minimum,
        "exclusiveMaximum" if node.below_maximum else "maximum": node.maximum,
        "multipleOf": node.multiple_of,
        "uniqueItems": node.list_type in ("set", "map") or node.keywords.get("uniqueItems") or None,
    }
    for kind, (least, most) in node.sizes.items():
        if kind is dict and least:
            least = max(0, least - len(node.with_defaults))
        schema |= {f"min{_SIZE_WORDS[kind]}": least, f"max{_SIZE_WORDS[kind]}": most}
    return {keyword: value for keyword, value in schema.items() if value is not None}


def _add_resource_fields(schema: JsonObject, node: Node) -> None:
    for name in ("apiVersion", "kind"):
        _property(schema, name)["type"] = "string"
    declared = _property(schema, "metadata")
    if "$ref" not in declared:
        meta = _annotations(declared) | _of_go_type(OBJECT_META)
        mapping(schema["properties"])["metadata"] = meta
        for name in ("name", "generateName"):
            _property(meta, name).update(_property(declared, name))
    head = [name for name in ("apiVersion", "kind") if name not in node.with_defaults]
    schema["required"] = list(dict.fromkeys([*head, *names(schema.get("required"))]))


def _property(schema: JsonObject, name: str) -> JsonObject:
    """The schema of a property, to be changed in place. It is added if it is missing."""
    return mapping(mapping(schema.setdefault("properties", {})).setdefault(name, {}))


def _of_go_type(shape: object) -> JsonObject:
    if isinstance(shape, list):
        return {"type": ["array", "null"], "items": _of_go_type(shape[0])}
    if isinstance(shape, dict):
        fields = {name: _of_go_type(each) for name, each in shape.items()}
        others = fields.pop("*", False)
        declared = {"properties": fields} if fields else {}
        return {"type": ["object", "null"], **declared, "additionalProperties": others}
    name = TYPE_NAMES.get(str if shape is datetime else shape) if isinstance(shape, type) else None
    return {"type": [name, "null"]} if name else {}
