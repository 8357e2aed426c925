"""The values of constant expressions, and the operations on them, each within a limit."""

import ast
import operator
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from schemas.formats import compile_pattern
from schemas.generators.python.scopes import Class

LONGEST_CONSTANT = 100_000
LARGEST_INTEGER_BITS = 256

OPERATORS: dict[type[ast.AST], Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.BitOr: operator.or_,
    ast.Div: operator.truediv,
    ast.Eq: operator.eq,
    ast.FloorDiv: operator.floordiv,
    ast.Gt: operator.gt,
    ast.In: lambda item, items: item in items,
    ast.LShift: operator.lshift,
    ast.Mult: operator.mul,
    ast.Not: operator.not_,
    ast.NotEq: operator.ne,
    ast.NotIn: lambda item, items: item not in items,
    ast.Pow: operator.pow,
    ast.Sub: operator.sub,
    ast.UAdd: operator.pos,
    ast.USub: operator.neg,
}
BUILTINS: dict[str, Callable[..., Any]] = {
    "builtins.dict": dict,
    "builtins.enumerate": lambda items: list(enumerate(items)),
    "builtins.float": float,
    "builtins.frozenset": frozenset,
    "builtins.int": int,
    "builtins.len": len,
    "builtins.list": list,
    "builtins.set": set,
    "builtins.sorted": sorted,
    "builtins.tuple": tuple,
}
STRING_METHODS = frozenset(
    {"capitalize", "join", "lower", "lstrip", "removeprefix", "removesuffix", "replace"}
    | {"endswith", "rstrip", "split", "startswith", "strip", "title", "upper"}
)


class NotConstant(Exception):
    pass


@dataclass(frozen=True, slots=True)
class EnumMember:
    name: str
    value: Any


@dataclass(frozen=True, slots=True)
class Instance:
    """A model that is built from constants, such as `Limits(cpu=2)`."""

    cls: Class
    attributes: dict[str, Any]


class Groups(tuple[str | None, ...]):
    """A match of a regular expression."""


def require(condition: bool) -> None:
    if not condition:
        raise NotConstant


def operate(operation: ast.AST, left: Any, right: Any) -> Any:
    require(not isinstance(left, EnumMember) and not isinstance(right, EnumMember))
    if isinstance(operation, ast.Pow | ast.LShift):
        require(abs(right) <= LARGEST_INTEGER_BITS)
    elif isinstance(operation, ast.Mult):
        require(isinstance(left, int | float) and isinstance(right, int | float))
    return OPERATORS[type(operation)](left, right)


def joined(separator: str, parts: Any) -> str:
    require(sum(len(part) + len(separator) for part in parts) <= LONGEST_CONSTANT)
    return separator.join(parts)


def substituted(pattern: str, replace: Callable[[Groups], Any], text: str) -> str:
    """`re.sub` with a function. RE2 does the matching, as the pattern is the user's."""
    compiled = compile_pattern(pattern)
    require(compiled is not None)
    matches = list(compiled.finditer(text))
    # The two engines agree on ASCII, and on matches that are not empty.
    require(text.isascii() and all(each.end() > each.start() for each in matches))
    pieces, position = [], 0
    for each in matches:
        pieces += [text[position : each.start()], replace(Groups((each.group(0), *each.groups())))]
        position = each.end()
    return joined("", [*pieces, text[position:]])


def unpacked(target: ast.expr, value: Any) -> dict[str, Any]:
    match target:
        case ast.Name(name):
            return {name: value}
        case ast.Tuple([ast.Name(first), ast.Starred(ast.Name(rest))]) if _has(value, 1):
            return {first: value[0], rest: list(value[1:])}
        case ast.Tuple([ast.Name(first), ast.Name(second)]) if _has(value, 2):
            return {first: value[0], second: value[1]}
    raise NotConstant


def _has(value: Any, count: int) -> bool:
    return isinstance(value, list | tuple) and len(value) >= count
