"""The arguments of a call, and the entries of a dictionary, by name."""

import ast
from collections.abc import Sequence

from schemas.generators.python.constants import NotConstant, text_of
from schemas.generators.python.name_resolution import as_call, name_of, resolve
from schemas.generators.python.scopes import Expr

# The key under which an entry stands when its own key cannot be known.
UNREADABLE = "**"


def arguments(expr: Expr, positional: Sequence[str] = ()) -> dict[str, Expr]:
    if not (call := as_call(expr)):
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
        case ast.Call(function, positional, keywords) if _is_dictionary(found.at(function)):
            merged = {k: v for each in positional for k, v in entries(found.at(each)).items()}
            return merged | keyword_arguments(keywords, found)
        case ast.BinOp(left, ast.BitOr(), right):
            return entries(found.at(left)) | entries(found.at(right))
        case ast.Dict(keys, values):
            named: dict[str, Expr] = {}
            for key, value in zip(keys, map(found.at, values), strict=True):
                try:
                    named |= {text_of(found.at(key)): value} if key else entries(value)
                except NotConstant:
                    named[UNREADABLE] = value
            return named
    return {UNREADABLE: expr}


def _is_dictionary(maker: Expr) -> bool:
    return name_of(maker) in ("builtins.dict", "pydantic.ConfigDict", "pydantic.SettingsConfigDict")
