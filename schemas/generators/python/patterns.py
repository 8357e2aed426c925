"""Python's regular expressions as RE2's, which the API server uses."""

import ast
import re
from typing import Any

from schemas.generators.python.calls import arguments
from schemas.generators.python.constants import text_of
from schemas.generators.python.folding import NotConstant
from schemas.generators.python.project import callee, name_of
from schemas.generators.python.scopes import Expr

_FLAGS = {"I": "i", "IGNORECASE": "i", "M": "m", "MULTILINE": "m", "S": "s", "DOTALL": "s"}
_FLAGS |= dict.fromkeys(("A", "ASCII", "U", "UNICODE"), "")
# Spellings that RE2 lacks or reads otherwise. Any other escape is matched only to be stepped over.
_SPELLINGS = re.compile(r"\\u(?P<code>[0-9a-fA-F]{4})|\\.|\{,(?P<most>\d+)\}", re.S)


def pattern_of(expr: Expr, flags: Expr | None = None, template: str = "{}") -> str:
    """A string or `re.compile(...)`, set in `template`. Raises `NotConstant`."""
    if callee(expr) == "re.compile":
        given = arguments(expr, ("pattern", "flags"))
        expr, flags = given.get("pattern", expr), given.get("flags")
    letters = _letters(flags) if flags else ""
    pattern = template.format(_SPELLINGS.sub(_respelt, text_of(expr)))
    return f"(?{letters}){pattern}" if letters else pattern


def compiled(pattern: str) -> Any | None:
    import re2

    options = re2.Options()
    options.log_errors = False
    try:
        return re2.compile(pattern, options)
    except (re2.error, UnicodeError):
        return None


def _respelt(match: re.Match[str]) -> str:
    if match["code"]:
        return f"\\x{{{match['code']}}}"
    if match["most"]:
        return f"{{0,{match['most']}}}"
    return r"\z" if match[0] == r"\Z" else match[0]


def _letters(flags: Expr) -> str:
    match flags.node:
        case ast.BinOp(left, ast.BitOr(), right):
            return _letters(flags.at(left)) + _letters(flags.at(right))
        case ast.Constant(0):
            return ""
    if (name := name_of(flags).removeprefix("re.")) not in _FLAGS:
        raise NotConstant
    return _FLAGS[name]
