"""Corrects values that were written with quotes where their type needs none, or the reverse."""

import json
import re

from schemas.json_types import JsonObject, JsonValue, text

_FORMS = {"integer": r"0|-?[1-9]\d{0,18}", "boolean": "true|false"}


def retyped(values: list[JsonValue], schema: JsonObject) -> list[JsonValue]:
    """The values in the schema's type, or none if that takes more than a change of quotes."""
    if any(isinstance(each, list | dict) for each in values):
        return []
    texts = [each if isinstance(each, str) else json.dumps(each) for each in values]
    if schema.get("type") == "string":
        return list(texts)
    form = _FORMS.get(text(schema.get("type")))
    if form and all(re.fullmatch(form, each.lower(), re.ASCII) for each in texts):
        return [json.loads(each.lower()) for each in texts]
    return []
