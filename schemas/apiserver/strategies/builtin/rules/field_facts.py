"""What the rules say of each field of a built-in kind, for `explain`, `fields` and the pages."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from schemas.apiserver.go_structs import ANY, GoType
from schemas.apiserver.release import Release
from schemas.apiserver.resource import resource_of
from schemas.apiserver.strategies.builtin.rules.rule import Rule
from schemas.apiserver.strategies.builtin.rules.value import steps_of
from schemas.apiserver.strategies.builtin.rules.walker import Walker, walker_for
from schemas.json_types import JsonValue
from schemas.model import Kind
from schemas.paths import ITEMS, VALUES

Steps = tuple[str, ...]

_IDENTITY = ("metadata.name", "metadata.namespace", "metadata.uid")


class FieldFacts(NamedTuple):
    """What the server's own code does at a field."""

    # The constant that it always gets. Any other default is among the rules.
    default: JsonValue = None
    rules: tuple[str, ...] = ()
    # Whether no update may change it. One that is so only at times has a rule that says when.
    immutable: bool = False


def field_facts(kind: Kind, release: Release) -> Callable[[str], FieldFacts] | None:
    """A look-up by schema path, such as `spec.containers[].name`. None for a kind with no rules."""
    if kind.format == "crd" or not (resource := resource_of(kind)).has_go_rules:
        return None
    walker = walker_for(resource.go_type, release.minor)
    places: dict[Steps, _Place] = {(): _Place(walker, resource.go_type, [], None, True)}

    def place_at(steps: Steps) -> _Place:
        if steps not in places:
            places[steps] = place_at(steps[:-1]).below(steps[-1], len(steps) == 1)
        return places[steps]

    def look_up(path: str) -> FieldFacts:
        facts = place_at(steps_of.__wrapped__(path)).facts
        return facts._replace(immutable=True) if path in _IDENTITY else facts

    return look_up


class _Place:
    """A field, with the rules that its ancestors declare for it and for those below it."""

    def __init__(
        self,
        walker: Walker,
        go_type: GoType,
        inherited: list[tuple[Steps, Rule]],
        mutable: list[Steps] | None,
        is_checked: bool,
    ) -> None:
        self._walker, self._type = walker, go_type
        is_barred = any(
            not at and r.stage == "unchecked" and not (r.condition or r.operation)
            for at, r in inherited
        )
        self._is_checked = is_checked and not is_barred
        self._pending = inherited + [
            (at, each.rule)
            for each in walker.declared(go_type)
            if self._is_checked or each.rule.stage != "validate"
            for at in each.shown_at
        ]
        here = [rule for at, rule in self._pending if not at and rule.sentence]
        # Inside an immutable field, the paths that may change all the same.
        self._mutable = None if mutable and () in mutable else mutable
        for rule in here:
            if rule.mutable is not None and not rule.condition:
                self._mutable = list(map(steps_of, rule.mutable))
        constant = next((r for r in here if r.value is not None and not r.condition), None)
        sentences = (rule.full_sentence for rule in here if rule is not constant)
        self.facts = FieldFacts(
            constant.value if constant else None,
            tuple(dict.fromkeys(sentences)),
            self._mutable == [],
        )

    def below(self, step: str, is_top: bool) -> _Place:
        field = self._type.fields.get(step)
        go_type = self._type.element if step in (ITEMS, VALUES) else field.type if field else ANY
        inherited = [(at[1:], rule) for at, rule in self._pending if at and at[0] == step]
        mutable = self._mutable and [at[1:] for at in self._mutable if at[0] == step]
        is_checked = self._is_checked and not (is_top and step == "status")
        return _Place(self._walker, go_type, inherited, mutable, is_checked)
