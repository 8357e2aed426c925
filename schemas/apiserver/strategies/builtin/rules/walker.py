"""Applies the declared rules to an object, a stage at a time, from the root down."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from schemas.apiserver import codes
from schemas.apiserver.admission import Admission
from schemas.apiserver.go_structs import GoType
from schemas.apiserver.strategies.builtin.rules.checks import schema_step
from schemas.apiserver.strategies.builtin.rules.registry import Declaration, declarations
from schemas.apiserver.strategies.builtin.rules.rule import Rule, Stage
from schemas.apiserver.strategies.builtin.rules.value import HELD_AS_GIVEN, Value, Write, moved
from schemas.json_types import JsonObject, JsonValue, mapping
from schemas.problems import Problem, keyed_path
from schemas.structural.lazy import lazy

# The mark that keeps a stage out of a field.
_BARRIERS: dict[Stage, Stage] = {"validate": "unchecked", "warn": "unwarned"}
_MOST_SHAPES = 256
_CONTAINERS = ("struct", "list", "map")

_PlanOf = Callable[[GoType], "_Plan"]


class _Step(NamedTuple):
    """A rule at a struct type, with what the walk would otherwise ask of it each time."""

    rule: Rule
    holds: Callable[[Value], object] | None
    path: tuple[str, ...]
    # Where the path is one field, its type.
    field_type: GoType | None
    is_barrier: bool
    takes: Callable[[JsonValue], object] | None
    # For a field that is a scalar, its constant default.
    constant: JsonValue


# The rules to run, and then the fields to go down into, last first, with their structs' plans.
_Work = tuple[list[_Step], list[tuple[str, GoType, "_Plan"]]]
_NO_WORK: _Work = [], []


class _Plan:
    """What one stage does at one struct type."""

    def __init__(self, go_type: GoType, declared: list[Declaration], plan_of: _PlanOf) -> None:
        self._fields, self._declared, self._plan_of = go_type.fields, declared, plan_of
        self.shapes: dict[tuple[str, ...], _Work] = {}

    @lazy
    def is_idle(self) -> bool:
        """Whether no rule is at or below it. No type of a kind that has rules holds itself."""
        return not (self._declared or any(self._leads_to_work(x) for x, _ in self._fields.values()))

    def _leads_to_work(self, go_type: GoType) -> bool:
        struct = _struct_in(go_type)
        return struct.form == "struct" and not self._plan_of(struct).is_idle

    def work(self, struct: JsonObject) -> _Work:
        """What there is to do at a struct with these fields. Few sets of fields are common."""
        if (found := self.shapes.get(shape := tuple(struct))) is None:
            if len(self.shapes) > _MOST_SHAPES:
                self.shapes.clear()
            types = {name: self._fields[name].type for name in shape if name in self._fields}
            scalars = {(name,) for name, each in types.items() if each.form not in _CONTAINERS}
            chosen = [
                self._step(rule, steps)
                for rule, steps, _, needs in self._declared
                if (not needs or struct.keys() & needs)
                and not (rule.is_for_absent and steps in scalars)
                and _may_hold(rule, struct)
            ]
            below = [
                (name, each, self._plan_of(_struct_in(each)))
                for name, each in types.items()
                if self._leads_to_work(each)
            ]
            found = self.shapes[shape] = (chosen, below[::-1]) if chosen or below else _NO_WORK
        return found

    def _step(self, rule: Rule, path: tuple[str, ...]) -> _Step:
        field = self._fields.get(path[0]) if len(path) == 1 else None
        holds = rule.condition.holds if rule.condition else None
        is_barrier = rule.stage in _BARRIERS.values()
        constant = rule.value if field and field.type.form in HELD_AS_GIVEN else None
        return _Step(rule, holds, path, field and field.type, is_barrier, rule.takes, constant)


def _may_hold(rule: Rule, struct: JsonObject) -> bool:
    """In a stage that changes the struct, an earlier rule may add what a condition needs."""
    if not rule.condition or rule.stage in ("default", "prepare"):
        return True
    return all(name in struct for name in rule.condition.needs)


def _struct_in(go_type: GoType) -> GoType:
    return go_type.element if go_type.form == "list" else go_type


class Walker:
    """The rules of one kind in one release."""

    def __init__(self, root: GoType, minor: int) -> None:
        self._root, self._minor = root, minor
        self._kind = root.name.rpartition(".")[2]
        self._declared: dict[GoType, list[Declaration]] = {}
        self._plans: dict[tuple[Stage, bool], dict[GoType, _Plan]] = {}

    def declared(self, go_type: GoType) -> list[Declaration]:
        """The rules of a struct type that hold for this kind and release."""
        if go_type not in self._declared:
            listed = declarations().get(go_type.name, ())
            kind, minor = self._kind, self._minor
            self._declared[go_type] = [each for each in listed if each.rule.holds_for(kind, minor)]
        return self._declared[go_type]

    def cursor(self, admission: Admission, value: JsonObject) -> Value:
        """The root of an object that Go holds."""
        write = Write(admission, self._kind, self._renamed)
        if admission.old is not None:
            apart = Write(Admission(admission.old, admission.release), self._kind, self._renamed)
            write.old = Value(admission.old, self._root, None, "", apart)
        return Value(value, self._root, None, "", write)

    def run(self, stage: Stage, start: Value) -> list[Problem]:
        """Runs a stage on a struct and on all below it."""
        problems: list[Problem] = []
        is_update = start.is_update
        for rule, place in self._walk(stage, start):
            may_be_excused = is_update and rule.is_lenient
            if may_be_excused and _fires(rule, place) and self._old_breaks(rule, start):
                continue
            for problem in rule.action(place) or ():
                problems.append(_adjusted(problem, rule, place))
        return problems

    def _walk(self, stage: Stage, start: Value) -> Iterator[tuple[Rule, Value]]:
        """Each rule with a place where it runs. A struct's fields are read after its rules ran."""
        write, has_barriers = start.write, stage in _BARRIERS
        # Only its subresource writes the status, so nothing in it is judged.
        barred = {id(mapping(start.json).get("status"))} if has_barriers else set()
        pending = [(start, self._plan(start.type, stage, start.is_update))]
        while pending:
            owner, plan = pending.pop()
            struct = owner.json
            if type(struct) is not dict or id(struct) in barred:
                continue
            chosen, below = plan.shapes.get(tuple(struct)) or plan.work(struct)
            for rule, holds, path, field_type, is_barrier, takes, constant in chosen:
                if holds and not holds(owner):
                    continue
                if is_barrier:
                    barred.update([id(place.json) for place in _places(owner, path, rule)])
                    if id(struct) in barred:
                        below = []
                        break
                elif field_type:
                    # Most rules are on one field, and need no cursor for its usual values.
                    json = struct.get(name := path[0])
                    if constant and json is None:
                        owner.fill(name, constant)
                    elif not (takes and takes(json)):
                        place = Value(json, field_type, owner, name, write)
                        if json or rule.runs_on_absent or _is_there(place):
                            yield rule, place
                else:
                    for place in _places(owner, path, rule) if path else (owner,):
                        if takes and takes(place.json):
                            continue
                        if place.json or rule.runs_on_absent or _is_there(place):
                            yield rule, place
            if chosen and not has_barriers:
                below = (plan.shapes.get(tuple(struct)) or plan.work(struct))[1]
            for name, go_type, inner in below:
                json = struct[name]
                if type(json) is dict and inner.shapes.get(tuple(json)) is _NO_WORK:
                    continue
                field = Value(json, go_type, owner, name, write)
                if type(json) is not list:
                    pending.append((field, inner))
                elif id(json) not in barred:
                    for at in range(len(json) - 1, -1, -1):
                        pending.append((Value(json[at], go_type.element, field, at, write), inner))

    def _plan(self, go_type: GoType, stage: Stage, is_update: bool) -> _Plan:
        plans = self._plans.setdefault((stage, is_update), {})
        if go_type in plans:
            return plans[go_type]
        stages, other = (stage, _BARRIERS.get(stage)), "create" if is_update else "update"
        declared = [
            each
            for each in self.declared(go_type)
            if each.rule.stage in stages and each.rule.operation != other
        ]
        plans[go_type] = _Plan(go_type, declared, lambda each: self._plan(each, stage, is_update))
        return plans[go_type]

    def _old_breaks(self, rule: Rule, start: Value) -> bool:
        """Whether the old object breaks a rule, or has a field that a rule would drop."""
        write = start.write
        if write.old is not None and rule not in write.excused:
            write.excused[rule] = False
            for each, place in self._walk(rule.stage, write.old):
                if each is rule and _fires(rule, place):
                    write.excused[rule] = True
        return write.excused.get(rule, False)

    def _renamed(self, value: Value) -> str:
        steps: tuple[str, ...] = ()
        below = value
        while (owner := below.parent) is not None:
            steps, below = (schema_step(below.key), *steps), owner
            for rule, at, _, _ in self.declared(owner.type):
                applies = rule.move_of and at == steps
                if applies and rule.move_of and (not rule.condition or rule.condition.holds(owner)):
                    return rule.move_of(value)
        return ""


def _fires(rule: Rule, place: Value) -> bool:
    """A rule that prepares cannot be tried, as it would change the object."""
    return place.is_set if rule.stage == "prepare" else any(rule.action(place) or ())


def _is_there(place: Value) -> bool:
    return place.json is not None and place.type.form not in ("list", "map")


def _places(owner: Value, steps: tuple[str, ...], rule: Rule) -> list[Value]:
    if not rule.runs_on_absent and len(steps) > 1:
        return owner.present(steps)
    return owner.reach(steps, through_nil=rule.operation == "update")


def _adjusted(problem: Problem, rule: Rule, place: Value) -> Problem:
    """A rule's problem, with what its `when`, `at` and `as_warning` change in it."""
    # A function words its own messages in full.
    if rule.condition and not rule.is_function:
        problem = replace(problem, message=f"{problem.message[:-1]} when {rule.condition.phrase}.")
    if problem.code.severity != "error":
        return problem
    if rule.stage == "warn":
        return replace(problem, code=codes.SERVER_WARNING, server_path=None)
    if rule.move:
        return replace(problem, server_path=keyed_path(moved(place.server_pointer, rule.move)))
    return problem


@lru_cache(512)
def walker_for(root: GoType, minor: int) -> Walker:
    """The walker of a kind's Go type in a release."""
    return Walker(root, minor)
