"""Nodes of OpenAPI documents and JSON Schemas, which only describe what a server does."""

from __future__ import annotations

from functools import cached_property
from typing import Any

from schemas.apiserver.strategies import builtin
from schemas.extensions import RULES
from schemas.model import Kind, Schema, mapping, ref_target, sequence, text, value_at
from schemas.structural.node import Node, number

_UNCHECKED = (
    "contains",
    "dependencies",
    "dependentRequired",
    "dependentSchemas",
    "if",
    "patternProperties",
    "prefixItems",
    "propertyNames",
)
# These may declare fields, out of sight of the stages that prune.
_DECLARING = frozenset(
    ("dependencies", "dependentSchemas", "if", "patternProperties", "unevaluatedProperties")
)


class Published:
    """Reads the nodes of one document. A schema that refers to itself gives the same node again."""

    def __init__(self, document: Any, is_builtin: bool, runs_rules: bool = False) -> None:
        self.document = document
        self.is_builtin = is_builtin
        self.unchecked = _UNCHECKED if runs_rules or is_builtin else (*_UNCHECKED, RULES)
        self._nodes: dict[int, Node] = {}

    def root(self, kind: Kind) -> Node:
        name = str(kind.pointer[-1]) if kind.pointer else kind.name
        return PublishedNode(value_at(self.document, kind.pointer), self, name)

    def read(self, raw: Any) -> Node:
        if id(raw) not in self._nodes:
            self._nodes[id(raw)] = PublishedNode(raw, self)
        return self._nodes[id(raw)]


class PublishedNode(Node):
    is_crd = False

    def __init__(self, raw: Any, source: Published, name: str = "") -> None:
        self.source = source
        self.view = Schema(raw, source.document)
        name = self.view.definition or name
        self.definition = name.rpartition(".")[2]
        keywords = _in_draft_4(_followed(mapping(raw), source.document))
        if name.startswith("io.k8s.apimachinery.") or source.is_builtin:
            keywords = builtin.as_go_reads(self.definition, keywords)
        super().__init__(keywords)
        self.lists_null = "null" in self.types
        self.takes_null = self.nullable or self.lists_null
        self.types = tuple(name for name in self.types if name != "null")
        self.unchecked = tuple(filter(keywords.get, source.unchecked))
        self.unchecked += ("$ref",) * self.view.dangling
        self._describe_unknown_fields()
        if source.is_builtin:
            self._follow_go()

    def _describe_unknown_fields(self) -> None:
        # An object with no properties is how RawExtension and its like are published.
        is_open = self.raw.get("additionalProperties") in (True, {})
        is_bare = not (self.view.properties or self.is_map or mapping(self.raw.get("items")))
        self.preserves |= is_open or is_bare or not _DECLARING.isdisjoint(self.view.keywords)
        self.is_map &= not (is_open or self.closed or "patternProperties" in self.raw)
        self.closed &= "patternProperties" not in self.raw

    def _follow_go(self) -> None:
        """Go reads null as a zero value, and defaults and validates in code, not by the schema."""
        self.takes_null, self.default, self.list_type = True, None, ""
        self.checker = builtin.GO_FORMATS.get(self.format)
        self.enum = self.enum and [*self.enum, ""]
        if self.format == "int32":
            self.minimum, self.maximum = -(2**31), 2**31 - 1
        enforced = builtin.ENFORCED.get(self.definition, ())
        self.loosely_required = tuple(name for name in self.required if name not in enforced)
        self.required = [name for name in self.required if name in enforced]

    def read(self, raw: Any) -> Node:
        return self.source.read(raw)

    @cached_property
    def properties(self) -> dict[str, Node]:
        """Less any that is `false`, as converters put beside a field that is named properties."""
        declared = mapping(self.raw.get("properties"))
        return {name: self.read(raw) for name, raw in declared.items() if raw is not False}

    @cached_property
    def values(self) -> Node | None:
        return self._below("additionalProperties") if self.is_map else None

    def keeps(self, name: str) -> bool:
        view = self.view
        return name in view.properties or bool(view.keywords.get("additionalProperties"))


def _followed(raw: dict[str, Any], document: Any) -> dict[str, Any]:
    """A node's keywords over those of the $ref that it is, or that it wraps alone in allOf."""
    keywords, seen = dict(raw), set()
    while True:
        members = sequence(keywords.get("allOf"))
        if "$ref" not in keywords and len(members) == 1 and mapping(members[0]).keys() == {"$ref"}:
            keywords["$ref"] = keywords.pop("allOf")[0]["$ref"]
        ref = text(keywords.pop("$ref", ""))
        if not ref or ref in seen:
            return keywords
        seen.add(ref)
        keywords = mapping(ref_target(document, ref)) | keywords


def _in_draft_4(keywords: dict[str, Any]) -> dict[str, Any]:
    if "const" in keywords:
        keywords["enum"] = [keywords["const"]]
    for bound in ("Minimum", "Maximum"):
        if (limit := number(keywords.get(f"exclusive{bound}"))) is not None:
            keywords |= {bound.lower(): limit, f"exclusive{bound}": True}
    if keywords.get("format") == "int-or-string":
        keywords["type"] = ["integer", "string"]
    return keywords
