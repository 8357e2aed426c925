"""Checks a value against its schema's OpenAPI keywords, with the errors that the server gives.

Upstream: k8s.io/kube-openapi/pkg/validation/validate
"""

from collections.abc import Iterable
from functools import cached_property

from schemas.apiserver import codes, keywords
from schemas.apiserver.crd.formats import checks_as_string
from schemas.apiserver.list_types import repeats
from schemas.apiserver.release import MODELLED_RELEASE, Release
from schemas.documents import Pointer
from schemas.findings import Code
from schemas.formats.table import Checker, checker_for
from schemas.json_types import JsonObject, JsonValue
from schemas.problems import LimitReached, Problem, object_path, subject
from schemas.structural.node import Node
from schemas.structural.pairing import Pair
from schemas.structural.values import FREE_STEPS, steps_for

ALTERNATIVES_PER_OBJECT = 1_000_000
# The scores of a value that has its type, and of such a string or object.
_OF_ITS_TYPE = 6
_PLAIN_TEXT = _PLAIN_OBJECT = _OF_ITS_TYPE + 1


def validate(
    value: JsonValue, node: Node, pair: Pair | None = None, release: Release = MODELLED_RELEASE
) -> list[Problem]:
    """Checks a value. With a `pair`, an error in a part that is unchanged is only noted."""
    return Validator(value, release).problems(node, pair)


def ratcheted(problem: Problem) -> Problem:
    """The note that takes the place of an error in a value that an update leaves unchanged."""
    message = f"{problem.message} The update may keep it, as it is unchanged."
    return Problem(codes.RATCHETED, message, problem.pointer)


# An error's code, phrase, place and server path. Those of an alternative are seldom shown.
_Unworded = tuple[Code, str, Pointer, str | None]
_Error = Problem | _Unworded


def _worded(error: _Error) -> Problem:
    if isinstance(error, Problem):
        return error
    code, phrase, at, server_path = error
    path = object_path(at)
    message = f"{path or subject(at)} {phrase}."
    return Problem(code, message, at, path if server_path is None else server_path)


class Validator:
    """The validation of one value."""

    def __init__(self, value: JsonValue, release: Release) -> None:
        self._value, self.release = value, release
        self.errors: list[_Error] = []
        self.notes: list[Problem] = []
        self.tried = 0

    def problems(self, node: Node, pair: Pair | None = None) -> list[Problem]:
        self.check(self._value, node, (), pair)
        found = [*map(_worded, self.errors), *self.notes]
        return list(dict.fromkeys(found)) if found[1:] else found

    def checker(self, node: Node) -> Checker | None:
        """The test for a node's format, unless the server takes that format out of the schema."""
        if checker_for(node.format) is not node.checker:
            # A built-in kind's quantities, times and bytes, which Go's own types read.
            return node.checker
        type_name = "" if node.int_or_string else node.declared_type
        return node.checker if checks_as_string(node.format, type_name, self.release) else None

    def add(self, code: Code, phrase: str, at: Pointer, server_path: str | None = None) -> None:
        if code.severity == "error":
            self.errors.append((code, phrase, at, server_path))
        else:
            self.notes.append(Problem(code, f"{subject(at)} {phrase}.", at))

    def add_all(self, faults: Iterable[keywords.Fault], at: Pointer) -> None:
        for fault in faults:
            self.add(*fault, at)

    def check(self, value: JsonValue, node: Node, at: Pointer, pair: Pair | None) -> int:
        """Gives the score by which the server picks the nearest of alternatives that all fail."""
        if type(value) is node.plain_type and pair is None:
            # Most values have the one type that is asked for, and little else to meet.
            if type(value) is str:
                if node.takes_any_text or keywords.is_sound_text(value, node):
                    return _PLAIN_TEXT
            elif type(value) is dict and not node.sizes:
                return _PLAIN_OBJECT + self._fields(value, node, at, None)
            elif type(value) is int and keywords.is_sound_integer(value, node):
                return _OF_ITS_TYPE + 2
            else:
                return _OF_ITS_TYPE + self._by_type(value, node, None, at, None)
        start = len(self.errors)
        checker = self.checker(node) if node.format else None
        if fault := keywords.type_fault(value, node, checker):
            self.add(*fault, at)
        score = int(not fault)
        if value is not None:
            score = score + 1 if node.types or checker else 0
            score += 4 + self._by_type(value, node, checker, at, pair)
            if node.has_junctors:
                score += self._junctors(value, node, at)
        if node.enum and (fault := keywords.enum_fault(value, node)):
            self.add(*fault, at)
        if node.unchecked:
            self.add(codes.NOT_CHECKED, f"was not checked by {', '.join(node.unchecked)}", at)
        if pair and len(self.errors) > start and pair.unchanged:
            self.notes += map(ratcheted, map(_worded, self.errors[start:]))
            del self.errors[start:]
        return score

    def _by_type(
        self, value: JsonValue, node: Node, checker: Checker | None, at: Pointer, pair: Pair | None
    ) -> int:
        if type(value) is str:
            if node.sizes or node.pattern or checker:
                self.add_all(keywords.string_faults(value, node, checker), at)
            return 2 if checker else 1
        if type(value) is int or type(value) is float:
            for code, phrase in keywords.range_faults(value, node, self.release):
                self.add(code, phrase, at, "")
            self.add_all(keywords.number_faults(value, node, self.release), at)
            return 2
        if not isinstance(value, (dict, list)):
            return 0
        if type(value) in node.sizes and not keywords.has_size(value, node):
            self.add_all(keywords.size_faults(value, node), at)
        if isinstance(value, dict):
            return 1 + self._fields(value, node, at, pair)
        if node.keywords.get("uniqueItems") is True:
            self.errors += repeats(value, "is", at)
        score = 2
        if items := node.items:
            for index, item in enumerate(value):
                score += self.check(item, items, (*at, index), pair and pair.child(index))
        return score

    def _fields(self, value: JsonObject, node: Node, at: Pointer, pair: Pair | None) -> int:
        score, properties = 0, node.properties
        for name, child in value.items():
            if field := properties.get(name) or node.values:
                if type(child) is str and (field.takes_any_text or child in field.sure_choices):
                    score += _PLAIN_TEXT
                    continue
                if pair and (at or name not in ("apiVersion", "kind")):
                    score += self.check(child, field, (*at, name), pair.child(name))
                elif type(child) is dict and field.takes_any_object:
                    score += _PLAIN_OBJECT + self._fields(child, field, (*at, name), None)
                else:
                    score += self.check(child, field, (*at, name), None)
            elif node.closed and (at or node.is_crd or name != "metadata"):
                self.add(codes.FIELD_FORBIDDEN, "is not allowed", (*at, name), object_path(at))
        for name in node.required:
            if name not in value:
                self.add(codes.REQUIRED, "is required", (*at, name))
        for name in node.loosely_required:
            if name not in value:
                self.add(codes.MAYBE_REQUIRED, "is missing, and may be required", (*at, name))
        return score

    def _junctors(self, value: JsonValue, node: Node, at: Pointer) -> int:
        """The server names no field for the junctor itself, and ratchets nothing inside one."""
        total = 0
        for keyword, members in node.junctors.items():
            results = []
            for member in members:
                results.append(self._trial(value, member, at))
                if keyword == "anyOf" and not results[-1][1]:
                    break
            passed = [result for result in results if not result[1]]
            if keyword == "allOf":
                holds, kept = len(passed) == len(members), results
            elif passed:
                holds = len(passed) == 1
                kept = passed if holds else []
            else:
                holds, kept = False, [max(results, key=lambda result: result[0])]
            if not holds:
                self.add(codes.ALTERNATIVES, _verdict(keyword, members, len(passed)), at, "")
            for score, errors in kept:
                total += score
                self.errors += errors
        if node.negated and not self._trial(value, node.negated, at)[1]:
            self.add(codes.ALTERNATIVES, "matches the schema under `not`, and must not", at, "")
        return total

    @cached_property
    def _most_trials(self) -> int:
        return steps_for(self._value, ALTERNATIVES_PER_OBJECT)

    def _trial(self, value: JsonValue, node: Node, at: Pointer) -> tuple[int, list[_Error]]:
        self.tried += 1
        if self.tried > FREE_STEPS and self.tried > self._most_trials:
            raise LimitReached(f"Over {self._most_trials:,} alternatives were tried.")
        outer, self.errors = self.errors, []
        score = self.check(value, node, at, None)
        errors, self.errors = self.errors, outer
        return score, errors


def _verdict(keyword: str, members: list[Node], passed: int) -> str:
    needed = {"allOf": "all", "anyOf": "at least one", "oneOf": "exactly one"}[keyword]
    phrase = f"matches {passed} of the {len(members)} schemas under {keyword}, and needs {needed}"
    wanted = [" and ".join(member.required) for member in members if member.required]
    return f"{phrase}. They ask for: {'; '.join(wanted)}" if wanted else phrase
