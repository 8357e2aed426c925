"""Strings that are likely to match a pattern. The caller checks each with RE2."""

import re
import string
import warnings
from collections.abc import Iterator
from importlib import import_module
from random import Random
from typing import Any

LONGEST_EXAMPLE = 4096
_ATTEMPTS = 60
_ALPHABET = (
    string.ascii_lowercase + "1234567890" + string.ascii_uppercase + string.punctuation + " "
)
_RE2_ONLY = re.compile(r"\\Q(.*?)(?:\\E|$)|\\p(?:\{(\w+)\}|(\w))|\[:(\w+):\]|\\.|\(\?<?[-\w]+[>)]")
_CLASS_MEMBERS = {"Lu": "A", "upper": "A", "N": "1", "Nd": "1", "digit": "1", "space": " "}
_CLASS_MEMBERS |= {"P": "_", "punct": "_", "Z": " ", "S": "$", "Greek": "β", "Han": "中"}
_CATEGORIES = {"DIGIT": r"\d", "SPACE": r"\s", "WORD": r"\w"}


def pattern_examples(pattern: str) -> Iterator[str]:
    """The shortest first, and then longer and longer ones."""
    try:
        with warnings.catch_warnings(action="ignore"):
            # No public module gives the tree of a pattern.
            tree = import_module("re._parser").parse(_RE2_ONLY.sub(_for_python, pattern))
    except (re.error, OverflowError):
        return
    for attempt in range(_ATTEMPTS):
        yield _Writer(attempt).text(tree)


def _for_python(found: re.Match[str]) -> str:
    if found[1] is not None:
        return re.escape(found[1])
    if name := found[2] or found[3] or found[4]:
        return re.escape(_CLASS_MEMBERS.get(name, "a"))
    if found[0].startswith("("):
        return "(" if found[0].endswith(">") else ""
    return "$" if found[0] == r"\z" else found[0]


class _Writer:
    def __init__(self, attempt: int) -> None:
        self.random = Random(attempt)
        self.attempt = attempt
        self.steps = 0

    def text(self, tree: Any) -> str:
        self.steps += 1
        if self.steps > LONGEST_EXAMPLE:
            return ""
        return "".join(self._part(str(operator), operand) for operator, operand in tree)

    def _part(self, operator: str, operand: Any) -> str:
        if operator == "SUBPATTERN":
            return self.text(operand[-1])
        if operator == "BRANCH":
            return self.text(self.random.choice(operand[1]) if self.attempt else operand[1][0])
        if operator.endswith("_REPEAT"):
            least, most, body = operand
            count = min(most, least + self.random.randint(0, self.attempt**2 // 30))
            steps_left = max(0, LONGEST_EXAMPLE - self.steps)
            return "".join(self.text(body) for _ in range(min(count, steps_left)))
        if operator == "IN":
            return self._member(operand)
        if operator == "NOT_LITERAL":
            return self._member([("NEGATE", None), ("LITERAL", operand)])
        return chr(operand) if operator == "LITERAL" else "a" if operator == "ANY" else ""

    def _member(self, parts: list[tuple[Any, Any]]) -> str:
        is_negated = str(parts[0][0]) == "NEGATE"
        signs = [s for s in _ALPHABET if any(_holds(*part, s) for part in parts) != is_negated]
        if signs:
            return self.random.choice(signs[: 1 + self.attempt // 2])
        first = parts[0][1]
        return chr(first[0] if isinstance(first, tuple) else first or 0xE9)


def _holds(operator: Any, operand: Any, sign: str) -> bool:
    if str(operator) == "RANGE":
        return bool(operand[0] <= ord(sign) <= operand[1])
    if str(operator) == "CATEGORY":
        name = str(operand)
        return bool(re.match(_CATEGORIES[name.rpartition("_")[2]], sign)) != ("_NOT_" in name)
    return bool(operand == ord(sign))
