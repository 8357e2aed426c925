"""Runs a schema's rules over an object, walking it as the server does."""

from __future__ import annotations

from functools import cached_property
from typing import Any, NamedTuple

from schemas.cel import codes, structure
from schemas.cel.evaluate import Complaint, Judge, Rule
from schemas.cel.names import escape
from schemas.cel.pairing import Pair, old_items
from schemas.cel.results import ABSENT, Outcome, Violation
from schemas.cel.runtime.objects import typed
from schemas.cel.runtime.text import SPACES
from schemas.cel.static.shapes import shape_of
from schemas.cel.structure import Schema, part, rules_of, text
from schemas.cel.types import Shape
from schemas.documents import Pointer
from schemas.extensions import EMBEDDED


class Rules:
    """The rules of one version's schema. Each is compiled when a value first reaches it."""

    def __init__(self, schema: Schema) -> None:
        self._schema = schema
        self._starts: dict[Pointer, _Stop | None] = {}

    def validate(
        self, value: Any, old: Any = ABSENT, *, at: Pointer = (), ratchet: bool = True
    ) -> list[Violation]:
        """`at` points into the schema, as ("properties", "spec"), when `value` is a default."""
        if at not in self._starts:
            schema: Any = self._schema
            for key in at:
                schema = schema[key]
            self._starts[at] = _stop(schema, is_root=not at)
        start, walk = self._starts[at], _Walk()
        if start is not None:
            old = None if old is ABSENT else old
            pair = Pair(value, old, start.schema) if ratchet and old is not None else None
            walk.visit(start, value, old, _Position((), "", pair, None))
        return walk.violations


class _Stop:
    """A schema that has rules, or that leads to some."""

    def __init__(self, schema: Schema, is_root: bool) -> None:
        self.schema = schema
        self.is_root = is_root
        self.parent: _Stop | None = None
        # None for the items of a list or the values of a map.
        self.name: str | None = None
        self.fields: dict[str, _Stop] = {}
        self.element: _Stop | None = None

    @cached_property
    def seen_as(self) -> Schema:
        return structure.as_resource(self.schema) if self.is_root else self.schema

    @cached_property
    def shape(self) -> Shape | None:
        return shape_of(self.schema, self.is_root)

    @cached_property
    def is_reached(self) -> bool:
        """The server passes over a field that its parent's type lacks, and all below it."""
        if self.parent is None or self.name is None:
            return True
        if self.parent.schema.get("type") != "object" and escape(self.name):
            return False
        if self.parent.name == "metadata" and self.name not in ("name", "generateName"):
            owner = self.parent.parent
            if owner and owner.is_root and owner.seen_as is not owner.schema:
                return False
        return (self.schema.get("type") == "object" and bool(self.fields)) or self.shape is not None

    @cached_property
    def rules(self) -> list[Rule]:
        entries = [each for each in rules_of(self.schema) if text(each, "rule").strip(SPACES)]
        shape = self.shape if entries else None
        return [Rule(each, self.schema, shape) for each in entries] if shape else []


def _stop(schema: Schema, is_root: bool = False) -> _Stop | None:
    fields = {
        name: inner for name, each in structure.properties(schema).items() if (inner := _stop(each))
    }
    held = part(schema, "items") or part(schema, "additionalProperties")
    element = _stop(held) if held else None
    if not (fields or element or rules_of(schema)):
        return None
    stop = _Stop(schema, is_root or bool(schema.get(EMBEDDED)))
    stop.fields, stop.element = fields, element
    for name, inner in fields.items():
        inner.parent, inner.name = stop, name
    return stop


class _Position(NamedTuple):
    pointer: Pointer
    path: str
    # For ratcheting: the value with its old self, and the nearest one around it that has one.
    pair: Pair | None
    around: Pair | None

    def inside(self, key: str | int, path: str, pair: Pair | None) -> _Position:
        return _Position((*self.pointer, key), path, pair, self.pair or self.around)

    def field(self, name: str, is_key: bool) -> _Position:
        path = f"{self.path}[{name}]" if is_key else _joined(self.path, name)
        if not self.pointer and name in ("apiVersion", "kind"):
            return _Position((name,), path, None, None)
        return self.inside(name, path, self.pair and self.pair.field(name))


def _joined(path: str, rest: str) -> str:
    return f"{path}.{rest}" if path and rest else path or rest


class _Walk:
    def __init__(self) -> None:
        self.violations: list[Violation] = []
        self._judge = Judge()

    def visit(self, stop: _Stop, value: Any, old: Any, at: _Position) -> None:
        if value is None or self._judge.budget < 0 or not stop.is_reached:
            return
        if stop.rules:
            seen = [None if each is None else typed(each, stop.seen_as) for each in (value, old)]
            for complaint in self._judge.complaints(stop.rules, *seen):
                self.violations.append(_violation(complaint, at))
        if isinstance(value, list) and stop.element:
            old_self = old_items(stop.schema, old)
            for index, item in enumerate(value):
                before = old_self(item)
                inner = at.inside(
                    index, f"{at.path}[{index}]", at.pair and at.pair.item(item, before)
                )
                self.visit(stop.element, item, before, inner)
        elif isinstance(value, dict):
            olds = old if isinstance(old, dict) else {}
            for name, each in value.items():
                if below := stop.fields.get(name, stop.element):
                    self.visit(below, each, olds.get(name), at.field(name, below is stop.element))


def _violation(complaint: Complaint, at: _Position) -> Violation:
    code, pair = complaint.code, at.pair or at.around
    outcome: Outcome = "not-checked" if code is codes.RULE_NOT_CHECKED else "error"
    if complaint.can_ratchet and pair and pair.is_unchanged():
        code, outcome = codes.RULE_RATCHETED, "ratcheted"
    pointer, path = (*at.pointer, *complaint.field.keys), _joined(at.path, complaint.field.text)
    return Violation(
        code, complaint.message, pointer, path, outcome, complaint.reason, complaint.rule
    )
