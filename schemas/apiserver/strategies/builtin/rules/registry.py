"""Where the modules of the built-in kinds declare their rules, by Go type and a path below it."""

import inspect
import pkgutil
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from typing import NamedTuple, TypedDict, TypeVar, Unpack

from schemas import formats
from schemas.apiserver.metadata import NameRule
from schemas.apiserver.strategies import builtin
from schemas.apiserver.strategies.builtin.rules.rule import (
    NEWEST,
    Action,
    Condition,
    Operation,
    Rule,
    Stage,
)
from schemas.apiserver.strategies.builtin.rules.value import steps_of

_Function = TypeVar("_Function", bound=Action)


class Declaration(NamedTuple):
    """A rule at one place of a struct."""

    rule: Rule
    # To the value that the rule is given.
    steps: tuple[str, ...]
    # The paths at which its sentence is shown.
    shown_at: tuple[tuple[str, ...], ...]
    # It runs only if the struct has one of these fields. With none, it always runs.
    needs: tuple[str, ...]


@dataclass(frozen=True)
class KindFacts:
    """What holds for a kind as a whole."""

    # None for a kind that is answered and not stored, and so needs no name.
    name_rule: NameRule | None = formats.path_segment_problems
    # The Go types, one a version, for which the rules are all that the server has.
    complete: tuple[str, ...] = ()
    takes_status_on_create: bool = False
    # The top-level fields besides the status that nobody owns.
    reset_fields: tuple[str, ...] = ()
    checks_size: bool = True
    # The first release in which a create overwrites metadata.generation, and does not judge it.
    sets_generation: int = 0


class Limits(TypedDict, total=False):
    """The keywords of the decorators, which mean what `Rule`'s methods do."""

    since: int
    until: int
    only_in: tuple[str, ...]
    not_in: tuple[str, ...]
    on: Operation
    when: Condition
    lenient: bool
    # Runs even where none of the fields that it names is there.
    always: bool


_declared: dict[str, list[Declaration]] = defaultdict(list)
_kinds: dict[str, KindFacts] = {}


def kind(
    types: str, name_rule: NameRule = formats.dns_subdomain_problems, sets_generation: int = NEWEST
) -> None:
    """Declares that a kind's rules are whole. `types` has its Go type in each version."""
    _kinds[types.rpartition(".")[2]] = KindFacts(
        name_rule, tuple(types.split()), sets_generation=sets_generation
    )


def schema_only(kinds: str, facts: KindFacts) -> None:
    """Declares what little is known of kinds that are checked by their schemas alone."""
    _kinds.update(dict.fromkeys(kinds.split(), facts))


def rules(types: str, table: Mapping[str, Rule | tuple[Rule, ...]]) -> None:
    """Declares rules by path. Spaces part several types or paths, and "" is the struct itself."""
    for paths, listed in table.items():
        for steps in map(steps_of, paths.split() or [""]):
            for rule in listed if isinstance(listed, tuple) else (listed,):
                # An earlier default may make the parent, and an update may take it away.
                reaches = len(steps) == 1 or rule.stage == "default" or rule.operation == "update"
                is_always = rule.runs_on_absent and reaches
                needs = () if is_always else steps[:1]
                _declare(types, Declaration(rule, steps, (steps,), needs))


def _declare(types: str, declaration: Declaration) -> None:
    for name in types.split():
        _declared[name].append(declaration)


def _decorator(
    stage: Stage, types: str, paths: str, limits: Limits, mutable: tuple[str, ...] | None = None
) -> Callable[[_Function], _Function]:
    def declare(function: _Function) -> _Function:
        rule = Rule(
            " ".join((inspect.getdoc(function) or "").partition("\n\n")[0].split()),
            stage,
            function,
            runs_on_absent=True,
            releases=range(limits.get("since", 0), limits.get("until", NEWEST) + 1),
            kinds=limits.get("only_in", ()),
            other_kinds=limits.get("not_in", ()),
            operation=limits.get("on"),
            condition=limits.get("when"),
            is_lenient=limits.get("lenient", False),
            is_function=True,
            mutable=mutable,
        )
        shown_at = tuple(map(steps_of, paths.split()))
        needs = () if limits.get("always") else tuple(dict.fromkeys(each[0] for each in shown_at))
        _declare(types, Declaration(rule, (), shown_at or ((),), needs))
        return function

    return declare


# Each of these takes a function of the struct. Its docstring is the sentence shown at `paths`.


def check(
    types: str, paths: str = "", **limits: Unpack[Limits]
) -> Callable[[_Function], _Function]:
    """Declares a function that yields errors, where the struct has one of the fields."""
    return _decorator("validate", types, paths, limits)


def warning(
    types: str, paths: str = "", **limits: Unpack[Limits]
) -> Callable[[_Function], _Function]:
    """Declares a function that yields warnings and notes. It runs only if there is no error."""
    return _decorator("warn", types, paths, limits)


def update(
    types: str,
    paths: str = "",
    *,
    freezes: bool = False,
    but: tuple[str, ...] = (),
    **limits: Unpack[Limits],
) -> Callable[[_Function], _Function]:
    """Declares a function that yields an update's errors.

    `freezes` calls the fields immutable, less the paths below them in `but`.
    """
    mutable = but if freezes else None
    return _decorator("validate", types, paths, {**limits, "on": "update", "always": True}, mutable)


def defaults(
    types: str, paths: str = "", **limits: Unpack[Limits]
) -> Callable[[_Function], _Function]:
    """Declares a function that runs whenever the server reads an object, the old one included."""
    return _decorator("default", types, paths, {"always": True, **limits})


def prepare(
    types: str, paths: str = "", **limits: Unpack[Limits]
) -> Callable[[_Function], _Function]:
    """Declares a function that changes an object that is being written, before it is validated."""
    return _decorator("prepare", types, paths, {"always": True, **limits})


@cache
def _load() -> None:
    """Types are shared between kinds, so all modules are loaded once any built-in kind is met."""
    for module in pkgutil.iter_modules(builtin.__path__):
        import_module(f"{builtin.__name__}.{module.name}")


def declarations() -> Mapping[str, list[Declaration]]:
    """The rules of each Go type, in the order in which they were declared."""
    _load()
    return _declared


def kind_facts(name: str) -> KindFacts:
    """The facts of the built-in kind of this name."""
    _load()
    return _kinds.get(name) or KindFacts()
