"""What the server asks of a rule's fields before it compiles anything."""

from collections.abc import Iterator

from schemas.cel.field_paths import read_field_path
from schemas.cel.runtime.text import SPACES
from schemas.json_types import JsonObject, text
from schemas.structural.node import Node

_REASONS = ("FieldValueDuplicate", "FieldValueForbidden", "FieldValueInvalid", "FieldValueRequired")


def _is_multiline(value: str) -> bool:
    return "\n" in value or "\r" in value


def field_problems(rule: JsonObject, node: Node) -> Iterator[tuple[str, str]]:
    """Each faulty field of the rule, with what is wrong."""
    source, message = text(rule.get("rule")).strip(SPACES), text(rule.get("message")).strip(SPACES)
    if not source:
        yield "rule", "The rule has no expression."
    elif text(rule.get("message")) and not message:
        yield "message", "The message must not be blank."
    elif _is_multiline(message):
        yield "message", "The message must be one line."
    elif _is_multiline(source) and not message:
        yield "message", "A rule of several lines needs a message."
    if (wording := text(rule.get("messageExpression"))) and not wording.strip(SPACES):
        yield "messageExpression", "The messageExpression must not be blank."
    if rule.get("reason") is not None and rule["reason"] not in _REASONS:
        yield "reason", f"The reason must be one of {', '.join(_REASONS)}."
    if path := text(rule.get("fieldPath")):
        if not path.strip(SPACES):
            yield "fieldPath", "The fieldPath must not be blank."
        if _is_multiline(path):
            yield "fieldPath", "The fieldPath must be one line."
        try:
            read_field_path(path, node)
        except ValueError as reason:
            yield "fieldPath", f"The fieldPath must lead to a field below the rule: {reason}."
