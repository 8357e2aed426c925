"""Strings that are likely to match a pattern. The caller checks each with RE2."""

import re
import string
from collections.abc import Iterator
from functools import lru_cache
from random import Random

from schemas.formats.pattern_syntax import (
    DOT,
    Alternatives,
    Characters,
    Part,
    Repeat,
    parse_pattern,
)

LONGEST_EXAMPLE = 4096
_ATTEMPTS = 60
_ALPHABET = (
    string.ascii_lowercase + "1234567890" + string.ascii_uppercase + string.punctuation + " "
)
_RE2_ONLY = re.compile(r"\\Q(.*?)(?:\\E|$)|\\p(?:\{(\w+)\}|(\w))|\[:(\w+):\]|\\.|\(\?<?[-\w]+[>)]")
_CLASS_MEMBERS = {"Lu": "A", "upper": "A", "N": "1", "Nd": "1", "digit": "1", "space": " "}
_CLASS_MEMBERS |= {"P": "_", "punct": "_", "Z": " ", "S": "$", "Greek": "β", "Han": "中"}


def pattern_examples(pattern: str) -> Iterator[str]:
    """Yields strings that probably match the pattern, the shortest first."""
    if _parts(pattern) is not None:
        yield from (_example(pattern, attempt) for attempt in range(_ATTEMPTS))


# A CRD has the same few patterns at many fields.
@lru_cache(maxsize=64)
def _parts(pattern: str) -> list[Part] | None:
    return parse_pattern(_RE2_ONLY.sub(_for_python, pattern))


@lru_cache(maxsize=64 * _ATTEMPTS)
def _example(pattern: str, attempt: int) -> str:
    return _Writer(attempt).text(_parts(pattern) or [])


@lru_cache(maxsize=256)
def _signs(allowed: Characters) -> str:
    return "".join(sign for sign in _ALPHABET if allowed.has(ord(sign)))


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

    def text(self, parts: list[Part]) -> str:
        self.steps += 1
        return "".join(map(self._part, parts)) if self.steps <= LONGEST_EXAMPLE else ""

    def _part(self, part: Part) -> str:
        if isinstance(part, Alternatives):
            return self.text(self.random.choice(part.choices) if self.attempt else part.choices[0])
        if isinstance(part, Repeat):
            count = part.least + self.random.randint(0, self.attempt**2 // 30)
            count = min(
                count, LONGEST_EXAMPLE - self.steps, count if part.most is None else part.most
            )
            return "".join(self.text(part.body) for _ in range(count))
        return self._character(part) if isinstance(part, Characters) else ""

    def _character(self, allowed: Characters) -> str:
        if allowed is DOT or not allowed.ranges:
            return "a"
        start, end = allowed.ranges[0]
        if end - start == len(allowed.ranges) == 1:
            return chr(start)
        if signs := _signs(allowed):
            return self.random.choice(signs[: 1 + self.attempt // 2])
        return "é" if allowed.has(ord("é")) else chr(start)
