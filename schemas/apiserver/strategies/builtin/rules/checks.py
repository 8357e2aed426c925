"""The rules that many fields share: presence, ranges, choices, lists and updates."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from math import inf

from schemas.apiserver import codes
from schemas.apiserver.strategies.builtin.rules.rule import Action, Rule, either
from schemas.apiserver.strategies.builtin.rules.value import Scalar, Value, steps_of
from schemas.findings import Code
from schemas.formats.names import byte_length
from schemas.json_types import JsonValue, mapping
from schemas.paths import ITEMS, VALUES
from schemas.problems import MapKey, Problem, keyed_path, shown
from schemas.spelling import nearest


def field_rule(sentence: str, action: Action) -> Rule:
    """A rule from a function that yields the errors of a field's value."""
    return Rule(sentence, "validate", action)


def must(phrase: str, holds: Callable[[Value], object], code: Code = codes.INVALID) -> Rule:
    """A rule from a test, and the words that follow "must"."""
    return field_rule(
        f"Must {phrase}.",
        lambda value: None if holds(value) else [value.invalid(f"must {phrase}", code=code)],
    )


# A pointer to "" or 0 is set. `not_empty` refuses that too.
required = Rule("Required.", "validate", lambda v: None if v.is_set else [v.missing()], True, True)
not_empty = Rule("Required.", "validate", lambda v: None if v else [v.missing()], True)
forbidden = field_rule("Must not be set.", lambda v: [v.forbid()] if v.is_set else None)


def one_of(*choices: Scalar) -> Rule:
    """One of these values. A near miss gets a fix."""
    words = either(str(each).lower() if type(each) is bool else str(each) for each in choices)

    def action(value: Value) -> list[Problem] | None:
        if value.json in choices:
            return None
        meant = choices[0] if len(choices) == 1 else nearest(value.text, map(str, choices))
        return [value.invalid(f"must be {words}", write=meant, code=codes.NOT_IN_ENUM)]

    return field_rule(f"Must be {words}.", action).taking(choices.__contains__)


def _amount(value: Value) -> int | Fraction:
    return value.quantity if value.type.form == "quantity" else value.number


def _is_negative(value: Value) -> bool:
    return value.text.startswith("-") if value.type.form == "quantity" else value.number < 0


def _range(
    phrase: str, holds: Callable[[Value], object], least: float = -inf, most: float = inf
) -> Rule:
    rule = must(phrase, holds, codes.OUT_OF_RANGE)
    return rule.taking(lambda json: type(json) is int and least <= json <= most)


def between(least: int, most: int) -> Rule:
    """A number or a quantity in a range, with both ends."""
    phrase = f"be from {least} to {most}"
    return _range(phrase, lambda value: least <= _amount(value) <= most, least, most)


def at_least(least: int) -> Rule:
    """A number or a quantity with a minimum."""
    return _range(f"be at least {least}", lambda value: _amount(value) >= least, least)


def at_most(most: int) -> Rule:
    """A number or a quantity with a maximum."""
    return _range(f"be at most {most}", lambda value: _amount(value) <= most, most=most)


non_negative = _range("not be negative", lambda value: not _is_negative(value), 0)
positive = _range("be more than 0", lambda value: _amount(value) > 0, 1)


def max_length(most: int) -> Rule:
    """A string of at most so many bytes."""
    phrase = f"be at most {most:,} bytes long"
    return must(phrase, lambda value: byte_length(value.text) <= most, codes.TOO_LONG)


def max_items(most: int) -> Rule:
    """A list or a map of at most so many elements."""

    def action(value: Value) -> Iterator[Problem]:
        if len(value) > most:
            phrase = f"has {len(value):,} items, but may have {most:,}"
            yield value.refuse(phrase, code=codes.TOO_LONG)

    return field_rule(f"Has at most {most:,} items.", action)


def unique(*keys: str, at: str = "") -> Rule:
    """A list in which no two items are equal, or have equal `keys`. Items with none pass.

    The error is at the later item's key, or with several keys at the item. `at` moves from there.
    """

    def action(items: Value) -> Iterator[Problem]:
        seen = set()
        for item in items if len(items) > 1 else ():
            parts = [item[key].json for key in keys] or [item.json]
            if (identity := repr(parts)) in seen and any(each is not None for each in parts):
                place = item[keys[0]] if len(keys) == 1 else item
                yield place.repeated(", ".join(map(shown, parts)), at=at)
            seen.add(identity)

    same = f"have the same {' and '.join(keys)}" if keys else "are the same"
    rule = field_rule(f"No two items {same}.", action)
    return rule.taking(lambda json: type(json) is list and len(json) < 2)


def _choice(names: tuple[str, ...], least: int, most: int | None, extra_at: str) -> Rule:
    amount = "at least one" if most is None else "exactly one" if least else "at most one"
    listed = ", ".join(names)

    def action(struct: Value) -> Iterator[Problem]:
        there = filter(mapping(struct.json).__contains__, names)
        given = [each for name in there if (each := struct[name]).is_set]
        if len(given) < least:
            yield struct.refuse(f"needs one of {listed}", code=codes.REQUIRED)
        for extra in given[most:] if most else ():
            yield extra.forbid(f"beside {given[0].name}", at=extra_at)

    return field_rule(f"Has {amount} of {listed}.", action)


def exactly_one_of(*names: str, extra_at: str = "") -> Rule:
    """A struct with one of these fields. Each after the first is an error, moved by `extra_at`."""
    return _choice(names, 1, 1, extra_at)


def at_most_one_of(*names: str, extra_at: str = "") -> Rule:
    """As `exactly_one_of`, for a struct that may have none."""
    return _choice(names, 0, 1, extra_at)


def at_least_one_of(*names: str) -> Rule:
    """A struct with any of these fields."""
    return _choice(names, 1, None, "")


def immutable_except(*paths: str) -> Rule:
    """A field that an update may change only at these paths below it."""
    free = tuple(map(steps_of, paths))

    def action(value: Value) -> Iterator[Problem]:
        depth = len(value.pointer)
        for place in value.differences(value.old):
            steps = tuple(map(schema_step, place.pointer[depth:]))
            if not any(steps[: len(each)] == each for each in free):
                why = f"(only {either(paths)} can)" if paths else ""
                yield place.frozen(why, at=f"/{keyed_path(value.server_pointer)}")
                return

    sentence = f"Cannot be changed, but for {', '.join(paths)}." if paths else "Cannot be changed."
    return Rule(sentence, "validate", action, True, operation="update", mutable=paths)


immutable = immutable_except()


def schema_step(key: str | int) -> str:
    """The step of a rule's path that stands for a step of a pointer."""
    return VALUES if isinstance(key, MapKey) else ITEMS if isinstance(key, int) else key


def default(json: JsonValue) -> Rule:
    """A constant for a field that is not set. A struct gets its own defaults after it."""
    sentence = f"Defaults to {shown(json)}."
    return Rule(sentence, "default", lambda value: value.default(json), True, True, value=json)


def _drop_gated(value: Value) -> Iterator[Problem]:
    if value.is_set:
        phrase = f"is dropped, as its feature gate is off by default in 1.{value.minor}"
        yield value.refuse(phrase, code=codes.FIELD_GATED)
        value.drop()


gated = Rule("Dropped, as its feature gate is off by default.", "prepare", _drop_gated).lenient()


def warns(phrase: str) -> Rule:
    """A warning for a field that is set. The phrase follows the path, as "is deprecated" does."""
    sentence = f"The server warns that it {phrase}."
    return Rule(sentence, "warn", lambda value: [value.warn(phrase)] if value.is_set else None)


def reported_as(move: str | Callable[[Value], str]) -> Rule:
    """Gives a field, and so all below it, another path in the server's errors."""
    move_of = (lambda value: move) if isinstance(move, str) else move
    return Rule("", "renamed", lambda value: None, move_of=move_of)


# These keep the rules of the types at and below a field from running.
unchecked = Rule("", "unchecked", lambda value: None)
unwarned = Rule("", "unwarned", lambda value: None)
