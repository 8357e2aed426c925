"""Strings. Positions count characters, as in Python."""

from collections.abc import Callable
from string import ascii_lowercase, ascii_uppercase

from schemas.cel.errors import EvalError, no_overload
from schemas.cel.library import collections  # noqa: F401  Its overloads of indexOf come first.
from schemas.cel.library.registry import declare, function, method
from schemas.cel.runtime.text import ESCAPES, SPACES, plain
from schemas.cel.runtime.values import Value, require_room

_LOWER = str.maketrans(ascii_uppercase, ascii_lowercase)
_UPPER = str.maketrans(ascii_lowercase, ascii_uppercase)
_SEARCH = "string, string -> int; string, string, int -> int"


def _declare_search(name: str, test: Callable[[str, str], bool]) -> None:
    def body(text: Value, part: Value) -> bool:
        if type(text) is not str or type(part) is not str:
            raise no_overload()
        return test(text, part)

    declare(name, "string, string -> bool", body, member=True, guarded=False)


_declare_search("contains", str.__contains__)
_declare_search("startsWith", str.startswith)
_declare_search("endsWith", str.endswith)
declare("lowerAscii", "string -> string", lambda text: text.translate(_LOWER), member=True)
declare("upperAscii", "string -> string", lambda text: text.translate(_UPPER), member=True)
declare("trim", "string -> string", lambda text: text.strip(SPACES), member=True)


def _within(position: int, last: int) -> int:
    if not 0 <= position <= last:
        raise EvalError(f"index out of range: {position}")
    return position


@method("charAt", "string, int -> string")
def _char_at(text: str, position: int) -> str:
    return text[_within(position, len(text)) : position + 1]


@method("indexOf", _SEARCH)
def _index_of(text: str, part: str, start: int = 0) -> int:
    return text.find(part, _within(start, start)) if part else start


@method("lastIndexOf", _SEARCH)
def _last_index_of(text: str, part: str, start: int | None = None) -> int:
    if start is None:
        return text.rfind(part)
    if not part:
        return start
    return text.rfind(part, 0, start + len(part)) if _within(start, start) < len(text) else -1


@method("replace", "string, string, string -> string; string, string, string, int -> string")
def _replace(text: str, old: str, new: str, most: int = -1) -> str:
    count = text.count(old)
    require_room((count if most < 0 else min(count, most)) * len(new))
    return text.replace(old, new, most)


@method("split", "string, string -> list(string); string, string, int -> list(string)")
def _split(text: str, separator: str, most: int = -1) -> list[str]:
    if most == 0:
        return []
    if separator:
        return text.split(separator, max(most - 1, -1))
    return [*text[: most - 1], text[most - 1 :]] if 0 < most < len(text) else list(text)


@method("substring", "string, int -> string; string, int, int -> string")
def _substring(text: str, start: int, end: int | None = None) -> str:
    if end is not None and start > end:
        raise EvalError(f"invalid substring range. start: {start}, end: {end}")
    return text[_within(start, len(text)) : None if end is None else _within(end, len(text))]


@method("join", "list(string) -> string; list(string), string -> string")
def _join(parts: list[str], separator: str = "") -> str:
    if strays := [each for each in parts if type(each) is not str]:
        raise EvalError(f"join: invalid input: {plain(strays[0])}")
    require_room(len(parts) * len(separator) + sum(map(len, parts)))
    return separator.join(parts)


@function("strings.quote", "string -> string")
def _quote(text: str) -> str:
    return f'"{text.translate(str.maketrans(ESCAPES))}"'
