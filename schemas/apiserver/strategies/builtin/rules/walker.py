"""Applies the declared rules to an object, a stage at a time, from the root down."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import lru_cache

from schemas.apiserver import codes
from schemas.apiserver.admission import Admission
from schemas.apiserver.go_structs import GoType
from schemas.apiserver.strategies.builtin.rules.checks import schema_step
from schemas.apiserver.strategies.builtin.rules.registry import Declaration, declarations
from schemas.apiserver.strategies.builtin.rules.rule import Rule, Stage
from schemas.apiserver.strategies.builtin.rules.value import Value, Write, moved
from schemas.json_types import JsonObject, mapping
from schemas.paths import VALUES
from schemas.problems import Problem, keyed_path
from schemas.structural.lazy import lazy

# The mark that keeps a stage out of a field.
_BARRIERS: dict[Stage, Stage] = {"validate": "unchecked", "warn": "unwarned"}
_MOST_SHAPES = 256
_CONTAINERS = ("struct", "list", "map")

_PlanOf = Callable[[GoType], "_Plan"]
# The rules to run, each with its steps, and then the fields to go down into, last first.
_Work = tuple[list[tuple[Rule, tuple[str, ...]]], list[tuple[str, GoType]]]


class _Plan:
    """What one stage does at one struct type."""

    def __init__(self, go_type: GoType, declared: list[Declaration], plan_of: _PlanOf) -> None:
        self._fields, self._declared, self._plan_of = go_type.fields, declared, plan_of
        self._shapes: dict[tuple[str, ...], _Work] = {}

    @lazy
    def is_idle(self) -> bool:
        """Whether no rule is at or below it. No type of a kind that has rules holds itself."""
        return not (self._declared or any(self._leads_to_work(x) for x, _ in self._fields.values()))

    def _leads_to_work(self, go_type: GoType) -> bool:
        struct = go_type.element if go_type.form == "list" else go_type
        return struct.form == "struct" and not self._plan_of(struct).is_idle

    def work(self, struct: JsonObject) -> _Work:
        """What there is to do at a struct with these fields. Few sets of fields are common."""
        if (found := self._shapes.get(shape := tuple(struct))) is None:
            if len(self._shapes) > _MOST_SHAPES:
                self._shapes.clear()
            types = {name: self._fields[name].type for name in shape if name in self._fields}
            scalars = {(name,) for name, each in types.items() if each.form not in _CONTAINERS}
            chosen = [
                (rule, steps)
                for rule, steps, _, needs in self._declared
                if (not needs or struct.keys() & needs)
                and not (rule.is_for_absent and steps in scalars)
            ]
            below = [(name, each) for name, each in types.items() if self._leads_to_work(each)]
            found = self._shapes[shape] = chosen, below[::-1]
        return found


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

        def act(rule: Rule, place: Value) -> None:
            may_be_excused = is_update and rule.is_lenient
            if may_be_excused and _fires(rule, place) and self._old_breaks(rule, start):
                return
            for problem in rule.action(place) or ():
                problems.append(_adjusted(problem, rule, place))

        self._walk(stage, start, act)
        return problems

    def _walk(self, stage: Stage, start: Value, act: Callable[[Rule, Value], None]) -> None:
        """Acts on each rule where it runs. A struct's fields are read after its own rules ran."""
        is_update, barrier, write = start.is_update, _BARRIERS.get(stage), start.write
        plans = self._plans.setdefault((stage, is_update), {})
        # Only its subresource writes the status, so nothing in it is judged.
        barred = {id(mapping(start.json).get("status"))} if barrier else set()

        pending = [start]
        while pending:
            owner = pending.pop()
            struct = owner.json
            if type(struct) is not dict or id(struct) in barred:
                continue
            plan = plans.get(owner.type) or self._plan(owner.type, stage, is_update)
            chosen, below = plan.work(struct)
            for rule, steps in chosen:
                if rule.condition and not rule.condition.holds(owner):
                    continue
                for place in _places(owner, steps, rule) if steps else (owner,):
                    if rule.stage == barrier:
                        barred.add(id(place.json))
                    elif rule.runs_on_absent or place.json or _is_there(place):
                        act(rule, place)
                if rule.stage == barrier and id(struct) in barred:
                    below = []
                    break
            if chosen and not barrier:
                below = plan.work(struct)[1]
            for name, go_type in below:
                json = struct[name]
                if type(json) is not list:
                    pending.append(Value(json, go_type, owner, name, write))
                elif id(json) not in barred:
                    items, element = Value(json, go_type, owner, name, write), go_type.element
                    for index in range(len(json) - 1, -1, -1):
                        pending.append(Value(json[index], element, items, index, write))

    def _plan(self, go_type: GoType, stage: Stage, is_update: bool) -> _Plan:
        plans = self._plans[stage, is_update]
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

            def note(each: Rule, place: Value) -> None:
                if each is rule and _fires(rule, place):
                    write.excused[rule] = True

            self._walk(rule.stage, write.old, note)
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


def _places(owner: Value, steps: tuple[str, ...], rule: Rule) -> Iterable[Value]:
    if len(steps) == 1:
        return (owner[steps[0]],)
    if not rule.runs_on_absent:
        # Most long paths lead nowhere, which shows without a cursor for each step.
        json = owner.json
        for step in steps:
            if type(json) is not dict or step == VALUES:
                break
            json = json.get(step)
        if json is None:
            return ()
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
