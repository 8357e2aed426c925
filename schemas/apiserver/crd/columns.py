"""Paths from a version into its objects: printer columns, scaling and selectable fields."""

import re
from collections.abc import Iterator

from schemas.apiserver.crd import codes
from schemas.apiserver.crd.messages import listed, refusal, suggestion
from schemas.caching.patterns import lazy_pattern
from schemas.json_types import JsonObject, mapping, text
from schemas.problems import Problem

SELECTABLE_FIELDS = 8
COLUMN_TYPES = ("string", "integer", "number", "boolean", "date")
COLUMN_FORMATS = ("int32", "int64", "float", "double", "byte", "date", "date-time", "password")
SCALE_PATHS = {
    "specReplicasPath": (".spec.",),
    "statusReplicasPath": (".status.",),
    "labelSelectorPath": (".spec.", ".status."),
}
_TOKEN = lazy_pattern(r"'.*?(?<!\\)'|'.*|[.\[\]]|[^.\[\]]+", re.DOTALL)


def column_problems(columns: list[JsonObject]) -> Iterator[Problem]:
    for index, column in enumerate(columns):
        if "name" not in column:
            yield refusal(codes.COLUMN, "Give the column a `name`.", index, "name")
        if column.get("type") not in COLUMN_TYPES:
            message = f"A column's `type` must be {listed(COLUMN_TYPES, 'or')}."
            yield refusal(codes.COLUMN, message, index, "type")
        if "format" in column and column["format"] not in COLUMN_FORMATS:
            message = f"A column's `format` must be {listed(COLUMN_FORMATS, 'or')}."
            yield refusal(codes.COLUMN, message, index, "format")
        if not text(column.get("jsonPath")).startswith("."):
            message = "Give the column a `jsonPath` that starts with a dot, such as `.spec.size`."
            yield refusal(codes.COLUMN, message, index, "jsonPath", server=f"[{index}].JSONPath")


def scale_problems(subresources: JsonObject) -> Iterator[Problem]:
    if "scale" not in subresources:
        return
    for key, starts in SCALE_PATHS.items():
        path = text(mapping(subresources["scale"]).get(key))
        if not path.startswith(starts) and (path or key != "labelSelectorPath"):
            message = f"`{key}` must be a path that starts with `{'` or `'.join(starts)}`."
            yield refusal(codes.SUBRESOURCE, message, "scale", key)


def selectable_problems(fields: list[JsonObject], schema: JsonObject) -> Iterator[Problem]:
    seen: set[str] = set()
    for index, field in enumerate(fields):
        path = text(field.get("jsonPath"))
        try:
            found = _field_at(path, schema)
        except LookupError as fault:
            yield refusal(codes.SELECTABLE, fault.args[0], index, "jsonPath")
            continue
        if path.split(".")[1] == "metadata" and schema.get("properties"):
            message = (
                "Fields of metadata cannot be listed. Name and namespace are selectable anyway."
            )
            yield refusal(codes.SELECTABLE, message, index, "jsonPath")
        elif found.get("type") not in ("string", "integer", "boolean"):
            message = f"`{path}` is not a string, integer or boolean. Choose a field that is."
            yield refusal(codes.SELECTABLE, message, index, "jsonPath")
        elif path in seen:
            yield refusal(codes.SELECTABLE, f"`{path}` is listed twice.", index, "jsonPath")
        seen.add(path)
    if len(seen) > SELECTABLE_FIELDS:
        message = f"A version has at most {SELECTABLE_FIELDS} selectable fields, not {len(seen)}."
        yield refusal(codes.SELECTABLE, message)


def _field_at(path: str, schema: JsonObject) -> JsonObject:
    tokens = _TOKEN.findall(path)
    if len(tokens) % 2 or set(tokens[::2]) != {"."}:
        raise LookupError("Write `jsonPath` with dots and no brackets, such as `.spec.color`.")
    for name in tokens[1::2]:
        properties, values = mapping(schema.get("properties")), schema.get("additionalProperties")
        if name in properties:
            schema = mapping(properties[name])
        elif properties or values is None:
            mend = suggestion(name, properties, "Declare it, or remove the path.")
            raise LookupError(f"The schema has no `{name}` on the path `{path}`. {mend}")
        else:
            schema = mapping(values)
    return schema
