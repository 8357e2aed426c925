"""Searches with RE2 patterns."""

import re
from collections.abc import Iterator
from itertools import islice

from schemas.cel.errors import EvalError, no_overload
from schemas.cel.library.registry import Body, function, method
from schemas.cel.runtime.values import Value
from schemas.formats import compile_pattern, is_matched, pattern_problem

_ILLEGAL = "Illegal regex: "
# Go's words for the problems that RE2 puts otherwise.
_GO_WORDING = {
    "missing )": "missing closing )",
    "missing ]": "missing closing ]",
    "no argument for repetition operator": "missing argument to repetition operator",
    "bad repetition operator": "invalid nested repetition operator",
    "invalid repetition size": "invalid repeat count",
    "invalid perl operator": "invalid or unsupported Perl syntax",
    "trailing \\": "trailing backslash at end of expression",
}


def compiled(pattern: str, prefix: str = "") -> re.Pattern[str]:
    if (found := compile_pattern(pattern)) is not None:
        return found
    problem, _, part = (pattern_problem(pattern) or "").partition(": ")
    raise EvalError(f"{prefix}error parsing regexp: {_GO_WORDING.get(problem, problem)}: `{part}`")


@function("matches", "string, string -> bool", guarded=False)
@method("matches", "string, string -> bool", guarded=False)
def _matches(text: Value, pattern: Value) -> bool:
    if type(text) is not str or type(pattern) is not str:
        raise no_overload("" if type(text) is str else "matches")
    return is_matched(compiled(pattern), text)


@method("find", "string, string -> string")
def _find(text: str, pattern: str) -> str:
    return next(_found(compiled(pattern, _ILLEGAL), text), "")


@method("findAll", "string, string -> list(string); string, string, int -> list(string)")
def _find_all(text: str, pattern: str, most: int = -1) -> list[str]:
    return list(islice(_found(compiled(pattern, _ILLEGAL), text), None if most < 0 else most))


def _found(pattern: re.Pattern[str], text: str) -> Iterator[str]:
    """Go passes over an empty match that touches the match before it."""
    end = -1
    for match in pattern.finditer(text):
        if match.end() != end:
            yield match.group()
        end = match.end()


SEARCHES: dict[str, Body] = {"matches": _matches, "find": _find, "findAll": _find_all}


def with_constant_pattern(name: str, pattern: str) -> Body:
    """Fails now for a bad pattern, as the server compiles it along with the rule."""
    compiled(pattern)

    def search(text: Value, _: Value, *most: Value) -> Value:
        if type(text) is not str or any(type(each) is not int for each in most):
            raise no_overload()
        return SEARCHES[name](text, pattern, *most)

    return search
