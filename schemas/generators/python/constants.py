"""Reads constants and the arguments of calls, within limits. Nothing of the user's is called."""

import ast
import operator
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from schemas.formats import compile_pattern
from schemas.generators.python import names
from schemas.generators.python.library_types import WRITTEN_AS_GIVEN
from schemas.generators.python.names import callee, name_of, resolve
from schemas.generators.python.scopes import Class, Expr, Function

_ENUMS = frozenset({"enum.Enum", "enum.Flag", "enum.IntEnum", "enum.IntFlag", "enum.StrEnum"})

Locals = Mapping[str, object]
LONGEST_CONSTANT = 100_000
LARGEST_INTEGER_BITS = 256

_OPERATORS: dict[type[ast.AST], Callable[..., object]] = {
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
_COLLECTIONS: dict[type[ast.AST], type] = {ast.List: list, ast.Tuple: tuple, ast.Set: set}
_CALLED = (dict, float, frozenset, int, len, list, set, sorted, tuple)
_BUILTINS: dict[str, Callable[..., object]] = {f"builtins.{x.__name__}": x for x in _CALLED}
_BUILTINS["builtins.enumerate"] = lambda items: list(enumerate(items))
_STRING_METHODS = frozenset(
    {"capitalize", "join", "lower", "lstrip", "removeprefix", "removesuffix", "replace"}
    | {"endswith", "rstrip", "split", "startswith", "strip", "title", "upper"}
)
_DICTIONARIES = ("builtins.dict", "pydantic.ConfigDict", "pydantic.SettingsConfigDict")
# The key under which an entry stands when its own key cannot be known.
UNREADABLE = "**"


class NotConstant(Exception):
    """The expression's value cannot be known without running the code."""


@dataclass(frozen=True, slots=True)
class EnumMember:
    name: str
    value: object


@dataclass(frozen=True, slots=True)
class Instance:
    """A model that is built from constants, such as `Limits(cpu=2)`."""

    cls: Class
    attributes: dict[str, object]


class _Groups(tuple[str | None, ...]):
    """A match of a regular expression."""


def _require(condition: bool) -> None:
    if not condition:
        raise NotConstant


def constant(expr: Expr, local: Locals | None = None) -> object:
    """Raises `NotConstant`. `local` holds the variables of a function or comprehension."""
    try:
        value = _fold(expr, local or {})
    except (ArithmeticError, LookupError, TypeError, ValueError, RecursionError):
        raise NotConstant from None
    if isinstance(value, str | bytes | list | tuple):
        _require(len(value) <= LONGEST_CONSTANT)
        expr.scope.project.step(len(value) // 100)
    _require(not isinstance(value, int) or value.bit_length() <= LARGEST_INTEGER_BITS)
    return value


def enum_value(value: object) -> object:
    return value.value if isinstance(value, EnumMember) else value


def is_true(expr: Expr | None) -> bool:
    try:
        return bool(expr and constant(expr))
    except NotConstant:
        return False


def is_none(expr: Expr) -> bool:
    node = getattr(resolve(expr), "node", None)
    return isinstance(node, ast.Constant) and node.value is None


def first_given(options: Mapping[str, Expr], *keys: str) -> Expr | None:
    """The first of these options that is there and is not None."""
    return next((options[x] for x in keys if x in options and not is_none(options[x])), None)


def text_of(expr: Expr) -> str:
    return _text(enum_value(constant(expr)))


def known_text(expr: Expr) -> str | None:
    try:
        return text_of(expr)
    except NotConstant:
        return None


def return_value(function: Expr, argument: object, outer: Locals | None = None) -> object:
    """The value of a lambda, or of a function that only assigns, tests and returns."""
    found = resolve(function)
    body: list[ast.stmt]
    if isinstance(found, Function) and not found.node.decorator_list:
        signature, body = found.node.args, found.node.body
    elif isinstance(found, Expr) and isinstance(found.node, ast.Lambda):
        signature, body = found.node.args, [ast.Return(found.node.body)]
    else:
        raise NotConstant
    parameters = signature.posonlyargs + signature.args
    _require(len(parameters) == 1)
    local = {**(outer or {}), parameters[0].arg: argument}
    pending = body[::-1]
    while pending:
        match pending.pop():
            case ast.Return(ast.expr() as value):
                return constant(Expr(value, found.scope), local)
            case ast.Assign([target], value) | ast.AnnAssign(target, value=ast.expr() as value):
                local |= _unpacked(target, constant(Expr(value, found.scope), local))
            case ast.If(test, chosen, otherwise):
                pending += (chosen if constant(Expr(test, found.scope), local) else otherwise)[::-1]
            case ast.Expr(ast.Constant()):
                continue
            case _:
                break
    raise NotConstant


def is_enum(cls: Class) -> bool:
    return bool(names.library_bases(cls) & _ENUMS)


def enum_members(cls: Class) -> dict[str, EnumMember]:
    ancestry = names.library_bases(cls)
    members: dict[str, EnumMember] = {}
    count = 0
    for name, symbol in names.body_of(cls).symbols.items():
        if not isinstance(symbol, Expr) or name.startswith("__") or name[0] == name[-1] == "_":
            continue
        value: object
        if callee(symbol) != "enum.auto":
            value = enum_value(constant(symbol, members))
        elif names.attribute(cls, "_generate_next_value_"):
            raise NotConstant
        else:
            value = name.lower() if "enum.StrEnum" in ancestry else count + 1
        if isinstance(value, int):
            count = max(count, value)
            value = str(value) if "builtins.str" in ancestry else value
        members[name] = EnumMember(name, value)
    _require(names.attribute(cls, "__new__") is None)
    return members


def _fold(expr: Expr, local: Locals) -> object:
    def fold(node: ast.expr) -> Any:
        """Python itself judges the operands' types, and `constant` catches its errors."""
        return constant(expr.at(node), local)

    def spread(nodes: list[ast.expr]) -> Iterator[object]:
        for node in nodes:
            yield from fold(node.value) if isinstance(node, ast.Starred) else [fold(node)]

    sign: ast.AST
    expr.scope.project.step()
    match expr.node:
        case ast.Constant(value):
            return value
        case ast.Name(name) if name in local:
            return local[name]
        case ast.Name() | ast.Attribute():
            return _named(expr, local)
        case ast.List(items) | ast.Tuple(items) | ast.Set(items):
            return _COLLECTIONS[type(expr.node)](spread(items))
        case ast.Dict(keys, values):
            pairs: dict[object, object] = {}
            for key, entry in zip(keys, values, strict=True):
                pairs |= {fold(key): fold(entry)} if key else fold(entry)
            return pairs
        case ast.JoinedStr(parts):
            return _joined("", [fold(part) for part in parts])
        case ast.FormattedValue(inner, -1, None) if isinstance(shown := fold(inner), str | int):
            return str(shown)
        case ast.UnaryOp(prefix, operand):
            return _OPERATORS[type(prefix)](fold(operand))
        case ast.BinOp(left, sign, right) | ast.Compare(left, [sign], [right]):
            return _operate(sign, fold(left), fold(right))
        case ast.BoolOp(operation, values):
            for each in values:
                if bool(last := fold(each)) is isinstance(operation, ast.Or):
                    break
            return last
        case ast.IfExp(test, chosen, otherwise):
            return fold(chosen if fold(test) else otherwise)
        case ast.Subscript(whole, index):
            return fold(whole)[fold(index)]
        case ast.Slice(lower, upper, stride):
            return slice(*(each and fold(each) for each in (lower, upper, stride)))
        case ast.ListComp(item, [loop]) | ast.GeneratorExp(item, [loop]):
            rounds = ({**local, **_unpacked(loop.target, each)} for each in fold(loop.iter))
            return [
                constant(expr.at(item), variables)
                for variables in rounds
                if all(constant(expr.at(test), variables) for test in loop.ifs)
            ]
        case ast.Call(function, [each, items], []) if name_of(expr.at(function)) == "builtins.map":
            return [_applied(expr.at(each), item, local) for item in fold(items)]
        case ast.Call(function, [rule, each, text], []) if name_of(expr.at(function)) == "re.sub":
            return _substituted(fold(rule), lambda m: _applied(expr.at(each), m, local), fold(text))
        case ast.Call(function, given, keywords) if all(each.arg for each in keywords):
            named = {each.arg or "": fold(each.value) for each in keywords}
            return _called(expr.at(function), list(spread(given)), named, local)
    raise NotConstant


def _named(expr: Expr, local: Locals) -> object:
    if isinstance(expr.node, ast.Attribute):
        owner, name = expr.at(expr.node.value), expr.node.attr
        found = resolve(owner)
        if isinstance(found, Class) and is_enum(found):
            return enum_members(found)[name]
        if name in ("name", "value") and not isinstance(found, Class):
            member = constant(owner, local)
            _require(isinstance(member, EnumMember))
            return getattr(member, name)
    symbol = names.lookup(expr)
    if isinstance(symbol, Expr):
        return constant(symbol)
    if isinstance(symbol, Class) and is_enum(symbol):
        return list(enum_members(symbol).values())
    raise NotConstant


def _applied(function: Expr, argument: object, local: Locals) -> object:
    """A function that is passed to another: a lambda, one of the user's, or a method of `str`."""
    match function.node:
        case ast.Attribute(ast.Name("str"), method) if method in _STRING_METHODS:
            return getattr(str, method)(argument)
    # Only a lambda that is written in place sees the variables around it.
    outer = local if isinstance(function.node, ast.Lambda) else None
    return return_value(function, argument, outer=outer)


def _called(function: Expr, given: list[Any], named: dict[str, object], local: Locals) -> object:
    name, found = name_of(function), resolve(function)
    if name in _BUILTINS:
        return _BUILTINS[name](*given, **named)
    is_kept_as_text = name in WRITTEN_AS_GIVEN and [type(each) for each in given] == [str]
    if is_kept_as_text or callee(function) == "typing.NewType":
        return given[0]
    if isinstance(found, Class) and is_enum(found):
        return {each.value: each for each in enum_members(found).values()}[given[0]]
    if isinstance(found, Class) and not given:
        return Instance(found, named)
    match function.node:
        case ast.Attribute(ast.Name(of), "group") if isinstance(groups := local.get(of), _Groups):
            return operator.getitem(groups, *given or [0])
        case ast.Attribute(owner, method) if method in _STRING_METHODS:
            text = _text(constant(function.at(owner), local))
            if method == "join":
                return _joined(text, *given)
            _require(method != "replace" or len(text) * len(given[1]) <= LONGEST_CONSTANT)
            return getattr(text, method)(*given, **named)
    raise NotConstant


def _operate(operation: ast.AST, left: object, right: object) -> object:
    _require(not isinstance(left, EnumMember) and not isinstance(right, EnumMember))
    if isinstance(operation, ast.Pow | ast.LShift):
        _require(isinstance(right, int | float) and abs(right) <= LARGEST_INTEGER_BITS)
    elif isinstance(operation, ast.Mult):
        _require(isinstance(left, int | float) and isinstance(right, int | float))
    return _OPERATORS[type(operation)](left, right)


def _joined(separator: str, parts: Iterable[object]) -> str:
    texts = list(map(_text, parts))
    _require(sum(len(text) + len(separator) for text in texts) <= LONGEST_CONSTANT)
    return separator.join(texts)


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise NotConstant
    return value


def _substituted(pattern: str, replace: Callable[[_Groups], object], text: str) -> str:
    """`re.sub` with a function. RE2 does the matching, as the pattern is the user's."""
    if (compiled := compile_pattern(pattern)) is None:
        raise NotConstant
    matches = list(compiled.finditer(text))
    # The two engines agree on ASCII, and on matches that are not empty.
    _require(text.isascii() and all(each.end() > each.start() for each in matches))
    pieces, position = list[object](), 0
    for each in matches:
        pieces += [text[position : each.start()], replace(_Groups((each.group(0), *each.groups())))]
        position = each.end()
    return _joined("", [*pieces, text[position:]])


def _unpacked(target: ast.expr, value: object) -> dict[str, object]:
    match target, value:
        case ast.Name(name), _:
            return {name: value}
        case ast.Tuple([ast.Name(first), ast.Starred(ast.Name(rest))]), [head, *tail]:
            return {first: head, rest: tail}
        case ast.Tuple([ast.Name(first), ast.Name(second)]), [head, following, *_]:
            return {first: head, second: following}
    raise NotConstant


def arguments(expr: Expr, positional: Sequence[str] = ()) -> dict[str, Expr]:
    if not (call := names.as_call(expr)):
        return {}
    named = dict(zip(positional, call.positional, strict=False))
    return named | keyword_arguments(call.keywords, call.function)


def keyword_arguments(keywords: list[ast.keyword], place: Expr) -> dict[str, Expr]:
    named: dict[str, Expr] = {}
    for keyword in keywords:
        value = place.at(keyword.value)
        named |= {keyword.arg: value} if keyword.arg else entries(value)
    return named


def entries(expr: Expr) -> dict[str, Expr]:
    """What `{"a": 1}`, `dict(a=1)` or `ConfigDict(a=1)` holds."""
    found = resolve(expr)
    if not isinstance(found, Expr):
        return {UNREADABLE: expr}
    match found.node:
        case ast.Call(_, positional, keywords) if callee(found) in _DICTIONARIES:
            merged = {k: v for each in positional for k, v in entries(found.at(each)).items()}
            return merged | keyword_arguments(keywords, found)
        case ast.BinOp(left, ast.BitOr(), right):
            return entries(found.at(left)) | entries(found.at(right))
        case ast.Dict(keys, values):
            named: dict[str, Expr] = {}
            for key, value in zip(keys, map(found.at, values), strict=True):
                name = known_text(found.at(key)) if key else None
                named |= {UNREADABLE if name is None else name: value} if key else entries(value)
            return named
    return {UNREADABLE: expr}
