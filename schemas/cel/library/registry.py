"""The table of functions: for each overload, its signature and its code."""

import re
from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import NamedTuple, TypeVar

from schemas.cel.errors import EvalError, no_overload
from schemas.cel.runtime.values import Value, type_name
from schemas.cel.types import OPTIONAL, VARIABLE, Type

Body = Callable[..., Value]
AnyBody = TypeVar("AnyBody", bound=Body)
_Item = TypeVar("_Item")

_RUNTIME_NAMES = {"duration": "google.protobuf.Duration", "timestamp": "google.protobuf.Timestamp"}


class Overload(NamedTuple):
    member: bool
    # The receiver comes first.
    params: tuple[Type, ...]
    result: Type
    # None where the call is not strict, and so is not a plain function.
    body: Body | None
    # Whether the types of the values are checked for the body, or it sees to that itself.
    guarded: bool


# Overloads are tried in the order of declaration, which is the server's.
FUNCTIONS: dict[str, list[Overload]] = {}


def declare(
    name: str,
    signatures: str,
    body: Body | None = None,
    *,
    member: bool = False,
    guarded: bool = True,
) -> None:
    """Signatures read `list(T), int -> T`, with `;` between them. A capital is a type variable."""
    for signature in signatures.split(";"):
        params, _, result = signature.partition("->")
        overload = Overload(member, _types(params), _types(result)[0], body, guarded)
        FUNCTIONS.setdefault(name, []).append(overload)


def function(
    name: str, signatures: str, member: bool = False, guarded: bool = True
) -> Callable[[AnyBody], AnyBody]:
    """`declare`, as a decorator."""

    def register(body: AnyBody) -> AnyBody:
        declare(name, signatures, body, member=member, guarded=guarded)
        return body

    return register


method = partial(function, member=True)


def declare_test(name: str, signatures: str, read: Body) -> None:
    """Declares a function such as `isIP`, which tells whether `read` takes its arguments."""

    def succeeds(*args: Value) -> bool:
        try:
            read(*args)
        except EvalError:
            return False
        return True

    declare(name, signatures, succeeds)


def declare_comparisons(name: str, compare: Callable[[_Item, _Item], int]) -> None:
    pair = f"{name}, {name}"
    declare("compareTo", f"{pair} -> int", compare, member=True)
    declare("isGreaterThan", f"{pair} -> bool", lambda a, b: compare(a, b) > 0, member=True)
    declare("isLessThan", f"{pair} -> bool", lambda a, b: compare(a, b) < 0, member=True)


def by_function(groups: dict[str, _Item]) -> dict[str, _Item]:
    """A table by function, from one whose keys list several with spaces between them."""
    return {name: item for names, item in groups.items() for name in names.split()}


@cache
def _types(text: str) -> tuple[Type, ...]:
    return tuple(_read_types(iter(re.findall(r"[\w.]+\(?|\)", text))))


def _read_types(words: Iterator[str]) -> Iterator[Type]:
    for word in words:
        if word == ")":
            return
        name = word.rstrip("(")
        params = tuple(_read_types(words)) if word != name else ()
        name = VARIABLE + name if len(name) == 1 else name.replace("optional", OPTIONAL)
        yield Type(name, params)


def _accepts(wanted: Type, value: Value) -> bool:
    if wanted.name == "dyn" or wanted.name[0] == VARIABLE:
        return True
    if type_name(value) != _RUNTIME_NAMES.get(wanted.name, wanted.name):
        return False
    # As on the server, the first item speaks for a list.
    return not (isinstance(value, list) and value) or _accepts(wanted.params[0], value[0])


@cache
def implementation(name: str, sure: Overload | None, count: int) -> tuple[Body, bool]:
    """The code for a call, and whether the server stops at the first argument that fails."""
    candidates = [sure] if sure else [each for each in FUNCTIONS[name] if len(each.params) == count]
    first = candidates[0]
    if first.body and not first.guarded:
        return first.body, count > 2

    def dispatch(*values: Value) -> Value:
        for each in candidates:
            if each.body and all(map(_accepts, each.params, values)):
                return each.body(*values)
        raise no_overload(f"{name}({', '.join(map(type_name, values))})")

    return dispatch, count > 2 or sure is None or name == "format"
