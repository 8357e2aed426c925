"""Runs a schema's rules over an object, walking it as the server does.

Upstream: k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel (Validator)
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

from schemas.apiserver.release import MODELLED_RELEASE, ByRelease, Feature, Release
from schemas.cel import codes
from schemas.cel.evaluate import Evaluator, Rule
from schemas.cel.locations import rule_holders
from schemas.cel.names import escape
from schemas.cel.runtime.objects import typed
from schemas.cel.runtime.text import SPACES
from schemas.cel.static.decl_types import as_resource, decl_type
from schemas.cel.types import DeclType
from schemas.documents import Pointer
from schemas.json_types import JsonValue, mapping, text, value_at
from schemas.problems import Problem
from schemas.structural.lazy import lazy
from schemas.structural.node import Node
from schemas.structural.pairing import Pair, old_item_finder


class Rules:
    """The rules of one version's schema. Each is compiled when a value first reaches it."""

    def __init__(self, schema: object) -> None:
        self._schema = mapping(schema)
        self._validators: dict[Pointer, _Validator | None] = {}

    def validate(
        self,
        value: JsonValue,
        old: JsonValue = None,
        *,
        at: Pointer = (),
        ratchet: bool = True,
        release: Release = MODELLED_RELEASE,
    ) -> list[Problem]:
        """A problem for each rule that fails or cannot be run. `old` is None for a create.

        `at` points into the schema, as ("properties", "spec"), when `value` is a default. A message
        is the text that the server gives after the path and the value.
        """
        if (root := self._validator_at(at)) is None:
            return []
        pair = Pair(value, old, root.node) if ratchet and old is not None else None
        found: list[Problem] = []
        root.validate(value, old, _Position(None, "", False, pair), Evaluator(release), found)
        return found

    def lacks_type(self, at: Pointer) -> bool:
        """Whether the schema at a pointer has rules, but no type for `self`."""
        root = self._validator_at(at)
        return root is not None and bool(root.node.rules) and root.decl_type is None

    def _validator_at(self, at: Pointer) -> _Validator | None:
        if at not in self._validators:
            node = Node(value_at(self._schema, at))
            self._validators[at] = _validator(node, rule_holders(node.written), is_root=not at)
        return self._validators[at]


class _Position:
    """Where a value is. Its paths are worked out only if it has a problem."""

    __slots__ = ("is_field", "pair", "parent", "step")

    def __init__(
        self, parent: _Position | None, step: str | int, is_field: bool, pair: Pair | None
    ) -> None:
        self.parent, self.step, self.is_field = parent, step, is_field
        # For ratcheting: the value with its old self.
        self.pair = pair

    def child(self, step: str | int, is_field: bool = False) -> _Position:
        return _Position(self, step, is_field, self.pair and self.pair.child(step))

    @property
    def nearest_pair(self) -> Pair | None:
        """Its own, or that of the nearest value around it that has one."""
        if self.parent is None:
            return self.pair
        if self.parent.parent is None and self.step in ("apiVersion", "kind"):
            return None
        return self.pair or self.parent.nearest_pair

    @property
    def pointer(self) -> Pointer:
        return (*self.parent.pointer, self.step) if self.parent else ()

    @property
    def server_path(self) -> str:
        if self.parent is None:
            return ""
        above = self.parent.server_path
        return _joined(above, str(self.step)) if self.is_field else f"{above}[{self.step}]"


def _joined(path: str, rest: str) -> str:
    return f"{path}.{rest}" if path and rest else path or rest


@dataclass(eq=False)
class _Validator:
    """A node that has rules, or that leads to some."""

    node: Node
    is_resource: bool
    fields: dict[str, _Validator]
    element: _Validator | None
    parent: _Validator | None = None
    # None for the items of a list or the values of a map.
    name: str | None = None

    @lazy
    def seen_as(self) -> Node:
        return as_resource(self.node) if self.is_resource else self.node

    @lazy
    def decl_type(self) -> DeclType | None:
        return decl_type(self.node, self.is_resource)

    @lazy
    def is_reached(self) -> bool:
        """The server passes over a field that its parent's type lacks, and all below it."""
        if self.parent is None or self.name is None:
            return True
        if self.parent.node.declared_type != "object" and escape(self.name):
            return False
        if self.parent.name == "metadata" and self.name not in ("name", "generateName"):
            owner = self.parent.parent
            if owner and owner.seen_as is not owner.node:
                return False
        is_object = self.node.declared_type == "object"
        return (is_object and bool(self.fields)) or self.decl_type is not None

    @lazy
    def rules(self) -> ByRelease[list[Rule]]:
        entries = [each for each in self.node.rules if text(each.get("rule")).strip(SPACES)]
        own = self.decl_type if entries else None
        return ByRelease(lambda at: [Rule(x, self.node, own, at) for x in entries] if own else [])

    def validate(
        self,
        value: JsonValue,
        old: JsonValue,
        at: _Position,
        evaluator: Evaluator,
        found: list[Problem],
    ) -> None:
        if value is None or evaluator.budget < 0 or not self.is_reached:
            return
        release, element = evaluator.release, self.element
        if self.node.rules and (rules := self.rules.at(release)):
            seen_old = None if old is None else typed(old, self.seen_as, release)
            if problems := evaluator.problems(rules, typed(value, self.seen_as, release), seen_old):
                found += self._placed(problems, at, release)
        if element and isinstance(value, list):
            old_item = None if old is None else old_item_finder(self.node, old)
            for index, item in enumerate(value):
                was = old_item(item) if old_item else None
                element.validate(item, was, at.child(index), evaluator, found)
        elif (self.fields or element) and isinstance(value, dict):
            olds = mapping(old)
            for name, each in value.items():
                if below := self.fields.get(name, element):
                    inner = at.child(name, below is not element)
                    below.validate(each, olds.get(name), inner, evaluator, found)

    def _placed(
        self, problems: list[tuple[Problem, bool]], at: _Position, release: Release
    ) -> Iterator[Problem]:
        pair, holder = at.nearest_pair, at.server_path
        for problem, can_ratchet in problems:
            code = codes.RULE_RATCHETED if can_ratchet and pair and pair.unchanged else problem.code
            path = _joined(holder, problem.server_path or "")
            if path != holder and not release.has(Feature.OWN_FIELD_PATHS):
                holder = path
            server_path = path if code.severity == "error" else None
            pointer = at.pointer + problem.pointer
            yield replace(problem, code=code, pointer=pointer, server_path=server_path)


def _validator(node: Node, holders: set[int], is_root: bool = False) -> _Validator | None:
    if id(node.written) not in holders:
        return None
    below = node.properties.items()
    fields = {name: inner for name, each in below if (inner := _validator(each, holders))}
    held = node.items or node.values
    element = _validator(held, holders) if held else None
    if not (fields or element or node.rules):
        return None
    validator = _Validator(node, is_root or node.embedded, fields, element)
    for name, inner in fields.items():
        inner.parent, inner.name = validator, name
    return validator
