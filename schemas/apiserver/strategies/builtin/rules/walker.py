"""Applies the declared rules to an object, a stage at a time, from the root down."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache

from schemas.apiserver import codes
from schemas.apiserver.admission import Admission
from schemas.apiserver.go_structs import GoType
from schemas.apiserver.strategies.builtin.rules.checks import schema_step
from schemas.apiserver.strategies.builtin.rules.registry import Declaration, declarations
from schemas.apiserver.strategies.builtin.rules.rule import Rule, Stage
from schemas.apiserver.strategies.builtin.rules.value import Value, Write, moved
from schemas.json_types import JsonObject
from schemas.problems import Problem, keyed_path

# The mark that keeps a stage out of a field.
_BARRIERS: dict[Stage, Stage] = {"validate": "unchecked", "warn": "unwarned"}
_MOST_SHAPES = 256


class _Plan:
    """What one stage does at one struct type."""

    def __init__(self, go_type: GoType, declared: list[Declaration]) -> None:
        self.declared = [(frozenset(each.needs), each) for each in declared]
        self.needed = frozenset(name for each in declared for name in each.needs)
        self.below = frozenset(
            name for name, (each, _) in go_type.fields.items() if _holds_structs(each)
        )
        self._chosen: dict[frozenset[str], list[Declaration]] = {}

    def chosen(self, struct: JsonObject) -> list[Declaration]:
        """The declarations that concern a struct with these fields."""
        there = self.needed.intersection(struct)
        if (found := self._chosen.get(there)) is None:
            if len(self._chosen) > _MOST_SHAPES:
                self._chosen.clear()
            found = [each for needs, each in self.declared if not needs or needs & there]
            self._chosen[there] = found
        return found


def _holds_structs(go_type: GoType) -> bool:
    return (go_type.element if go_type.form == "list" else go_type).form == "struct"


class Walker:
    """The rules of one kind in one release."""

    def __init__(self, root: GoType, minor: int) -> None:
        self._root, self._minor = root, minor
        self._kind = root.name.rpartition(".")[2]
        self._plans: dict[tuple[Stage, bool], dict[GoType, _Plan]] = {}

    def declared(self, go_type: GoType) -> list[Declaration]:
        """The rules of a struct type that hold for this kind and release."""
        listed = declarations().get(go_type.name, ())
        return [each for each in listed if each.rule.holds_for(self._kind, self._minor)]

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
        for rule, place in self._places(stage, start):
            may_be_excused = rule.is_lenient and start.is_update
            if may_be_excused and _fires(rule, place) and self._old_breaks(rule, start):
                continue
            if found := rule.action(place):
                problems += _adjusted(found, rule, place) if _is_adjusted(rule) else found
        return problems

    def _places(self, stage: Stage, start: Value) -> Iterator[tuple[Rule, Value]]:
        """Each rule and where it runs. A struct's fields are read after its own rules have run."""
        is_update, barrier = start.is_update, _BARRIERS.get(stage)
        plans = self._plans.setdefault((stage, is_update), {})
        # Only its subresource writes the status, so nothing in it is judged.
        barred = {id(start["status"].json)} if barrier else set()
        pending = [start]
        while pending:
            owner = pending.pop()
            struct = owner.json
            if type(struct) is not dict or id(struct) in barred:
                continue
            if (plan := plans.get(owner.type)) is None:
                plan = plans[owner.type] = self._plan(owner.type, stage, is_update)
            for rule, steps, _, _ in plan.chosen(struct):
                if rule.condition and not rule.condition.holds(owner):
                    continue
                if not steps:
                    places = [owner]
                elif len(steps) == 1:
                    places = [owner[steps[0]]]
                else:
                    places = owner.reach(steps, through_nil=rule.operation == "update")
                for place in places:
                    if rule.stage == barrier:
                        barred.add(id(place.json))
                    elif rule.runs_on_absent or place.json or _is_there(place):
                        yield rule, place
                if rule.stage == barrier and id(struct) in barred:
                    break
            if id(struct) in barred:
                continue
            for name in reversed(struct):
                if name in plan.below and id(struct[name]) not in barred:
                    child = owner[name]
                    pending += reversed(list(child)) if type(child.json) is list else (child,)

    def _plan(self, go_type: GoType, stage: Stage, is_update: bool) -> _Plan:
        stages, other = (stage, _BARRIERS.get(stage)), "create" if is_update else "update"
        declared = self.declared(go_type)
        return _Plan(
            go_type,
            [
                each
                for each in declared
                if each.rule.stage in stages and each.rule.operation != other
            ],
        )

    def _old_breaks(self, rule: Rule, start: Value) -> bool:
        """Whether the old object breaks a rule, or has a field that a rule would drop."""
        write = start.write
        if write.old is not None and rule not in write.excused:
            places = (place for each, place in self._places(rule.stage, write.old) if each is rule)
            write.excused[rule] = any(_fires(rule, place) for place in places)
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


def _is_adjusted(rule: Rule) -> bool:
    return bool(rule.move or rule.condition or rule.stage == "warn")


def _adjusted(problems: Iterable[Problem], rule: Rule, place: Value) -> Iterator[Problem]:
    """The problems of a rule, with what its `when`, `at` and `as_warning` change in them."""
    for each in problems:
        # A function words its own messages in full.
        if rule.condition and not rule.is_function:
            each = replace(each, message=f"{each.message[:-1]} when {rule.condition.phrase}.")
        if each.code.severity == "error" and rule.stage == "warn":
            each = replace(each, code=codes.SERVER_WARNING, server_path=None)
        elif each.code.severity == "error" and rule.move:
            each = replace(each, server_path=keyed_path(moved(place.server_pointer, rule.move)))
        yield each


@lru_cache(512)
def walker_for(root: GoType, minor: int) -> Walker:
    """The walker of a kind's Go type in a release."""
    return Walker(root, minor)
