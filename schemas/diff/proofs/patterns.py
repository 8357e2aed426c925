"""Decides whether one pattern matches every string that another does, by running automata."""

import re
from collections.abc import Iterable
from functools import lru_cache

from schemas.formats import pattern_syntax
from schemas.formats.pattern_syntax import END_OF_UNICODE, Characters, Part
from schemas.formats.patterns import compile_pattern

STATES_PER_PATTERN, STEPS_PER_COMPARISON = 5_000, 300_000

States = frozenset[int]

_EVERYTHING = Characters(((0, END_OF_UNICODE),))
# Python's parser reads the pattern. These it lacks, or reads otherwise than RE2 does.
_FOREIGN = re.compile(r"\\[dDsSwWtnr\W_]|(\\.|\(\?(?!:|P<)|\[:\^?\w+:\]|\{,|\{(?:\d+,)?0\d)")
_PLAINEST = "a1A-._/: "


class Undecided(Exception):
    """A pattern has syntax that is not followed here, or the comparison is past its limit."""


@lru_cache(1024)
def lost_string(old: str, new: str) -> str | type[Undecided] | None:
    """The shortest string that matches `old` and not `new`, or None if there is none."""
    try:
        return _search(_Automaton(old), _Automaton(new))
    except (Undecided, RecursionError):
        return Undecided


def _search(old: "_Automaton", new: "_Automaton") -> str | None:
    moves = (*old.moves.values(), *new.moves.values())
    alphabet = _alphabet({characters for characters, _ in moves})
    first = old.closure([0], "^"), new.closure([0], "^")
    pending, seen, steps = [(first, "")], set(), 0
    for (was, now), string in pending:
        anchors = "$" if string else "^$"
        if old.final in old.closure(was, anchors) and new.final not in new.closure(now, anchors):
            return string
        for code_point in alphabet:
            steps += len(was) + len(now)
            pair = old.after(was, code_point), new.after(now, code_point)
            if pair not in seen and new.final not in pair[1]:
                seen.add(pair)
                pending.append((pair, string + chr(code_point)))
        if steps > STEPS_PER_COMPARISON:
            raise Undecided
    return None


def _alphabet(classes: set[Characters]) -> list[int]:
    """One character for all those that no class tells apart, a readable one if there is any."""
    edges = {edge for each in classes for pair in each.ranges for edge in pair} | {0, 33, 0xE000}
    found: dict[tuple[bool, ...], int] = {}
    for code_point in (*map(ord, _PLAINEST), *sorted(edges, key=lambda edge: (edge < 32, edge))):
        if code_point < END_OF_UNICODE and not 0xD800 <= code_point < 0xE000:
            found.setdefault(tuple(each.has(code_point) for each in classes), code_point)
    return list(found.values())


class _Automaton:
    """Takes the strings that hold a match. It starts in state 0."""

    def __init__(self, pattern: str) -> None:
        is_foreign = not compile_pattern(pattern) or any(_FOREIGN.findall(pattern))
        if is_foreign or (parts := pattern_syntax.parse_pattern(pattern)) is None:
            raise Undecided
        # For each state, those that it leads to without a character, and the anchor on the way.
        self.links: list[list[tuple[str, int]]] = [[]]
        self.moves: dict[int, tuple[Characters, int]] = {0: (_EVERYTHING, 0)}
        self.final = self._state(self._sequence(parts, 0))
        self.moves[self.final] = _EVERYTHING, self.final

    def closure(self, states: Iterable[int], anchors: str = "") -> States:
        pending = list(states)
        found = set(pending)
        for state in pending:
            for anchor, target in self.links[state]:
                if anchor in anchors and target not in found:
                    found.add(target)
                    pending.append(target)
        return frozenset(found)

    def after(self, states: States, code_point: int) -> States:
        moves = (self.moves[state] for state in states if state in self.moves)
        return self.closure(target for characters, target in moves if characters.has(code_point))

    def _state(self, *sources: int, anchor: str = "") -> int:
        state = len(self.links)
        if state > STATES_PER_PATTERN:
            raise Undecided
        self.links.append([])
        for source in sources:
            self.links[source].append((anchor, state))
        return state

    def _sequence(self, parts: list[Part], state: int) -> int:
        state = self._state(state)
        for part in parts:
            state = self._part(part, state)
        return state

    def _part(self, part: Part, state: int) -> int:
        """Adds a part after a state that has no move yet, and gives such a state at its end."""
        if isinstance(part, pattern_syntax.Alternatives):
            return self._state(*(self._sequence(each, state) for each in part.choices))
        if isinstance(part, pattern_syntax.Assertion):
            if not part.sign:
                raise Undecided
            return self._state(state, anchor=part.sign)
        if isinstance(part, pattern_syntax.Repeat):
            return self._repeat(state, *part)
        self.moves[state] = part, self._state()
        return self.moves[state][1]

    def _repeat(self, state: int, least: int, most: int | None, body: list[Part]) -> int:
        for _ in range(least):
            state = self._sequence(body, state)
        exits = [self._state(state)]
        if most is None:
            self.links[self._sequence(body, exits[0])].append(("", exits[0]))
        else:
            for _ in range(most - least):
                exits.append(self._sequence(body, exits[-1]))
        return self._state(*exits)
