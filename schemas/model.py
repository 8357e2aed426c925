"""Kinds and schemas: read-only views of a loaded document, in which a $ref is a lazy edge."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

from schemas import json_types, limits
from schemas.documents import Pointer
from schemas.structural import references
from schemas.structural.node import FlatNode, Node

Format = Literal["crd", "openapi", "json-schema", "named-schema"]

_VERSION = re.compile(r"v(\d{1,9})(?:(alpha|beta)(\d{1,9}))?")


def value_at(value: Any, pointer: Iterable[str | int]) -> Any:
    return json_types.value_at(value, pointer)


ref_pointer = references.ref_pointer


def ref_target(document: Any, ref: str) -> Any:
    return references.ref_target(document, ref)


def definitions_in(document: Any) -> dict[Pointer, Any]:
    return references.definitions_in(document)


def mapping(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def sequence(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def text(value: Any) -> str:
    return value if isinstance(value, str) else ""


class Schema:
    """A `FlatNode` whose keywords have no types, and whose properties are as written."""

    def __init__(self, raw: Any, document: Any) -> None:
        self.node = node = FlatNode(raw, document)
        self.document = document
        self.raw: dict[str, Any] = node.written
        self.target: dict[str, Any] = node.resolved.written
        self.keywords: dict[str, Any] = node.keywords
        self.markers: dict[str, Any] = node.markers
        self.properties = mapping(node.keywords.get("properties"))
        self.ref, self.composed, self.type = node.ref, node.composed, node.type
        self.definition, self.dangling = node.definition or None, node.dangling
        self.identity, self.description = node.identity, node.description
        self.required = node.required


@dataclass(frozen=True, eq=False)
class Kind:
    """One version of a kind, or one named schema of a document that has no kinds."""

    group: str
    version: str
    name: str
    format: Format
    document: Any = field(repr=False)
    pointer: Pointer
    file: str = ""
    line: int | None = None
    scope: str | None = None
    plural: str = ""
    singular: str = ""
    short_names: tuple[str, ...] = ()
    served: bool = True
    storage: bool | None = None
    deprecated: bool = False
    deprecation_warning: str = ""
    # Whether the API server prunes unknown fields by this schema. Only a CRD tells.
    prunes: bool | None = None
    # A List or an API envelope such as DeleteOptions, which nobody writes a manifest for.
    auxiliary: bool = False

    @property
    def node(self) -> Node:
        """The root of its schema. A new one each time, so that a kind keeps no walked nodes."""
        return FlatNode(value_at(self.document, self.pointer), self.document)

    @cached_property
    def schema(self) -> Schema:
        return Schema(value_at(self.document, self.pointer), self.document)

    @property
    def key(self) -> tuple[str, str, str]:
        return self.group, self.version, self.name

    @property
    def most_fields(self) -> int:
        """How far the index follows the kind's references."""
        is_named = self.format == "named-schema"
        return limits.FIELDS_PER_NAMED_SCHEMA if is_named else limits.FIELDS_PER_KIND

    @property
    def api_version(self) -> str:
        return api_version(self.group, self.version)

    def is_named(self, group: str, name: str) -> bool:
        """Whether an object of this group and kind is one of these."""
        if self.format != "json-schema":
            return (self.group, self.name) == (group, name)
        # Its file's name may be all that is known: in lower case, with the group's first label.
        return self.name.lower() == name.lower() and self.group in (group, group.partition(".")[0])

    @cached_property
    def aliases(self) -> frozenset[str]:
        """Every name that kubectl takes for the kind, in lower case."""
        names = {self.name, self.plural, self.singular, *self.short_names} - {""}
        qualified = {f"{name}.{self.group}" for name in names if self.group}
        return frozenset(name.lower() for name in names | qualified)

    @property
    def sort_key(self) -> str:
        """Orders kinds by name and group, and versions as kubectl prefers them. It is stored."""
        found = _VERSION.fullmatch(self.version)
        order = f"3{self.version}"
        if found:
            stage = {None: 0, "beta": 1, "alpha": 2}[found[2]]
            order = f"{stage}{10**9 - 1 - int(found[1]):09}{10**9 - 1 - int(found[3] or 0):09}"
        return f"{self.name.lower()} {self.group} {int(not self.served)}{order}"


def api_version(group: str, version: str) -> str:
    return f"{group}/{version}" if group else version
