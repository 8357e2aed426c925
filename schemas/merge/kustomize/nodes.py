"""The tree that is merged in place.

Upstream: sigs.k8s.io/kustomize/kyaml/yaml (RNode)
"""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import dataclass, field

from schemas.documents import Pointer
from schemas.findings import Code
from schemas.json_types import JsonValue
from schemas.loaders.kustomizations.entries import Written
from schemas.merge.outcome import Refused
from schemas.problems import Problem, Side, object_path

FLOW, FOLDED = "{", ">"


@dataclass(eq=False, slots=True)
class YamlNode:
    """A value of the base or the patch, which remembers where and how it was written."""

    side: Side
    pointer: Pointer
    # What kustomize compares: 80 equals "80", and a map or a list counts as "".
    text: str = field(default="", kw_only=True)
    # YAML's indicator: a quote, `|`, `>` or `{`, and empty for none. None where it is not known.
    style: str | None = field(default=None, kw_only=True)
    # In a whole build, where objects and patches come from many files.
    written: Written | None = field(default=None, kw_only=True)

    @property
    def path(self) -> str:
        return object_path(self.pointer) or "the object"

    def problem(self, code: Code, message: str) -> Problem:
        return Problem(code, message, self.pointer, side=self.side)

    def refusal(self, code: Code, message: str) -> Refused:
        return Refused(self.problem(code, message))

    @property
    def type_name(self) -> str:
        return f"a {type(self).__name__.lower()}"


@dataclass(eq=False, slots=True)
class Scalar(YamlNode):
    value: JsonValue


@dataclass(eq=False, slots=True)
class Map(YamlNode):
    fields: dict[str, YamlNode]
    # Keys that read as a number, a boolean or the like.
    bare_keys: set[str] = field(default_factory=set)
    # The last value of each key that is written twice. Merging sees only the first.
    repeats: dict[str, YamlNode] = field(default_factory=dict)

    def remove(self, name: str) -> None:
        self.fields.pop(name, None)
        if name in self.repeats:
            self.fields[name] = self.repeats.pop(name)


@dataclass(eq=False, slots=True)
class List(YamlNode):
    items: list[YamlNode]


def tree_of(value: JsonValue, side: Side, pointer: Pointer = ()) -> YamlNode:
    if isinstance(value, dict):
        fields = {key: tree_of(each, side, (*pointer, key)) for key, each in value.items()}
        return Map(side, pointer, fields)
    if isinstance(value, list):
        items = [tree_of(each, side, (*pointer, index)) for index, each in enumerate(value)]
        return List(side, pointer, items)
    return Scalar(side, pointer, value, text=value if isinstance(value, str) else json.dumps(value))


def value_of(node: YamlNode) -> JsonValue:
    if isinstance(node, Map):
        return {key: value_of(each) for key, each in node.fields.items()}
    if isinstance(node, List):
        return [value_of(each) for each in node.items]
    assert isinstance(node, Scalar)
    return node.value


def is_null(node: YamlNode | None) -> bool:
    return isinstance(node, Scalar) and node.value is None


def is_blank(node: YamlNode | None) -> bool:
    return node is None or is_null(node) or (isinstance(node, Map) and not node.fields)


def child(node: YamlNode | None, *names: str) -> YamlNode | None:
    for name in names:
        node = node.fields.get(name) if isinstance(node, Map) else None
    return node


def text_at(node: YamlNode | None, *names: str) -> str:
    """Empty for what is absent or null."""
    found = child(node, *names)
    return "" if found is None or is_null(found) else found.text


def maps_in(root: YamlNode) -> Iterator[Map]:
    pending = [root]
    while pending:
        node = pending.pop()
        if isinstance(node, Map):
            yield node
            pending += reversed(node.fields.values())
        elif isinstance(node, List):
            pending += reversed(node.items)
