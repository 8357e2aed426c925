"""Python's regular expressions as RE2's, which the API server uses."""

import ast
import re
from string import ascii_letters

from schemas.formats import compile_pattern
from schemas.generators.python.constants import NotConstant, arguments, text_of
from schemas.generators.python.names import callee, name_of
from schemas.generators.python.scopes import Expr

_FLAGS = {"I": "i", "IGNORECASE": "i", "M": "m", "MULTILINE": "m", "S": "s", "DOTALL": "s"}
_FLAGS |= dict.fromkeys(("A", "ASCII", "U", "UNICODE"), "")
_CLASS = r"\[\^?\]?(?:\[:\^?\w+:\]|\\.|[^\]\\])*+\]"
_ESCAPE = r"\\[pPx]\{[^}]*\}|\\[pP].|\\x..|\\."
# Spellings that RE2 lacks or reads otherwise. Any other escape is matched only to be stepped over.
_ESCAPES = re.compile(r"\\u(?P<code>[0-9a-fA-F]{4})|\\.", re.S)
_SPELLINGS = re.compile(rf"{_ESCAPES.pattern}|(?P<set>{_CLASS})|\{{,(?P<most>\d*)\}}", re.S)
# Each part of a pattern that stands for one character, or for none.
_ATOMS = re.compile(rf"{_ESCAPE}|{_CLASS}|\(\?[^:)>]*[:)>]|.", re.S)


def pattern_of(expr: Expr, flags: Expr | None = None, template: str = "{}") -> str:
    """A string or `re.compile(...)`, set in `template`. Raises `NotConstant`."""
    expr, flags = _uncompiled(expr, flags)
    letters = "".join(_FLAGS[name] for name in _flag_names(flags)) if flags else ""
    pattern = template.format(_SPELLINGS.sub(_respelt, text_of(expr)))
    return f"(?{letters}){pattern}" if letters else pattern


def misread_part(pattern: str, uses_rust: bool) -> str | None:
    """The part that RE2 compiles, and takes to mean something else than the library does."""
    # Only Rust has operations on sets, and only Python lacks classes such as [:alpha:].
    misread = r"&&|--|~~|\[(?!:)" if uses_rust else r"\[:\^?\w+:\]"
    for atom in _ATOMS.findall(pattern):
        inside = re.sub(r"\\.", "x", atom[1:]) if atom.startswith("[") else ""
        if re.search(misread, inside) or (uses_rust and atom in (r"\<", r"\>")):
            return str(atom)
    return None


def differences(expr: Expr, flags: Expr | None, uses_rust: bool) -> str:
    """Where RE2 reads a pattern nearly as the library does, what it reads otherwise."""
    pattern, (_, flags) = pattern_of(expr, flags), _uncompiled(expr, flags)
    is_ascii = flags and not {"A", "ASCII"}.isdisjoint(_flag_names(flags))
    classes = [] if is_ascii else [x for x in re.findall(r"\\.", pattern) if x[1] in "dDwWsSbB"]
    parts = [f"{', '.join(dict.fromkeys(classes))} knows only ASCII"] if classes else []
    if not uses_rust and "$" in _ATOMS.findall(pattern) and not re.match(r"\(\?\w*m", pattern):
        parts.append("$ does not match before a final line feed")
    return " and ".join(parts)


def for_case(pattern: str, case: str) -> str | None:
    """The pattern, or a wider one, that a match still matches once it is in upper or lower case."""
    letters = {each for each in ascii_letters + pattern if each.isalpha()}
    changed = {each: each.upper() if case == "upper" else each.lower() for each in letters}
    own = "(?i)" if re.match(r"\(\?\w*i", pattern) else ""
    atoms = set(_ATOMS.findall(pattern))

    def survives(flags: str) -> bool:
        pairs = ((compile_pattern(own + atom), compile_pattern(flags + atom)) for atom in atoms)
        return all(
            after.fullmatch(new)
            for before, after in pairs
            if before and after
            for old, new in changed.items()
            if len(new) == 1 and before.fullmatch(old)
        )

    if survives(own):
        return pattern
    return f"(?i){pattern}" if survives("(?i)") else None


def _uncompiled(expr: Expr, flags: Expr | None) -> tuple[Expr, Expr | None]:
    if callee(expr) != "re.compile":
        return expr, flags
    given = arguments(expr, ("pattern", "flags"))
    return given.get("pattern", expr), given.get("flags")


def _respelt(match: re.Match[str]) -> str:
    if match["code"]:
        return f"\\x{{{match['code']}}}"
    if match.groupdict().get("set"):
        return _ESCAPES.sub(_respelt, match[0])
    if match.groupdict().get("most") is not None:
        return f"{{0,{match['most']}}}"
    return r"\z" if match[0] == r"\Z" else match[0]


def _flag_names(flags: Expr) -> list[str]:
    match flags.node:
        case ast.BinOp(left, ast.BitOr(), right):
            return _flag_names(flags.at(left)) + _flag_names(flags.at(right))
        case ast.Constant(0):
            return []
    if (name := name_of(flags).removeprefix("re.")) not in _FLAGS:
        raise NotConstant
    return [name]
