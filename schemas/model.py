"""Kinds and schemas: read-only views of a loaded document, in which a $ref is a lazy edge."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal
from urllib.parse import unquote

from schemas import limits
from schemas.codes import LIMIT_EXCEEDED
from schemas.documents import Pointer
from schemas.findings import InputError
from schemas.markers import markers_in

Format = Literal["crd", "openapi", "json-schema", "named-schema"]

_COMPOSING = frozenset(("$ref", "allOf", "anyOf", "oneOf"))
_SHAPING = _COMPOSING | {"properties", "items", "additionalProperties"}
_INDEX = re.compile(r"[0-9]{1,9}")
_VERSION = re.compile(r"v(\d{1,9})(?:(alpha|beta)(\d{1,9}))?")
_DEFINITION_HOMES: tuple[Pointer, ...] = (("definitions",), ("components", "schemas"), ("$defs",))


def value_at(value: Any, pointer: Iterable[str | int]) -> Any:
    """The value at a pointer, or None."""
    for step in pointer:
        if isinstance(value, dict):
            value = value.get(step)
        elif isinstance(value, list) and _INDEX.fullmatch(str(step)) and int(step) < len(value):
            value = value[int(step)]
        else:
            return None
    return value


def ref_pointer(ref: str) -> Pointer:
    steps = unquote(ref.partition("#")[2]).split("/")[1:]
    return tuple(step.replace("~1", "/").replace("~0", "~") for step in steps)


def ref_target(document: Any, ref: str) -> Any:
    """What a $ref names in its own document, or None. Nothing outside it is ever read."""
    return value_at(document, ref_pointer(ref)) if ref == "#" or ref.startswith("#/") else None


def definitions_in(document: Any) -> dict[Pointer, Any]:
    """The named schemas of an OpenAPI or JSON Schema document. A pointer ends with the name."""
    return {
        (*home, name): definition
        for home in _DEFINITION_HOMES
        for name, definition in mapping(value_at(document, home)).items()
    }


def mapping(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def sequence(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def text(value: Any) -> str:
    return value if isinstance(value, str) else ""


class Schema:
    """One node of a schema, with its $ref and allOf followed. Keywords beside a $ref win."""

    __slots__ = ("composed", "document", "keywords", "markers", "raw", "ref", "target", "type")

    def __init__(self, raw: Any, document: Any) -> None:
        self.raw = self.target = self.keywords = mapping(raw)
        self.document = document
        self.ref: str | None = None
        self.composed = not _COMPOSING.isdisjoint(self.raw)
        if self.composed:
            self._follow_wrappers()
            self.keywords = _flatten(self.raw, document)
        self.markers = markers_in(self.keywords)
        self.type = self._type()

    def _follow_wrappers(self) -> None:
        seen = set()
        while (ref := _sole_ref(self.target)) and ref not in seen:
            seen.add(ref)
            if len(seen) > limits.NESTING:
                message = f"More than {limits.NESTING} references in a row lead to `{ref}`."
                raise InputError(LIMIT_EXCEEDED.at(message))
            self.ref = ref
            self.target = mapping(ref_target(self.document, ref))

    @property
    def identity(self) -> object:
        """Equal for the nodes that stand for one definition, which is how a cycle shows."""
        return self.target.identity if isinstance(self.target, _Joined) else id(self.target)

    @property
    def definition(self) -> str | None:
        """The name of the definition that this node stands for."""
        return self.ref and str((ref_pointer(self.ref) or (self.ref,))[-1])

    @property
    def dangling(self) -> bool:
        return self.ref is not None and ref_target(self.document, self.ref) is None

    @property
    def description(self) -> str:
        return text(self.keywords.get("description"))

    @property
    def properties(self) -> dict[str, Any]:
        return mapping(self.keywords.get("properties"))

    @property
    def required(self) -> list[Any]:
        return sequence(self.keywords.get("required"))

    def _type(self) -> str:
        """The OpenAPI type, `int-or-string`, `any`, or alternatives joined by `|`."""
        keywords = self.keywords
        if "int-or-string" in self.markers or keywords.get("format") == "int-or-string":
            return "int-or-string"
        declared = keywords.get("type")
        if declared and isinstance(declared, str):
            return declared
        names = {name for name in sequence(declared) if isinstance(name, str)} - {"null"}
        if names:
            return "int-or-string" if names == {"integer", "string"} else "|".join(sorted(names))
        if "properties" in keywords or "additionalProperties" in keywords:
            return "object"
        return "array" if "items" in keywords else "unknown" if self.dangling else "any"


class _Joined(dict[str, Any]):
    """A property that several parts of one schema declare."""

    def __init__(self, keyword: str, members: list[Any]) -> None:
        super().__init__({keyword: members})
        self.identity = frozenset(map(id, members))


def _members(raw: dict[str, Any]) -> tuple[list[Any], list[Any]]:
    """The schemas that must all hold for a node, and the alternatives of which one must."""
    binding = list(sequence(raw.get("allOf")))
    alternatives: list[Any] = []
    for keyword in ("anyOf", "oneOf"):
        # `anyOf: [X, null]` is how JSON Schema says that X is optional.
        choices = [
            each for each in sequence(raw.get(keyword)) if mapping(each).get("type") != "null"
        ]
        (binding if len(choices) == 1 else alternatives).extend(choices)
    return binding, alternatives


def _sole_ref(raw: dict[str, Any]) -> str | None:
    """The $ref that a node is, or that it wraps to add a description or a marker."""
    if ref := text(raw.get("$ref")):
        return ref
    shaping = [each for each in map(mapping, _members(raw)[0]) if not _SHAPING.isdisjoint(each)]
    return text(shaping[0].get("$ref")) or None if len(shaping) == 1 else None


def _flatten(raw: dict[str, Any], document: Any) -> dict[str, Any]:
    """One set of keywords for a node and all that it is composed of. The nearest value wins.

    Alternatives add only their shape, since none of them need hold.
    """
    keywords: dict[str, Any] = {}
    declared: dict[bool, dict[str, list[Any]]] = {True: {}, False: {}}
    required: list[Any] = []
    alternative_types: list[Any] = []
    parts, seen = [(raw, True)], set()
    for part, binding in parts:
        if not isinstance(part, dict) or id(part) in seen:
            continue
        seen.add(id(part))
        for name, child in mapping(part.get("properties")).items():
            declared[binding].setdefault(name, []).append(child)
        if binding:
            keywords = part | keywords
            required += sequence(part.get("required"))
        else:
            alternative_types += sequence(part.get("type")) or [part.get("type")]
            shape = {key: part[key] for key in ("items", "additionalProperties") if key in part}
            keywords = shape | keywords
        if not _COMPOSING.isdisjoint(part):
            members, alternatives = _members(part)
            members.insert(0, ref_target(document, text(part.get("$ref"))))
            parts += [(each, binding) for each in members] + [
                (each, False) for each in alternatives
            ]
    if properties := {
        name: _Joined("allOf" if binding else "anyOf", found) if found[1:] else found[0]
        for binding in (False, True)
        for name, found in declared[binding].items()
    }:
        keywords["properties"] = properties
    if required:
        keywords["required"] = required
    keywords.setdefault("type", alternative_types)
    return keywords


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
