"""The schema node that every feature walks. Each attribute is worked out when first read.

A keyword of the wrong type counts as absent: saying so is the job of the CRD check.

Upstream: k8s.io/apiextensions-apiserver/pkg/apiserver/schema (Structural)
"""

from __future__ import annotations

import builtins
from collections.abc import Callable, Hashable
from typing import TypeVar

from schemas import extensions, paths
from schemas.formats import checker_for
from schemas.formats.table import Checker
from schemas.json_types import (
    JsonObject,
    JsonValue,
    mapping,
    mappings,
    names,
    number,
    sequence,
    text,
)
from schemas.markers import markers_in
from schemas.structural import references
from schemas.structural.lazy import lazy
from schemas.structural.values import TYPE_NAMES, received, weight

_Read = TypeVar("_Read")
_TYPES = frozenset(TYPE_NAMES.values())
_CLASSES = {name: each for each, name in TYPE_NAMES.items() if name != "null"}
NESTING = references.COMPOSING | {"properties", "items", "additionalProperties", "not"}
# Few nodes have these, so a walk that is after one need not go everywhere.
SOUGHT = frozenset(("default", extensions.EMBEDDED, extensions.LIST_TYPE))
_BELOW = ("items", "additionalProperties")
_WORTH_A_VISIT = SOUGHT | {"properties", *_BELOW}
_SIZED = ((str, "Length"), (list, "Items"), (dict, "Properties"))


def _keyword(name: str, read: Callable[[JsonValue], _Read]) -> lazy[_Read]:
    """An attribute that is one keyword's value."""
    return lazy(lambda node: read(node.keywords.get(name)))


def _is_true(value: JsonValue) -> bool:
    return value is True


class Node:
    """One node of a schema, which never changes.

    Without a `document` it is a CRD's, whose keywords are as written. With one, it is OpenAPI's or
    JSON Schema's: `$ref` is followed, and later drafts' keywords are put in draft 4's terms.
    Either way allOf, anyOf and oneOf stay apart, as conditions. `FlatNode` merges them in.
    """

    description = _keyword("description", text)
    # Empty where `type` is a list.
    declared_type = _keyword("type", text)
    format = _keyword("format", text)
    pattern = _keyword("pattern", text)
    multiple_of = _keyword("multipleOf", number)
    above_minimum = _keyword("exclusiveMinimum", _is_true)
    below_maximum = _keyword("exclusiveMaximum", _is_true)
    int_or_string = _keyword(extensions.INT_OR_STRING, _is_true)
    embedded = _keyword(extensions.EMBEDDED, _is_true)
    list_type = _keyword(extensions.LIST_TYPE, text)
    list_keys = _keyword(extensions.LIST_KEYS, names)
    map_type = _keyword(extensions.MAP_TYPE, text)
    patch_strategy = _keyword(extensions.PATCH_STRATEGY, text)
    patch_merge_key = _keyword(extensions.PATCH_MERGE_KEY, text)
    rules = _keyword(extensions.RULES, mappings)
    # Keywords that are there but that no stage applies.
    unchecked: tuple[str, ...] = ()
    # Required fields that the server may let go missing.
    loosely_required: tuple[str, ...] = ()

    def __init__(self, written: object, document: JsonValue = None) -> None:
        self.written: JsonObject = written if isinstance(written, dict) else {}
        self.document = document
        # Whether nothing is written below it, as for most nodes. A walk need go no further.
        self.is_leaf = is_leaf = NESTING.isdisjoint(self.written)
        self.composed = not (is_leaf or references.COMPOSING.isdisjoint(self.written))

    @lazy
    def keywords(self) -> JsonObject:
        """The keywords that hold here. Those beside a `$ref` win over its target's."""
        if self.document is None:
            return self.written
        return _in_draft_4(references.followed(self.written, self.document))

    @lazy
    def is_crd(self) -> bool:
        """Whether Go's leniencies with types, bounds and enums apply, as they do for a CRD."""
        return self.document is None

    # The nodes below

    def read(self, written: object) -> Node:
        """The node for another schema of the same document."""
        if self.document is None:
            return self._new(written)
        # One node for each reference keeps the graph of a schema that refers to itself finite.
        known = self._referring
        if id(written) in known:
            return known[id(written)]
        node = self._new(written)
        node._referring = known
        if node.composed:
            known[id(written)] = node
        return node

    def _new(self, written: object) -> Node:
        return type(self)(written, self.document)

    @lazy
    def _referring(self) -> dict[int, Node]:
        return {}

    def _held(self, keyword: str) -> Node | None:
        written = self.keywords.get(keyword)
        return self.read(written) if isinstance(written, dict) else None

    @lazy
    def properties(self) -> dict[str, Node]:
        declared = mapping(self.keywords.get("properties"))
        return {name: self.read(written) for name, written in declared.items()}

    @lazy
    def values(self) -> Node | None:
        """The schema of a map's values."""
        return self._held("additionalProperties")

    @lazy
    def items(self) -> Node | None:
        return self._held("items")

    def field(self, name: str) -> Node | None:
        """The schema of an object's field or of a map's value."""
        return self.properties.get(name) or self.values

    def below(self, step: str) -> Node | None:
        """The schema at one step of a schema path: a property's name, `[]` or `{}`."""
        if step == paths.ITEMS:
            return self.items
        return self.values if step == paths.VALUES else self.properties.get(step)

    @lazy
    def has_junctors(self) -> bool:
        return not self.keywords.keys().isdisjoint(references.JUNCTORS)

    @lazy
    def junctors(self) -> dict[str, list[Node]]:
        """The members of anyOf, oneOf and allOf, in the order that the server tries them."""
        return {
            keyword: [self.read(written) for written in members]
            for keyword in ("anyOf", "oneOf", "allOf")
            if (members := sequence(self.keywords.get(keyword)))
        }

    @lazy
    def negated(self) -> Node | None:
        return self._held("not")

    @lazy
    def with_defaults(self) -> dict[str, Node]:
        """The properties that have a default."""
        return {name: node for name, node in self.properties.items() if node.default is not None}

    @lazy
    def holders(self) -> dict[str, set[int]] | None:
        """For each `SOUGHT` keyword, the `id` of each `written` that has it, or has it below.

        None where nodes are not as written, as references may lead anywhere.
        """
        if self.document is not None or type(self) is not Node:
            return None
        found: dict[str, set[int]] = {keyword: set() for keyword in SOUGHT}
        _find_holders(self.written, [], found)
        return found

    # References

    @lazy
    def _definition(self) -> tuple[str | None, JsonObject]:
        return references.definition_of(self.written, self.document)

    @property
    def ref(self) -> str | None:
        """The last `$ref` of the chain that this node stands for."""
        return self._definition[0] if self.composed else None

    @lazy
    def definition(self) -> str:
        """The name of the definition that `ref` names. Empty without one."""
        return str((references.ref_pointer(self.ref) or (self.ref,))[-1]) if self.ref else ""

    @property
    def resolved(self) -> Node:
        """That definition, without the keywords beside the references. With no `ref`, this node."""
        return self.read(self._definition[1]) if self.ref else self

    @property
    def dangling(self) -> bool:
        """Whether `ref` names nothing in the document."""
        return self.ref is not None and references.ref_target(self.document, self.ref) is None

    @lazy
    def identity(self) -> Hashable:
        """Equal for the nodes that stand for one definition, which is how a cycle shows."""
        target = self._definition[1] if self.composed else self.written
        return target.identity if isinstance(target, references.JoinedProperty) else id(target)

    # Types

    @lazy
    def _declared_types(self) -> list[str]:
        declared = self.keywords.get("type")
        return [declared] if declared and isinstance(declared, str) else names(declared)

    @lazy
    def types(self) -> tuple[str, ...]:
        """The JSON types that a value may have. Empty for any type."""
        if self.int_or_string:
            return "integer", "string"
        known = _TYPES if self.document is None else _TYPES - {"null"}
        return tuple(name for name in self._declared_types if name in known)

    @lazy
    def type(self) -> str:
        """The type for people: OpenAPI's, `int-or-string`, `any`, or several joined by `|`."""
        return self._type_name()

    def _type_name(self) -> str:
        keywords = self.keywords
        if keywords.get(extensions.INT_OR_STRING) or keywords.get("format") == "int-or-string":
            return "int-or-string"
        declared = keywords.get("type")
        if declared and isinstance(declared, str):
            return declared
        if found := set(names(declared)) - {"null"}:
            return "int-or-string" if found == {"integer", "string"} else "|".join(sorted(found))
        if "properties" in keywords or "additionalProperties" in keywords:
            return "object"
        return "array" if "items" in keywords else "unknown" if self.dangling else "any"

    @lazy
    def nullable(self) -> bool:
        return self.keywords.get("nullable") is True

    @lazy
    def lists_null(self) -> bool:
        """Whether null is among the types, as only JSON Schema has it."""
        return not (self.is_crd or self.int_or_string) and "null" in self._declared_types

    @lazy
    def takes_null(self) -> bool:
        return self.nullable or self.lists_null

    # Pruning, defaulting and merging

    @lazy
    def markers(self) -> JsonObject:
        """The x-kubernetes-* keywords that are set, by their names without that prefix."""
        return markers_in(self.keywords)

    @lazy
    def default(self) -> JsonValue:
        return received(self.keywords.get("default"))

    @lazy
    def default_weight(self) -> int:
        return weight(self.default)

    @lazy
    def preserves(self) -> bool:
        """Whether unknown fields are kept here."""
        return self.keywords.get(extensions.PRESERVE) is True

    def keeps(self, name: str) -> bool:
        """Whether a field that has no schema here is kept whole."""
        return False

    @lazy
    def is_map(self) -> bool:
        return isinstance(self.keywords.get("additionalProperties"), dict | bool)

    @lazy
    def closed(self) -> bool:
        """Whether fields that it does not declare are forbidden."""
        return self.keywords.get("additionalProperties") is False

    # Validation

    @lazy
    def _only_type(self) -> builtins.type | None:
        is_plain = len(self.types) == 1 and not (self.has_junctors or self.unchecked)
        return _CLASSES.get(self.types[0]) if is_plain and not self.checker else None

    @lazy
    def plain_type(self) -> builtins.type | None:
        """The class of its values, if it has one type and no string format, enum or junctor."""
        return None if self.enum else self._only_type

    @lazy
    def takes_any_text(self) -> bool:
        return self.plain_type is str and not (self.sizes or self.pattern)

    @lazy
    def takes_any_object(self) -> bool:
        """Whether it asks nothing of an object but what it asks of the fields."""
        return self.plain_type is dict and not self.sizes

    @lazy
    def sure_choices(self) -> frozenset[str]:
        """The strings of its enum, if it asks nothing else of them."""
        is_enough = self._only_type is str and not (self.sizes or self.pattern)
        return frozenset(names(self.enum) if is_enough else ())

    @lazy
    def required(self) -> list[str]:
        return names(self.keywords.get("required"))

    @lazy
    def enum(self) -> list[JsonValue]:
        return sequence(received(self.keywords.get("enum")))

    @lazy
    def checker(self) -> Checker | None:
        """The server's test for the format. None for a format that it ignores."""
        return checker_for(self.format)

    @lazy
    def minimum(self) -> float | None:
        return number(self.keywords.get("minimum"))

    @lazy
    def maximum(self) -> float | None:
        return number(self.keywords.get("maximum"))

    @lazy
    def sizes(self) -> dict[builtins.type, tuple[float | None, float | None]]:
        """The least and the greatest size of a `str`, a `list` or a `dict`, where one is set."""
        keywords = self.keywords
        return {
            kind: (number(keywords.get(f"min{word}")), number(keywords.get(f"max{word}")))
            for kind, word in _SIZED
            if f"min{word}" in keywords or f"max{word}" in keywords
        }


class FlatNode(Node):
    """A node with `$ref`, allOf, anyOf and oneOf merged in, so that it has every field there is.

    It is for listing and describing fields. Values are validated with a plain `Node`.
    """

    def __init__(self, written: object, document: JsonValue = None) -> None:
        Node.__init__(self, written, document)
        # An index reads these of every node, and it is quicker to set them than to wait.
        if not self.composed:
            self.keywords = self.written
            self.markers = markers_in(self.written)
            self.type = self._type_name()

    @lazy
    def keywords(self) -> JsonObject:
        # A chain of references that is too long is refused before it is merged.
        _ = self.ref
        return references.flattened(self.written, self.document)


def _find_holders(schema: JsonObject, above: list[int], found: dict[str, set[int]]) -> None:
    above.append(id(schema))
    for keyword in SOUGHT.intersection(schema):
        # Most lists are atomic, which asks nothing of their items.
        if keyword != extensions.LIST_TYPE or schema[keyword] != "atomic":
            found[keyword].update(above)
    for child in (*mapping(schema.get("properties")).values(), *map(schema.get, _BELOW)):
        if isinstance(child, dict) and not _WORTH_A_VISIT.isdisjoint(child):
            _find_holders(child, above, found)
    above.pop()


def _in_draft_4(keywords: JsonObject) -> JsonObject:
    if "const" in keywords:
        keywords["enum"] = [keywords["const"]]
    for bound in ("Minimum", "Maximum"):
        if (limit := number(keywords.get(f"exclusive{bound}"))) is not None:
            keywords |= {bound.lower(): limit, f"exclusive{bound}": True}
    if keywords.get("format") == "int-or-string":
        keywords["type"] = ["integer", "string"]
    return keywords
