"""A field is a schema node at a path in a kind."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from schemas import limits, paths
from schemas.builtin.resources import is_builtin
from schemas.codes import LIMIT_EXCEEDED
from schemas.embedded_types.copies import Copy
from schemas.embedded_types.recognising import recognise
from schemas.extensions import RULES
from schemas.findings import Finding, InputError
from schemas.index import merge_rules
from schemas.index.codes import INDEX_SHALLOW
from schemas.index.merge_rules import MergeContext
from schemas.index.server_rules import freezing_steps, server_rules
from schemas.index.verdicts import Verdicts
from schemas.json_types import JsonObject, JsonValue, text
from schemas.markers import PRESERVE
from schemas.model import Kind
from schemas.structural.node import Node

_FORKED_LEVELS = 3
_KUBERNETES_DEFINITIONS = ("io.k8s.api.", "io.k8s.apimachinery.")
_UNCHANGED = re.compile(r"[\s(]*(self\s*==\s*oldSelf|oldSelf\s*==\s*self)[\s)]*")


@dataclass(slots=True, eq=False, repr=False)
class Field:
    """A property, the root, or an element: a list's items or a map's values."""

    kind: Kind
    node: Node
    path: str = paths.ROOT
    name: str = ""
    parent: Field | None = None
    required: bool = False
    level: int = 0
    # Whether it stands for a definition that it is itself within.
    repeats: bool = False
    elements: tuple[Field, ...] = ()
    _immutable: bool | None = None
    # Whether the API server's own code has a rule on updates at it or above it.
    _is_watched: bool = False
    _context: MergeContext | None = None
    # The copy of a Kubernetes type that it is or holds, after the steps to it, such as `[]`.
    _held_copy: tuple[str, Copy] | Literal[False] | None = None
    _is_own: bool | None = None

    def __post_init__(self) -> None:
        if len(self.path) > limits.PATH_CHARACTERS:
            kind = self.kind
            message = f"A path in {kind.name} has more than {limits.PATH_CHARACTERS:,} characters."
            raise InputError(LIMIT_EXCEEDED.at(message, file=kind.file or None, line=kind.line))
        self.level = self.parent.level + 1 if self.parent else 0
        if not (node := self.node).is_leaf:
            self.repeats = node.composed and self._is_among(self.ancestors())
            if "items" in node.keywords or "additionalProperties" in node.keywords:
                self.elements = self._elements()

    @classmethod
    def root(cls, kind: Kind, openapi: JsonValue = None) -> Field:
        """With `openapi`, kustomize's verdicts are those for a kustomization with that file."""
        root = cls(kind, kind.node)
        if openapi is not None:
            root._context = merge_rules.resource_context(kind, kind.name, openapi)
        return root

    def ancestors(self) -> Iterator[Field]:
        field = self.parent
        while field:
            yield field
            field = field.parent

    def _is_among(self, fields: Iterable[Field]) -> bool:
        identity = self.node.identity
        return any(field.node.identity == identity for field in fields)

    def _elements(self) -> tuple[Field, ...]:
        holders = list(self._holders()) if self.is_element else []
        # A list of itself would never end.
        if holders and (self._is_among(holders) or len(holders) > limits.NESTING // 2):
            return ()
        node, found = self.node, list[Field]()
        for keyword, brackets in paths.ELEMENTS:
            # What is a list and a map at once would double at each level.
            has_room = not found or len(holders) < _FORKED_LEVELS
            if has_room and keyword in node.keywords and (held := node.below(brackets)):
                path = paths.element(self.path, brackets)
                found.append(Field(self.kind, held, path, brackets, self))
        return tuple(found)

    def _holders(self) -> Iterator[Field]:
        """The lists and maps that this element is directly or indirectly an element of."""
        field = self
        while field.is_element and field.parent:
            field = field.parent
            yield field

    @property
    def is_element(self) -> bool:
        return self.name in (paths.ITEMS, paths.VALUES)

    @property
    def recursive(self) -> bool:
        """Whether the field, or what it is a list or map of, is a type that it is itself within."""
        if self.repeats or not self.elements:
            return self.repeats
        return any(each.recursive for each in self.elements)

    def child(self, name: str) -> Field:
        return self._fields([name])[0]

    def _fields(self, names: list[str]) -> list[Field]:
        kind, properties, required = self.kind, self.node.properties, self.node.required
        prefix = paths.child(self.path, "")
        return [
            Field(kind, properties[n], prefix + paths.step(n, properties), n, self, n in required)
            for n in names
        ]

    def all_elements(self) -> list[Field]:
        """The elements, and theirs in turn, as a list of maps has."""
        return [each for element in self.elements for each in (element, *element.all_elements())]

    def children(self) -> list[Field]:
        """The rows right below this one. An element has a row only if it carries a marker."""
        node = self.node
        found = self._fields(sorted(node.properties)) if "properties" in node.keywords else []
        for element in self.elements:
            if element.node.markers:
                found.append(element)
            if not element.node.is_leaf:
                found += element.children()
        return found

    @property
    def has_children(self) -> bool:
        return bool(self.node.properties) or any(
            element.node.markers or element.has_children for element in self.elements
        )

    @property
    def type_label(self) -> str:
        """The type as Go programmers write it, such as `[]Container` or `map[string]string`."""
        node, type_name = self.node, self.node.type
        if self.elements and not node.properties:
            element = self.elements[0]
            return ("[]" if element.name == paths.ITEMS else "map[string]") + element.type_label
        if node.ref and type_name != "int-or-string":
            return self.kind.name if node.ref == "#" else node.definition.rpartition(".")[2]
        if node.keywords.get("additionalProperties") is True and not node.properties:
            return "map[string]any"
        return "[]any" if type_name == "array" else type_name

    @property
    def copy(self) -> Copy | None:
        """Where this very schema is a copy of one of Kubernetes' types, in another's kind."""
        held = self._held()
        return held[1] if held and not held[0] else None

    def _held(self) -> tuple[str, Copy] | Literal[False]:
        if self._held_copy is None:
            self._held_copy = self._find_copy()
        return self._held_copy

    def _find_copy(self) -> tuple[str, Copy] | Literal[False]:
        if (parent := self.parent) is None or self.node.is_leaf:
            return False
        if above := parent._held():
            steps, copy = above
            if steps:
                return steps[:2] == self.name and (steps[2:], copy)
            if self.name not in copy.own:
                return copy.below.get(self.name, False)
        if "properties" not in self.node.keywords or self.path == "metadata":
            return False
        is_custom = self.kind.format == "crd" or not is_builtin(self.kind)
        found = recognise(self.node, self.search_name) if is_custom else None
        return ("", found) if found else False

    @property
    def innermost(self) -> Field:
        """The field itself, or what it is a list or map of."""
        field = self
        while field.elements and not field.node.properties:
            field = field.elements[0]
        return field

    @property
    def kubernetes_type(self) -> str | None:
        """The name of the Kubernetes type that it is, or is a list or map of, such as PodSpec."""
        if self.node.is_leaf:
            return None
        held = self.innermost
        if held.node.composed and held.node.definition.startswith(_KUBERNETES_DEFINITIONS):
            return held.node.definition.rpartition(".")[2]
        return copy.type.name if (copy := held.copy) else None

    @property
    def is_own(self) -> bool:
        """Whether the kind's author declared it, and it did not come with a copied type."""
        if self._is_own is None:
            parent = self.parent
            copy = parent and parent.copy
            self._is_own = self.name in copy.own if copy else parent is None or parent.is_own
        return self._is_own

    @property
    def implied(self) -> dict[str, JsonObject]:
        """Markers that hold here though they are not written here, and where each comes from."""
        type_name, markers = self.node.type, self.node.markers
        implied: dict[str, JsonObject] = {}
        is_unmarked = type_name == "array" and "list-type" not in markers
        if is_unmarked and (found := merge_rules.implied_list_type(self.kind, self.node)):
            implied["list-type"] = found
        if PRESERVE not in markers and (origin := self._preserving_origin(type_name)):
            implied[PRESERVE] = {"value": True, "from": origin}
        return implied

    def _preserving_origin(self, type_name: str) -> str | None:
        if type_name not in ("object", "array", "any"):
            return None
        if self.kind.prunes is False:
            is_metadata = self.path.partition(".")[0] == "metadata"
            return None if is_metadata or type_name == "array" else "preserveUnknownFields"
        # Only a list's items inherit: pruning resumes in declared properties and a map's values.
        field = self
        while field.name == paths.ITEMS and field.parent:
            field = field.parent
            if PRESERVE in field.node.markers:
                return field.path
        return None

    @property
    def immutable(self) -> bool:
        """Whether no update may change it, by a CEL rule or by the API server's own code."""
        if self._immutable is None:
            self._immutable = (
                (self.parent is not None and self.parent.immutable)
                or (RULES in self.node.keywords and _forbids_change(self.node))
                or (self.kind.format != "crd" and self._is_frozen_in_code())
            )
        return self._immutable

    def _is_frozen_in_code(self) -> bool:
        if (parent := self.parent) is None or not (steps := freezing_steps(self.kind)):
            return False
        definition = (
            parent.node.definition if parent.parent else "".join(map(str, self.kind.pointer[-1:]))
        )
        named = steps.get(definition, ())
        self._is_watched = parent._is_watched or self.name in named or "" in named
        look_up = server_rules(self.kind) if self._is_watched else None
        return look_up is not None and look_up(self.path).immutable

    @property
    def context(self) -> MergeContext:
        if self._context is None:
            kind, parent = self.kind, self.parent
            self._context = (
                merge_rules.child_context(parent.context, parent.path, kind, self.name, self.node)
                if parent
                else merge_rules.resource_context(kind, kind.name)
            )
        return self._context

    @property
    def merge(self) -> Verdicts | None:
        """None for a scalar, and in a schema that is not a kind's."""
        has_verdicts = merge_rules.is_merged(self.node) and self.kind.format != "named-schema"
        return self.context.verdicts if has_verdicts else None

    def to_json(self) -> JsonObject:
        row: JsonObject = {
            "group": self.kind.group,
            "version": self.kind.version,
            "kind": self.kind.name,
            "served": self.kind.served,
            "path": self.path,
            "type": self.node.type,
            "type_label": self.type_label,
            "required": self.required,
            "markers": self.node.markers,
            "implied": self.implied,
            "recursive": self.recursive,
            "immutable": self.immutable,
            "kubernetes_type": self.kubernetes_type,
            "own": self.is_own,
        }
        return row | merge.to_json() if (merge := self.merge) else row

    @property
    def search_name(self) -> str:
        """The name that a search knows the field by. An element goes by its list's or map's."""
        return [self, *self._holders()][-1].name if self.is_element else self.name


def _forbids_change(node: Node) -> bool:
    return any(_UNCHANGED.fullmatch(text(each.get("rule"))) for each in node.rules)


def index_kind(kind: Kind) -> tuple[list[Field], list[Finding]]:
    """Every field of a kind, parents first. A cycle is marked where it closes, and not entered."""
    limit = kind.most_fields
    fields = _walk(kind, limit, follow_references=True)
    if len(fields) <= limit and not (fields and fields[-1].level > limits.NESTING):
        return fields, []
    message = f"{kind.name} expands to more than {limit:,} fields or {limits.NESTING} levels."
    finding = INDEX_SHALLOW.at(message, file=kind.file, line=kind.line)
    return _walk(kind, limits.FIELDS_PER_KIND, follow_references=False), [finding]


def _walk(kind: Kind, limit: int, follow_references: bool) -> list[Field]:
    root = Field.root(kind)
    fields = [root] if root.node.markers else []
    pending = [] if root.recursive else root.children()[::-1]
    while pending and len(fields) <= limit:
        field = pending.pop()
        fields.append(field)
        if field.level > limits.NESTING:
            break
        if field.node.is_leaf or field.is_element or field.recursive:
            continue
        if follow_references or not _refers(field):
            pending += field.children()[::-1]
    return fields


def _refers(field: Field) -> bool:
    return field.node.composed or any(map(_refers, field.elements))
