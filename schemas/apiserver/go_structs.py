"""The Go types behind a built-in kind's schema: which fields are pointers, and which omitted."""

from __future__ import annotations

import json
from functools import cache
from typing import Literal, NamedTuple

from schemas.apiserver.published_nodes import PublishedNode
from schemas.builtin.go_types import table
from schemas.json_types import JsonObject, JsonValue, mapping, names, sequence, text
from schemas.structural.lazy import lazy
from schemas.structural.node import Node

Form = Literal[
    "struct", "list", "map", "string", "integer", "number", "boolean", "bytes", "quantity",
    "int-or-string", "time", "any",
]  # fmt: skip

_OWN_FORMS: dict[str, Form] = {
    "Quantity": "quantity",
    "IntOrString": "int-or-string",
    "Time": "time",
}
_SCALARS: dict[str, Form] = {
    "string": "string",
    "integer": "integer",
    "number": "number",
    "boolean": "boolean",
}
_PREFIXES = ("io.k8s.api.", "io.k8s.apimachinery.pkg.apis.")
_DEFAULT = "+default="
# Optional fields that were no pointers, and that the table's release no longer has.
_GONE_VALUES = {"source": "PodResourceClaim", "podGroupReplicaKey": "WorkloadReference"}


class Tags(NamedTuple):
    """What a struct field's declaration says about how it is read and written."""

    is_pointer: bool = True
    omits_empty: bool = True
    # The server rounds each quantity of a ResourceList up to a thousandth.
    is_resource_list: bool = False
    default: JsonValue = None


class GoField(NamedTuple):
    """A struct's field."""

    type: GoType
    tags: Tags


class GoType:
    """The Go type of a schema's node. All references to one definition share one."""

    def __init__(self, node: Node, known: dict[str, GoType] | None = None) -> None:
        self.node, self._known = node, {} if known is None else known
        self.definition = node.type_name if isinstance(node, PublishedNode) else ""
        # As "core.v1.Container".
        self.name = self.definition.removeprefix(_PREFIXES[0]).removeprefix(_PREFIXES[1])
        self.form = _form_of(node, self.name.rpartition(".")[2])

    @lazy
    def fields(self) -> dict[str, GoField]:
        return {
            name: GoField(self._below(node), tags_of(self.node, name))
            for name, node in self.node.properties.items()
        }

    @lazy
    def field_types(self) -> dict[str | int, GoType]:
        return {name: each.type for name, each in self.fields.items()}

    @lazy
    def element(self) -> GoType:
        """The type of a list's items or a map's values."""
        node = self.node.items or self.node.values
        return self._below(node) if node else ANY

    @lazy
    def inline_structs(self) -> dict[str, GoType]:
        """The fields that are structs and no pointers, and so are always there."""
        return {
            name: each.type
            for name, each in self.fields.items()
            if each.type.form == "struct" and not each.tags.is_pointer
        }

    @lazy
    def ways_to_lists(self) -> dict[str, GoType]:
        """The fields that are lists of structs, or structs that may hold one."""
        return {
            name: each
            for name, (each, _) in self.fields.items()
            if (each.element.form == "struct" if each.form == "list" else each.has_parts)
        }

    @lazy
    def has_parts(self) -> bool:
        """Whether any of its fields is a struct or a list."""
        return any(each.type.form in ("struct", "list") for each in self.fields.values())

    @lazy
    def holds_texts(self) -> bool:
        """Whether it is a list or a map of strings."""
        return self.form in ("list", "map") and self.element.form == "string"

    @lazy
    def text_fields(self) -> frozenset[str]:
        return frozenset(name for name, each in self.fields.items() if each.type.form == "string")

    def _below(self, node: Node) -> GoType:
        if not (name := node.definition):
            return GoType(node, self._known)
        if name not in self._known:
            self._known[name] = GoType(node, self._known)
        return self._known[name]


def _form_of(node: Node, short_name: str) -> Form:
    if short_name in _OWN_FORMS:
        return _OWN_FORMS[short_name]
    if node.properties:
        return "struct"
    if node.items or node.values:
        return "list" if node.items else "map"
    return "bytes" if node.format == "byte" else _SCALARS.get("".join(node.types), "any")


ANY = GoType(Node({}))


def tags_of(struct: Node, name: str) -> Tags:
    """A field's tags. One that the table lacks is taken to follow the API conventions."""
    definition = struct.type_name if isinstance(struct, PublishedNode) else ""
    if known := _tags_in(definition).get(name):
        return known
    if definition.endswith(f".{_GONE_VALUES.get(name)}"):
        return Tags(is_pointer=False)
    is_required = name in names(struct.keywords.get("required"))
    return Tags(not is_required, not is_required, default="TCP" if name == "protocol" else None)


@cache
def _records() -> dict[str, tuple[str, JsonObject]]:
    """Each type's package and record, by the name of its OpenAPI definition."""
    return {
        text(record["in"]): (package, record)
        for package, records in table().items()
        for record in records.values()
        if "in" in record
    }


@cache
def _tags_in(definition: str) -> dict[str, Tags]:
    return _declared(*_records()[definition]) if definition in _records() else {}


def _declared(package: str, record: JsonObject) -> dict[str, Tags]:
    found = {}
    for each in map(mapping, sequence(record.get("fields"))):
        name, *options = text(each.get("json")).split(",")
        spelt = text(each["type"])
        is_inline_time = spelt.endswith("Time") and not spelt.startswith(("*", "map[", "["))
        if name:
            found[name] = Tags(
                spelt.startswith("*"),
                # To omitempty a time is a struct, and so never empty.
                "omitzero" in options or ("omitempty" in options and not is_inline_time),
                spelt.endswith(".ResourceList"),
                _declared_default(names(each.get("markers"))),
            )
        elif each.get("embedded"):
            home, _, type_name = spelt.rpartition(".")
            found |= _declared(home or package, table()[home or package][type_name])
    return found


def _declared_default(markers: list[str]) -> JsonValue:
    written = next((each[len(_DEFAULT) :] for each in markers if each.startswith(_DEFAULT)), "null")
    default: JsonValue = None if written.startswith("ref(") else json.loads(written)
    return default
