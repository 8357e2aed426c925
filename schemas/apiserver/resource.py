"""What the stages need to know of one version of a kind, worked out once and kept."""

from __future__ import annotations

from collections.abc import Hashable
from threading import Lock
from typing import TYPE_CHECKING

from schemas.apiserver.crd.size import compact
from schemas.apiserver.origins import origin_of
from schemas.apiserver.published_nodes import BuiltinNode, PublishedNode
from schemas.builtin.resources import is_builtin
from schemas.caching.patterns import lazy_pattern
from schemas.extensions import INT_OR_STRING, RULES
from schemas.json_types import JsonObject, JsonValue, mapping, sequence, text, value_at
from schemas.model import Kind
from schemas.structural.lazy import lazy
from schemas.structural.node import Node

if TYPE_CHECKING:
    from schemas.apiserver.go_structs import GoType
    from schemas.apiserver.json_schema import Draft
    from schemas.apiserver.strategies.builtin.rules.registry import KindFacts
    from schemas.cel import Rules

CACHED_KINDS = 256
_OLD_SELF = lazy_pattern(rb'"rule":"(?:[^"\\]|\\.)*?oldSelf')

_cache: dict[Hashable, Resource] = {}
_lock = Lock()


class Resource:
    """One version of a kind as a server serves it: its schema, subresources, storage and rules."""

    def __init__(self, kind: Kind) -> None:
        self.kind = kind
        self.schema = value_at(kind.document, kind.pointer)
        self.is_crd = kind.format == "crd"
        self.is_builtin = is_builtin(kind)
        self.prunes = kind.prunes is not False
        spec = mapping(value_at(kind.document, ("spec",))) if self.is_crd else {}
        self._versions = list(map(mapping, sequence(spec.get("versions"))))
        version = next((each for each in self._versions if each.get("name") == kind.version), {})
        self._subresources = mapping(version.get("subresources") or spec.get("subresources"))
        self.scale = mapping(self._subresources.get("scale"))
        self.has_webhook = value_at(spec, ("conversion", "strategy")) == "Webhook"

    @lazy
    def root(self) -> Node:
        """The schema by which objects are written."""
        kind = self.kind
        if self.is_crd:
            return Node(self.schema)
        name = str(kind.pointer[-1]) if kind.pointer else kind.name
        if self.is_builtin:
            return BuiltinNode(self.schema, kind.document, name, True)
        return PublishedNode(self.schema, kind.document, name, bool(self.rules))

    @lazy
    def has_status(self) -> bool:
        """Whether only the status subresource takes a status, even from a create."""
        if not self.is_builtin:
            return self._subresources.get("status") is not None
        return "status" in self.root.properties and not self.facts.takes_status_on_create

    @lazy
    def facts(self) -> KindFacts:
        """What is declared of a built-in kind."""
        from schemas.apiserver.strategies.builtin.rules.registry import kind_facts

        return kind_facts(self.kind.name)

    @lazy
    def go_type(self) -> GoType:
        """The Go type of a built-in kind."""
        from schemas.apiserver.go_structs import GoType

        return GoType(self.root)

    @lazy
    def has_go_rules(self) -> bool:
        """Whether this is a built-in kind whose defaults and checks are all known."""
        if not self.is_builtin or self.go_type.name not in self.facts.complete:
            return False
        # Rules go by the names of types, which a schema with its references inlined has lost.
        metadata = self.go_type.fields.get("metadata")
        return metadata is not None and metadata.type.name == "meta.v1.ObjectMeta"

    def is_plain(self, value: JsonObject) -> bool:
        """Whether the kind has rules, and Go reads the object with nothing to drop or refuse."""
        if not self.has_go_rules:
            return False
        from schemas.apiserver.go_json import is_plain

        return is_plain(value, self.go_type)

    @lazy
    def draft(self) -> Draft | None:
        """For a JSON Schema, the validator that takes the place of the server's keywords."""
        if self.kind.format != "json-schema":
            return None
        from schemas.apiserver.json_schema import Draft

        return Draft(mapping(self.schema), bool(self.rules))

    @lazy
    def storage(self) -> tuple[str, Node] | None:
        """The storage version and its schema, where that is another version than this."""
        for version in self._versions:
            if version.get("storage") is True and version.get("name") != self.kind.version:
                schema = value_at(version, ("schema", "openAPIV3Schema"))
                is_same = schema is None or schema == self.schema
                return text(version.get("name")), self.root if is_same else Node(schema)
        return None

    @lazy
    def _gist(self) -> tuple[int, bool, bool]:
        """What shows in the schema's JSON: its size, any CEL rule, and one that reads oldSelf."""
        written = b"" if self.is_builtin else compact(self.schema)
        has_rules = f'"{RULES}":[{{'.encode() in written
        reads_old = has_rules and b"oldSelf" in written and bool(_OLD_SELF.search(written))
        return len(written), has_rules, reads_old

    @property
    def schema_bytes(self) -> int:
        """The size of the schema as JSON. 0 for a built-in kind."""
        return self._gist[0]

    @lazy
    def has_transition_rules(self) -> bool:
        """Whether a CEL rule reads oldSelf."""
        return self._gist[2] and (self.is_crd or self.rules is not None)

    @lazy
    def rules(self) -> Rules | None:
        """The schema's CEL rules, if it has any that can be run."""
        if not self._gist[1]:
            return None
        if not (self.is_crd or _has_runnable_rules(self.kind)):
            return None
        from schemas.cel import Rules

        return Rules(mapping(self.schema))


def resource_of(kind: Kind) -> Resource:
    """The resource for a kind, from a cache of those that were used last."""
    # An entry holds its document, so no other document can come to have the same id.
    key = id(kind.document), kind.pointer, kind.key, origin_of(kind)
    with _lock:
        resource = _cache[key] = _cache.pop(key) if key in _cache else Resource(kind)
        if len(_cache) > CACHED_KINDS:
            del _cache[next(iter(_cache))]
    return resource


def _has_runnable_rules(kind: Kind) -> bool:
    """Whether a published schema has CEL rules and a CRD's form, which OpenAPI v2 has lost."""
    if kind.pointer[:1] == ("definitions",):
        return False
    has_rules, pending = False, [(kind.node.written, True)]
    for node, is_typed in pending:
        # The server publishes a reference for metadata, which rules know without it.
        fields = {k: v for k, v in mapping(node.get("properties")).items() if not _is_meta(k, v)}
        is_typed &= isinstance(node.get("type"), str) or bool(node.get(INT_OR_STRING))
        if "$ref" in node:
            return False
        if node.get(RULES):
            from schemas.cel import has_type

            if not (has_rules := is_typed and has_type(node)):
                return False
        inner = [*fields.values(), node.get("items"), node.get("additionalProperties")]
        pending += ((each, is_typed) for each in inner if isinstance(each, dict))
        others = (value for key, value in node.items() if key != "properties")
        pending += (
            (each, False)
            for value in others
            if not any(value is known for known in inner[-2:])
            for each in _mappings_in(value)
        )
    return has_rules


def _is_meta(name: str, schema: JsonValue) -> bool:
    return name == "metadata" and not mapping(schema).keys() & {"properties", RULES}


def _mappings_in(value: JsonValue) -> list[JsonObject]:
    values = value if isinstance(value, list) else [value]
    return [each for each in values if isinstance(each, dict)]
