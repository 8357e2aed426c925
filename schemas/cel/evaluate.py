"""Runs the rules of one schema on one value, within the object's budget."""

from dataclasses import replace

from schemas.apiserver.release import Feature, Release
from schemas.cel import codes, limits
from schemas.cel.compiler import TOO_DEEP, Expression, compiled, described
from schemas.cel.environment import rule_environment
from schemas.cel.errors import Aborted, CompileError, CostLimitExceeded, EvalError, Unsupported
from schemas.cel.field_paths import FieldPath, read_field_path
from schemas.cel.runtime.text import SPACES, quoted
from schemas.cel.runtime.values import OPTIONAL_NONE, OptionalValue, Value
from schemas.cel.types import BOOL, STRING, DeclType
from schemas.json_types import JsonObject, text
from schemas.problems import Problem
from schemas.structural.node import Node

_STOPPED = "no further validation rules will be run"
_NO_BUDGET = f"failed due to running out of cost budget, {_STOPPED}"
_OVER_LIMIT = f"{_STOPPED} due to call cost exceeds limit for"
_NO_OLD_SELF = EvalError("no such attribute(s): oldSelf")


class Rule:
    """One entry of x-kubernetes-validations, compiled as a stored rule is."""

    def __init__(self, entry: JsonObject, node: Node, own: DeclType, release: Release) -> None:
        self.source, message = text(entry.get("rule")), text(entry.get("message"))
        self.message_source = text(entry.get("messageExpression"))
        is_optional = entry.get("optionalOldSelf") is True
        self.optional_old = is_optional and release.has(Feature.OPTIONAL_OLD_SELF)
        self.environment = rule_environment(own, self.optional_old, stored=True)
        # What compiles as a new rule is the same when stored, and a CRD's check may have done so.
        self.test = compiled(self.source, self.environment._replace(stored=False), BOOL, release)
        if not isinstance(self.test, Expression):
            self.test = compiled(self.source, self.environment, BOOL, release)
        self.uses_old_self = isinstance(self.test, Expression) and "oldSelf" in self.test.names
        self.label = (message or self.source).strip(SPACES)
        self.message = self.label if message else f"failed rule: {self.label}"
        try:
            self.field = read_field_path(text(entry.get("fieldPath")), node)
        except ValueError:
            self.field = FieldPath((), "")


class Evaluator:
    """Keeps the budget of one object. Once that is overdrawn, no more rules run."""

    def __init__(self, release: Release) -> None:
        self.release, self.budget = release, limits.COST_PER_OBJECT

    def problems(self, rules: list[Rule], value: Value, old: Value) -> list[tuple[Problem, bool]]:
        """Each problem, and whether ratcheting can excuse it. `old` is None if there is none."""
        found = [(self._stop(f"validation {_NO_BUDGET}"), False)] if self.budget == 0 else []
        if old is not None and not any(rule.uses_old_self for rule in rules):
            old = None
        for rule in rules:
            if self.budget < 0:
                break
            if old is None and rule.uses_old_self and not rule.optional_old:
                continue
            try:
                problem = self._evaluate(rule, value, old)
            except (Unsupported, RecursionError) as reason:
                why = reason if isinstance(reason, Unsupported) else TOO_DEEP
                message = f"rule not checked, as {why}: {rule.label}"
                problem = Problem(codes.RULE_NOT_CHECKED, message)
            if problem:
                is_excusable = problem.server_path is not None and not rule.uses_old_self
                found.append((replace(problem, rule=rule.source), is_excusable))
        return found

    def _stop(self, message: str) -> Problem:
        self.budget = -1
        return Problem(codes.RULE_OVER_LIMIT, message)

    def _evaluate(self, rule: Rule, value: Value, old: Value) -> Problem | None:
        """Only the problem of a rule that ran and was false has a path: its `fieldPath`."""
        if isinstance(rule.test, Unsupported):
            raise Unsupported(*rule.test.args)
        if isinstance(rule.test, CompileError):
            message = f"rule compile error: {described(rule.test, rule.source)}"
            return Problem(codes.RULE_ERROR, message)
        plain_old = _NO_OLD_SELF if old is None else old
        wrapped_old = OPTIONAL_NONE if old is None else OptionalValue(old)
        seen_old = wrapped_old if rule.optional_old else plain_old
        result, cost = rule.test.program.run(self.release, value, seen_old)
        self.budget -= cost
        if self.budget < 0:
            return self._stop(f"validation {_NO_BUDGET}")
        if result is True:
            return None
        if isinstance(result, CostLimitExceeded):
            return self._stop(f"'{result}': {_OVER_LIMIT} rule: {rule.label}")
        if isinstance(result, EvalError | Aborted):
            return Problem(codes.RULE_ERROR, _evaluation_error(str(result), rule.label))
        # The server never wraps oldSelf for a messageExpression, though it types it as wrapped.
        problem = self._failed(rule, value, plain_old)
        return replace(problem, pointer=rule.field.keys, server_path=rule.field.text)

    def _failed(self, rule: Rule, value: Value, old: Value) -> Problem:
        message, source = rule.message, rule.message_source
        wording = source and compiled(source, rule.environment, STRING, self.release)
        if isinstance(wording, Expression):
            try:
                result, cost = wording.program.run(self.release, value, old)
            except Unsupported:
                result, cost = None, 0
            self.budget -= cost
            if self.budget < 0:
                return self._stop(f"messageExpression evaluation {_NO_BUDGET}")
            if isinstance(result, CostLimitExceeded):
                return self._stop(f"{_OVER_LIMIT} messageExpression: {quoted(rule.message_source)}")
            message = _usable(result) or message
        return Problem(codes.RULE_FAILED, message)


def _evaluation_error(error: str, label: str) -> str:
    if error.startswith("no such overload"):
        detail = "call arguments did not match a supported operator, function or macro signature"
        return f"'{error}': {detail} for rule: {label}"
    return f"{error} evaluating rule: {label}"


def _usable(message: object) -> str:
    trimmed = message.strip(SPACES) if isinstance(message, str) else ""
    too_long = len(trimmed.encode(errors="replace")) > limits.MESSAGE_BYTES
    return "" if too_long or "\n" in trimmed else trimmed
