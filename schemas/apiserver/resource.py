"""All that the stages need to know of one version of a kind, worked out once and kept."""

from __future__ import annotations

import json
import re
from functools import cached_property
from threading import Lock
from typing import TYPE_CHECKING, Any

from schemas import formats
from schemas.apiserver.origins import origin_of
from schemas.apiserver.strategies import builtin
from schemas.apiserver.strategies.published import Published
from schemas.apiserver.strategies.published_rules import has_runnable_rules
from schemas.builtin.resources import is_builtin
from schemas.extensions import RULES
from schemas.model import Kind, mapping, sequence, text, value_at
from schemas.structural.node import Node

if TYPE_CHECKING:
    from schemas.apiserver.json_schema import Draft
    from schemas.cel import Rules

CACHED_KINDS = 256
_OLD_SELF = re.compile(r'"rule": "(?:[^"\\]|\\.)*?oldSelf')

_cache: dict[tuple[Any, ...], Resource] = {}
_lock = Lock()


class Resource:
    def __init__(self, kind: Kind) -> None:
        self.kind = kind
        self.schema = value_at(kind.document, kind.pointer)
        self.is_crd = kind.format == "crd"
        self.is_builtin = is_builtin(kind)
        self.prunes = kind.prunes is not False
        self.name_rule: builtin.NameRule | None = formats.dns_subdomain_problems
        self._spec = mapping(kind.document.get("spec")) if self.is_crd else {}
        self._versions = list(map(mapping, sequence(self._spec.get("versions"))))
        version = next((each for each in self._versions if each.get("name") == kind.version), {})
        subresources = mapping(version.get("subresources") or self._spec.get("subresources"))
        self.has_status = subresources.get("status") is not None
        self.scale = mapping(subresources.get("scale"))
        self.has_webhook = value_at(self._spec, ("conversion", "strategy")) == "Webhook"
        if self.is_builtin:
            self.name_rule = builtin.name_rule(kind.name)
            self.has_status = kind.name != "Node" and "status" in self.root.properties

    @cached_property
    def root(self) -> Node:
        if self.is_crd:
            return Node(self.schema)
        return Published(self.kind.document, self.is_builtin, bool(self.rules)).root(self.kind)

    @cached_property
    def draft(self) -> Draft | None:
        """Validates in place of the server's keywords. A built-in kind goes by Go's types."""
        if self.kind.format != "json-schema" or self.is_builtin:
            return None
        from schemas.apiserver.json_schema import Draft

        return Draft(self.schema, bool(self.rules))

    @cached_property
    def storage(self) -> tuple[str, Node] | None:
        """The storage version and its schema, where that is another version than this."""
        for version in self._versions:
            if version.get("storage") is True and version.get("name") != self.kind.version:
                schema = value_at(version, ("schema", "openAPIV3Schema"))
                is_same = schema is None or schema == self.schema
                return text(version.get("name")), self.root if is_same else Node(schema)
        return None

    @cached_property
    def has_transition_rules(self) -> bool:
        return self.rules is not None and bool(_OLD_SELF.search(json.dumps(self.schema)))

    @cached_property
    def rules(self) -> Rules | None:
        if self.is_builtin or f'"{RULES}": [{{' not in json.dumps(self.schema):
            return None
        if not (self.is_crd or has_runnable_rules(self.kind)):
            return None
        from schemas.cel import Rules

        return Rules(self.schema)


def resource_of(kind: Kind) -> Resource:
    # An entry holds its document, so no other document can come to have the same id.
    key = id(kind.document), kind.pointer, kind.key, origin_of(kind)
    with _lock:
        resource = _cache[key] = _cache.pop(key) if key in _cache else Resource(kind)
        if len(_cache) > CACHED_KINDS:
            del _cache[next(iter(_cache))]
    return resource
