"""Builds a value for a schema from the leaves up, repairing each part before the next."""

import copy
from itertools import islice
from typing import Any

from schemas.apiserver.defaulting import apply_defaults
from schemas.apiserver.list_types import duplicate_problems
from schemas.apiserver.resource import Resource
from schemas.apiserver.validation import validate
from schemas.documents import Pointer
from schemas.exports.repair import RepairHints, repaired
from schemas.exports.scalars import candidates, guesses
from schemas.extensions import RULES
from schemas.json_types import JsonObject, JsonValue, mapping, sequence, value_at
from schemas.problems import LimitReached
from schemas.structural.node import Node
from schemas.structural.values import received

FIELDS_PER_SAMPLE = 20_000
VALUES_PER_SAMPLE = 200_000
ITEMS_PER_LIST = 100
DEPTH = 40
TRIES_PER_SAMPLE = 10_000
_OBJECT_NAME: JsonObject = {"pattern": "^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$", "maxLength": 253}


class SampleBuilder:
    """Builds valid values for a resource's schema: with required fields only, or `everything`."""

    def __init__(self, resource: Resource, everything: bool) -> None:
        self.resource, self.everything = resource, everything
        kind = resource.kind
        self.root = resource.root
        if kind.format != "named-schema":
            self.root = _as_resource(resource.root, kind.api_version, kind.name, is_fixed=True)
            if resource.has_status and "status" not in self.root.required:
                self.root.properties.pop("status", None)
        self._has_spec = kind.format != "named-schema" and "spec" in self.root.properties
        # Each node's place in the schema, which CEL needs, and the name that it goes by.
        self._places: dict[Node, tuple[Pointer, str]] = {self.root: ((), "")}
        self._built: dict[tuple[Node, bool], tuple[JsonValue, bool]] = {}
        self._open: list[int] = []
        self._fields = self._tries = 0

    def sample(self) -> Any:
        """Builds a whole value: an object for a kind, but of any type for a named schema."""
        return self._build(self.root, self.everything)[0]

    def supply(self, parent: Node, step: str | int) -> JsonValue:
        """Builds a value for an object's field or, given a number, for that item of a list."""
        return self._child(parent, step, self.everything)[0]

    def _child(self, parent: Node, step: str | int, everything: bool) -> tuple[JsonValue, bool]:
        at, name = self._places.get(parent, ((), ""))
        if isinstance(step, int):
            node, place = parent.items, ((*at, "items"), name)
        elif step in parent.properties:
            node, place = parent.properties[step], ((*at, "properties", step), step)
        else:
            node, place = parent.values, ((*at, "additionalProperties"), name)
        if node is None:
            return "example", True
        self._places[node] = place
        value, is_valid = self._build(node, everything)
        is_unique = parent.list_type or parent.keywords.get("uniqueItems")
        if isinstance(step, int) and step > 0 and is_unique:
            value = _another(value, node, parent.list_keys, step)
        return value, is_valid

    def _build(self, node: Node, everything: bool) -> tuple[JsonValue, bool]:
        """The value, and whether it is valid."""
        # A schema that holds itself is written out once.
        shape = id(node.keywords.get("properties") or node)
        everything = everything and shape not in self._open and self._fields < FIELDS_PER_SAMPLE
        is_too_deep = self._open.count(shape) > 1 or len(self._open) > DEPTH
        if is_too_deep or self._fields > 2 * FIELDS_PER_SAMPLE:
            return {}, False
        if (node, everything) not in self._built:
            self._open.append(shape)
            built = self._build_repaired(node, everything)
            if everything and not built[1]:
                built = self._build_repaired(node, False)
            self._open.pop()
            self._built[node, everything] = built
            self._fields += 1
        return self._built[node, everything]

    def _build_repaired(self, node: Node, everything: bool) -> tuple[JsonValue, bool]:
        at, name = self._places[node]
        if node.embedded and node is not self.root:
            node = _as_resource(node, "v1", "ConfigMap", is_fixed=False)
            self._places[node] = at, name
        value: JsonValue
        if "array" in node.types and not node.enum:
            value, is_valid = self._list(node, everything)
        elif _is_object(node):
            value, is_valid = self._object(node, everything)
        else:
            value = next(candidates(node, name), None)
            is_valid = value is not None
            value = value if is_valid else next(guesses(node, name), "")
        if not (is_valid and (node.has_junctors or node.keywords.get(RULES))):
            return value, is_valid
        if self._tries > TRIES_PER_SAMPLE:
            return value, not self._evaluate(value, node, at)[0]
        return repaired(value, node, lambda each: self._evaluate(each, node, at), self.supply)

    def _list(self, node: Node, everything: bool) -> tuple[list[JsonValue], bool]:
        least, most = node.sizes.get(list, (None, None))
        size = int(min(least or 1, ITEMS_PER_LIST if most is None else most, ITEMS_PER_LIST))
        items = [self._child(node, index, everything) for index in range(size)]
        if all(is_valid for _, is_valid in items):
            return [item for item, _ in items], True
        return ([item for item, _ in items], False) if least else ([], True)

    def _object(self, node: Node, everything: bool) -> tuple[JsonObject, bool]:
        least, most = node.sizes.get(dict, (None, None))
        required = dict.fromkeys([*node.required, *node.loosely_required])
        if node is self.root and self._has_spec:
            required["spec"] = None
        built = {name: self._child(node, name, everything) for name in required}
        wanted = min(int(least or 0), ITEMS_PER_LIST)
        spare = list(node.properties)
        if node.values or (wanted and (node.is_map or node.preserves)):
            spare += ["key", *(f"key{number}" for number in range(2, wanted + 1))]
        for name in spare:
            is_full = most is not None and len(built) >= most
            if name not in built and (everything or len(built) < wanted) and not is_full:
                child = self._child(node, name, everything)
                built |= {name: child} if child[1] else {}
        value = {name: child for name, (child, _) in built.items()}
        return value, all(is_valid for _, is_valid in built.values())

    def _evaluate(self, value: JsonValue, node: Node, at: Pointer) -> tuple[int, RepairHints]:
        self._tries += 1
        check_size(value)
        value, clues = received(value), RepairHints()
        apply_defaults(value, node)
        problems = [*validate(value, node), *duplicate_problems(value, node)]
        if errors := sum(problem.code.severity == "error" for problem in problems):
            clues.read_junctors(node)
            # Any number of broken rules is nearer to valid than a broken schema.
            return 100 + errors, clues
        # The schema need not declare the metadata that a sample has.
        rules = self.resource.rules if value_at(self.resource.schema, at) else None
        problems = list(rules.validate(value, at=at)) if rules else []
        broken = [each for each in problems if each.code.severity == "error"]
        for violation in broken:
            clues.read_rule(violation.rule)
        return len(broken), clues


def check_size(value: JsonValue) -> None:
    """Raises `LimitReached` for a huge value, which a small schema can give by sharing parts."""
    pending: list[JsonValue] = [value]
    for each in pending:
        pending += each.values() if isinstance(each, dict) else sequence(each)
        if len(pending) > VALUES_PER_SAMPLE:
            raise LimitReached(f"It would hold over {VALUES_PER_SAMPLE:,} values.")


def _is_object(node: Node) -> bool:
    is_open = not node.types and not (node.pattern or node.format)
    return not node.enum and ("object" in node.types or is_open)


def _another(item: JsonValue, node: Node, keys: list[str], number: int) -> JsonValue:
    """An item that differs from those before it, for a list that takes no item twice."""
    if isinstance(item, list):
        return item
    if not isinstance(item, dict):
        return next(islice(candidates(node, ""), number, None), item)
    for name in keys or item:
        if below := node.field(name):
            return {**item, name: _another(item.get(name), below, [], number)}
    return item


def _as_resource(node: Node, api_version: str, kind: str, is_fixed: bool) -> Node:
    """A copy of the node that spells out the fields which every resource has."""
    declared = {name: field.keywords for name, field in node.properties.items()}
    head = {}
    for name, value in (("apiVersion", api_version), ("kind", kind)):
        raw: JsonObject = {"type": "string", "enum": [value]}
        head[name] = Node(
            raw if is_fixed else declared.get(name, {}) | {"example": value, "type": "string"}
        )
    meta = declared.get("metadata", {})
    name_schema = mapping(mapping(meta.get("properties")).get("name"))
    fields = {"name": name_schema | {"type": "string", "allOf": [_OBJECT_NAME]}}
    rules = {RULES: meta[RULES]} if RULES in meta else {}
    head["metadata"] = Node({"type": "object", "required": ["name"], "properties": fields} | rules)
    whole = copy.copy(node)
    whole.types = ("object",)
    whole.properties = head | {n: field for n, field in node.properties.items() if n not in head}
    whole.required = [*head, *node.required]
    return whole
