"""A pattern that describes a whole value, and is matched against any part of one."""

import re
from collections.abc import Iterator
from functools import lru_cache, partial

from schemas.apiserver.crd.written_schema import WrittenSchema
from schemas.findings import Code, Proof
from schemas.formats.pattern_syntax import (
    Alternatives,
    Assertion,
    Characters,
    Part,
    Repeat,
    parse_pattern,
)
from schemas.formats.patterns import CACHED_PATTERNS, compile_pattern
from schemas.json_types import text
from schemas.lint.changes import LintFix, SetKeyword
from schemas.lint.proofs import Prover
from schemas.lint.reviewed import ReviewedVersion
from schemas.lint.runner import LintProblem
from schemas.problems import shown

CODE = Code(
    "pattern-unanchored",
    "warning",
    "The server looks for a pattern anywhere in the value. Without ^ and $ around the whole of it, "
    "and so around each alternative, any text may come before or after the match.",
)
_START, _END = 0, -1
_JUNK = "!?"
_WORDS = re.compile(r"\(?[\w-]+(\|[\w-]+)+\)?")
# No longer one is parsed, as the parser recurses.
_LONGEST_PATTERN = 2000


def check(version: ReviewedVersion) -> Iterator[LintProblem]:
    for field in version.fields:
        if "pattern" not in field.keywords or "enum" in field.keywords:
            continue
        if _is_loose(pattern := text(field.keywords["pattern"])):
            message = "This pattern is not anchored, so a value need only contain a match."
            change = SetKeyword(field, "pattern", _anchored(pattern))
            fix = LintFix("Anchor the whole pattern with ^ and $", (change,), is_safe=False)
            prove = partial(_prove, field, pattern)
            yield version.field_problem(CODE, message, field, "pattern", fixes=[fix], prove=prove)


@lru_cache(CACHED_PATTERNS)
def _is_loose(pattern: str) -> bool:
    """False for a pattern that means to ask only for a prefix, a suffix or a part: `^https://`."""
    is_plain = pattern.startswith("^") and pattern.endswith("$") and "|" not in pattern
    try:
        parts = None if is_plain or len(pattern) > _LONGEST_PATTERN else parse_pattern(pattern)
    except RecursionError:
        return False
    if not parts:
        return False
    is_choice = _WORDS.fullmatch(pattern) is not None
    has_repeat = any(isinstance(each, Repeat) and each.most != 1 for each in parts)
    return is_choice or any(_is_open(parts, side, has_repeat) for side in (_START, _END))


def _is_open(parts: list[Part], side: int, is_repeated: bool) -> bool:
    """Whether the parts begin or end with what limits nothing unless it is anchored."""
    match parts[side] if parts else None:
        case Alternatives(choices):
            anchored = {_is_anchored(each, side) for each in choices}
            return len(anchored) > 1 or any(_is_open(each, side, is_repeated) for each in choices)
        case Repeat(least, most, body):
            rest = parts[1:] if side == _START else parts[:-1]
            if most == 1 and not least and _is_anchored(rest, side):
                return False
            return _is_open(body, side, is_repeated or most != 1)
        case Characters(ranges) as characters:
            is_class = sum(end - start for start, end in ranges) > 1
            return is_repeated and is_class and not characters.has(ord(_JUNK[0]))
    return False


def _is_anchored(parts: list[Part], side: int) -> bool:
    edge = parts[side] if parts else None
    if isinstance(edge, Alternatives):
        return all(_is_anchored(each, side) for each in edge.choices)
    return isinstance(edge, Assertion)


def _anchored(pattern: str) -> str:
    inner = re.sub(r"(?<!\\)\$$", "", pattern.removeprefix("^"))
    return f"^({inner})$" if "|" in inner else f"^{inner}$"


def _prove(field: WrittenSchema, pattern: str, prover: Prover) -> Proof | None:
    sample, compiled = prover.sample(field), compile_pattern(pattern)
    for valid in prover.values(field):
        for value in (f"{valid}{_JUNK}", f"{_JUNK}{valid}"):
            if compiled and compiled.search(value) and not compiled.fullmatch(value):
                written = prover.write(sample.with_value(value), at=sample.at)
                if written.is_accepted:
                    return written.proof(f"The server accepts {shown(value)}.")
    return None
