"""Runs the rules of one schema on one value, within the object's budget."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

from schemas.cel import codes, limits
from schemas.cel.compiler import TOO_DEEP, Compiled, Expression, compiled, described
from schemas.cel.errors import Aborted, Failure, OverLimit, Refused, Unsupported
from schemas.cel.field_paths import FieldPath, read_field_path
from schemas.cel.rule_fields import REASONS
from schemas.cel.runtime.text import SPACES, quoted
from schemas.cel.runtime.values import NOTHING, Maybe
from schemas.cel.structure import Schema, text
from schemas.cel.types import BOOL, STRING, Shape
from schemas.findings import Code

_STOPPED = "no further validation rules will be run"
_NO_BUDGET = f"failed due to running out of cost budget, {_STOPPED}"
_OVER_LIMIT = f"{_STOPPED} due to call cost exceeds limit for"
_NO_OLD_SELF = Failure("no such attribute(s): oldSelf")
_HERE = FieldPath((), "")


class Rule:
    def __init__(self, entry: Schema, schema: Schema, shape: Shape) -> None:
        self.source, self.message_source = text(entry, "rule"), text(entry, "messageExpression")
        self.optional_old = entry.get("optionalOldSelf") is True
        self.shape = shape
        self.test = compiled(self.source, shape, BOOL, self.optional_old, True)
        self.label = (text(entry, "message") or self.source).strip(SPACES)
        self.message = self.label if text(entry, "message") else f"failed rule: {self.label}"
        self.reason = entry["reason"] if entry.get("reason") in REASONS else "FieldValueInvalid"
        try:
            self.field = read_field_path(text(entry, "fieldPath"), schema)
        except ValueError:
            self.field = _HERE

    @property
    def uses_old_self(self) -> bool:
        return isinstance(self.test, Expression) and self.test.uses_old_self

    @property
    def wording(self) -> Compiled:
        return compiled(self.message_source, self.shape, STRING, self.optional_old, True)


class Complaint(NamedTuple):
    code: Code
    message: str
    rule: str = ""
    field: FieldPath = _HERE
    reason: str = "FieldValueInvalid"
    can_ratchet: bool = False


class Judge:
    """Keeps the budget of one object. Once that is overdrawn, no more rules run."""

    def __init__(self) -> None:
        self.budget = limits.COST_PER_OBJECT

    def complaints(self, rules: list[Rule], value: Any, old: Any) -> Iterator[Complaint]:
        """`old` is None where there is no old value."""
        if self.budget == 0:
            yield self._stop(f"validation {_NO_BUDGET}")
        if not any(rule.uses_old_self for rule in rules):
            old = None
        for rule in rules:
            if self.budget < 0:
                return
            if old is None and rule.uses_old_self and not rule.optional_old:
                continue
            try:
                if complaint := self._judge(rule, value, old):
                    yield complaint._replace(rule=rule.source)
            except (Unsupported, RecursionError) as reason:
                why = reason if isinstance(reason, Unsupported) else TOO_DEEP
                message = f"rule not checked, as {why}: {rule.label}"
                yield Complaint(codes.RULE_NOT_CHECKED, message, rule.source)

    def _stop(self, message: str) -> Complaint:
        self.budget = -1
        return Complaint(codes.RULE_OVER_LIMIT, message)

    def _judge(self, rule: Rule, value: Any, old: Any) -> Complaint | None:
        if isinstance(rule.test, Unsupported):
            raise Unsupported(*rule.test.args)
        if isinstance(rule.test, Refused):
            message = f"rule compile error: {described(rule.test, rule.source)}"
            return Complaint(codes.RULE_ERROR, message)
        plain_old = _NO_OLD_SELF if old is None else old
        old_self = (NOTHING if old is None else Maybe(old)) if rule.optional_old else plain_old
        result, cost = rule.test.program.run(value, old_self)
        self.budget -= cost
        if self.budget < 0:
            return self._stop(f"validation {_NO_BUDGET}")
        if result is True:
            return None
        if isinstance(result, OverLimit):
            return self._stop(f"'{result}': {_OVER_LIMIT} rule: {rule.label}")
        if isinstance(result, Failure | Aborted):
            return Complaint(codes.RULE_ERROR, _evaluation_error(str(result), rule.label))
        # The server never wraps oldSelf for a messageExpression, though it types it as wrapped.
        complaint = self._failed(rule, value, plain_old)
        return complaint._replace(field=rule.field, can_ratchet=not rule.uses_old_self)

    def _failed(self, rule: Rule, value: Any, old: Any) -> Complaint:
        message = rule.message
        if rule.message_source and isinstance(wording := rule.wording, Expression):
            try:
                result, cost = wording.program.run(value, old)
            except Unsupported:
                result, cost = None, 0
            self.budget -= cost
            if self.budget < 0:
                return self._stop(f"messageExpression evaluation {_NO_BUDGET}")
            if isinstance(result, OverLimit):
                return self._stop(f"{_OVER_LIMIT} messageExpression: {quoted(rule.message_source)}")
            message = _usable(result) or message
        return Complaint(codes.RULE_FAILED, message, reason=rule.reason)


def _evaluation_error(error: str, label: str) -> str:
    if error.startswith("no such overload"):
        detail = "call arguments did not match a supported operator, function or macro signature"
        return f"'{error}': {detail} for rule: {label}"
    return f"{error} evaluating rule: {label}"


def _usable(message: Any) -> str:
    trimmed = message.strip(SPACES) if isinstance(message, str) else ""
    too_long = len(trimmed.encode(errors="replace")) > limits.MESSAGE_BYTES
    return "" if too_long or "\n" in trimmed else trimmed
