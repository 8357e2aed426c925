"""Values to try for a string, a number or a boolean, the most natural first."""

import math
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from schemas.apiserver.validation import validate
from schemas.exports.pattern_examples import LONGEST_EXAMPLE, pattern_examples
from schemas.formats import example_of
from schemas.json_types import JsonValue
from schemas.problems import refuses
from schemas.structural.node import Node
from schemas.structural.values import identity, received

# A controller often parses a plain string. These suit the name, and CEL rules that parse it.
_BY_NAME = (
    (r"(?i:timeout|interval|duration|period|delay)$|(?:^ttl|TTL)$", "1m"),
    (r"(?:^ur[li]|U[Rr][LlIi])s?$", "https://example.com"),
    (r"(?:^cidr|CIDR|Cidr)s?$", "192.0.2.0/24"),
    (r"(?:^ip|IP)s?$", "192.0.2.1"),
    (r"(?i:host|hostname|domain)s?$", "example.com"),
    (r"(?:^p|P)aths?$", "/example"),
)
_STRINGS = (
    *("example", "example.com", "1m", "1", "https://example.com", "/example", "Example"),
    *("example.com/example", "192.0.2.1", "192.0.2.0/24", "1Gi", "1.0.0", "1h", "other", "a"),
)
_FURTHER_VALUES = 100


def candidates(node: Node, name: str, hints: Iterable[JsonValue] = ()) -> Iterator[JsonValue]:
    """Yields distinct values that satisfy a node's OpenAPI keywords, trying `hints` first."""
    seen = set()
    given = [node.keywords.get("default") or None, node.keywords.get("example")]
    for value in map(received, chain(hints, given, guesses(node, name))):
        if value is None or identity(value) in seen:
            continue
        seen.add(identity(value))
        if not refuses(validate(value, node)):
            yield value


def guesses(
    node: Node, name: str, types: tuple[str, ...] = (), depth: int = 0
) -> Iterator[JsonValue]:
    """Yields values that may satisfy a node's keywords. None has been validated."""
    types = node.types or types or ("string",)
    if node.enum:
        yield from sorted(node.enum, key=lambda choice: choice == "")
        return
    for member in chain(*node.junctors.values()) if depth < 3 else ():
        if member.enum or member.pattern or member.format or member.minimum or member.maximum:
            yield from islice(guesses(member, name, types, depth + 1), 100)
    if "boolean" in types:
        yield from (False, True)
    if "integer" in types or "number" in types:
        yield from _numbers(node, name, "number" in types)
    if "string" in types:
        yield from _strings(node, name)


def _numbers(node: Node, name: str, takes_fractions: bool) -> Iterator[float]:
    yield from (80, 1) if name.lower().endswith("port") else (1,)
    bounds = [bound for bound in (node.minimum, node.maximum) if bound is not None]
    step = abs(node.multiple_of or 1)
    starts = [bound / step for bound in bounds if math.isfinite(bound / step)] or [1]
    for start in starts:
        yield from ((math.floor(start) + offset) * step for offset in (0, 1, -1, 2))
    if takes_fractions and bounds:
        yield from (*bounds, sum(bounds) / 2)
    yield from (0, 2, 10, 100)
    yield from ((math.floor(starts[0]) + more) * step for more in range(_FURTHER_VALUES))


def _strings(node: Node, name: str) -> Iterator[str]:
    least, most = node.sizes.get(str, (None, None))
    least = min(int(least or 0), LONGEST_EXAMPLE)
    named = [text for shape, text in _BY_NAME if re.search(shape, name)]
    plain = [*filter(None, [example_of(node.format)]), *named, *_STRINGS]
    yield from plain
    for text in filter(None, chain(pattern_examples(node.pattern) if node.pattern else (), plain)):
        yield text.ljust(least, text[-1])[: None if most is None else int(most)]
    yield ""
    yield from (f"example-{number}".ljust(least, "x") for number in range(_FURTHER_VALUES))
