"""Searches for small changes that make a value satisfy its junctors and CEL rules."""

import heapq
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import chain, count, islice

from schemas.exports.scalars import candidates, guesses
from schemas.json_types import JsonObject, JsonValue
from schemas.structural.node import Node
from schemas.structural.values import identity

TRIES_PER_FIELD = 400
_SCALAR_CHOICES = 12
_DEPTH = 6
_TOKEN = re.compile(r"""'([^']*)'|"([^"]*)"|(\d{1,18}(?:\.\d+)?)|([A-Za-z_]\w*)""")
_TESTED = re.compile(r"has\([\w.]*\.(\w+)\)")
_ESCAPES = {"__dash__": "-", "__dot__": ".", "__slash__": "/", "__underscores__": "__"}


@dataclass
class RepairHints:
    """The names and values that the broken rules speak of. Only those are worth changing."""

    names: dict[str, None] = field(default_factory=dict)
    values: list[JsonValue] = field(default_factory=list)
    # Fields that an alternative asks for together.
    groups: list[list[str]] = field(default_factory=list)
    # What has() asks for, which in a map may be a key.
    tested: list[str] = field(default_factory=list)

    def read_rule(self, rule: str) -> None:
        self.tested += _TESTED.findall(rule)
        for single, double, digits, word in _TOKEN.findall(rule):
            if word:
                for escape, sign in _ESCAPES.items():
                    word = word.replace(escape, sign)
                self.names[word.strip("_")] = self.names[word] = None
            elif digits:
                number = float(digits) if "." in digits else int(digits)
                self.values += [number, number + 1, number - 1]
            else:
                # Of CEL's escapes, patterns have only the backslash's own.
                text = (single or double).replace("\\\\", "\\")
                self.names[text] = None
                self.values += [text, f"{text}example", f"example{text}"]
                if "matches" in rule:
                    self.values += islice(candidates(Node({"pattern": text}), ""), 1)

    def read_junctors(self, node: Node, depth: int = 0) -> None:
        members = [*chain(*node.junctors.values()), *filter(None, [node.negated])]
        if depth:
            self.names |= dict.fromkeys([*node.required, *node.properties])
            self.groups += [node.required] if node.required else []
            if node.enum or node.pattern or node.format:
                self.values += islice(guesses(node, ""), 3)
            members += filter(None, [*node.properties.values(), node.items])
        for member in members if depth < _DEPTH else ():
            self.read_junctors(member, depth + 1)


# Gives the number of errors in a value, and clues to them.
Evaluate = Callable[[JsonValue], tuple[int, RepairHints]]
# Gives a value for the field of a node, or with a number for that item of a list.
Supply = Callable[[Node, str | int], JsonValue]


def repaired(
    value: JsonValue, node: Node, evaluate: Evaluate, supply: Supply
) -> tuple[JsonValue, bool]:
    """Returns the nearest value that has no errors and True, or else `value` and False."""
    errors, clues = evaluate(value)
    if not errors:
        return value, True
    order, seen = count(), {identity(value)}
    queue = [(errors, next(order), _changes(value, node, "", clues, supply, 0))]
    while queue and len(seen) < TRIES_PER_FIELD:
        level, _, changes = queue[0]
        for changed in changes:
            if identity(changed) in seen:
                continue
            seen.add(identity(changed))
            errors, clues = evaluate(changed)
            if not errors:
                return changed, True
            further = _changes(changed, node, "", clues, supply, 0)
            heapq.heappush(queue, (errors, next(order), further))
            if errors < level or len(seen) >= TRIES_PER_FIELD:
                break
        else:
            heapq.heappop(queue)
    return value, False


def _changes(
    value: JsonValue, node: Node, name: str, clues: RepairHints, supply: Supply, depth: int
) -> Iterator[JsonValue]:
    """Yields values that differ from `value` in one place, and share the rest with it."""
    if depth > _DEPTH:
        return
    if isinstance(value, dict):
        yield from _field_changes(value, node, clues, supply)
        for key, child in value.items():
            if (below := node.field(key)) and (key in clues.names or below is node.values):
                for changed in _changes(child, below, key, clues, supply, depth + 1):
                    yield {**value, key: changed}
    elif isinstance(value, list):
        if node.items and value:
            for changed in _changes(value[-1], node.items, name, clues, supply, depth + 1):
                yield [*value[:-1], changed]
        if node.items:
            yield [*value, supply(node, len(value))]
        yield value[:-1]
    else:
        most = _SCALAR_CHOICES + len(clues.values)
        yield from islice(candidates(node, name, clues.values), most)


def _field_changes(
    value: JsonObject, node: Node, clues: RepairHints, supply: Supply
) -> Iterator[JsonValue]:
    named = [name for name in clues.names if name in node.properties]
    if node.is_map or node.preserves:
        spoken = [each for each in clues.values if isinstance(each, str)]
        named += [*value, *clues.tested, *spoken[:9:3], "key", "1"]
    elif "size" in clues.names:
        named += node.properties
    optional = [name for name in named if name in value and name not in node.required]
    without = {name: child for name, child in value.items() if name not in optional}
    for name in named:
        if name not in value:
            yield value | {name: supply(node, name)}
    for name in reversed(optional):
        yield {key: child for key, child in value.items() if key != name}
    for group in [*clues.groups, *([name] for name in optional), []]:
        if all(name in named for name in group):
            yield without | {n: value[n] if n in value else supply(node, n) for n in group}
