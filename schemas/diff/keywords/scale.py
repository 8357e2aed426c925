"""Works out which values the scale subresource makes the server refuse."""

from collections.abc import Iterator

from schemas.apiserver.scale import MOST_REPLICAS, scale_problems
from schemas.diff.changes import Steps
from schemas.diff.side_schema import SideSchema
from schemas.json_types import JsonObject, JsonValue, mapping, text

_TYPES = {
    "specReplicasPath": "integer",
    "statusReplicasPath": "integer",
    "labelSelectorPath": "string",
}


def steps_of(path: JsonValue) -> Steps:
    return tuple(text(path).removeprefix(".").split("."))


def _along(schema: SideSchema | None, steps: Steps) -> Iterator[SideSchema | None]:
    for step in steps:
        yield (schema := schema and schema.field(step))


def has_expected_type(root: SideSchema, keyword: str, path: JsonValue) -> bool:
    *holders, leaf = _along(root, steps_of(path))
    is_reached = all(each is None or each.json_types == {"object"} for each in holders)
    return is_reached and (leaf is None or leaf.json_types == {_TYPES.get(keyword)})


def may_be_refused(root: SideSchema, keyword: str, path: JsonValue) -> bool:
    """Whether a field of the right type may hold a null, or a count that scale does not take."""
    *_, leaf = _along(root, steps_of(path))
    if leaf is None or leaf.nullable or _TYPES.get(keyword) != "integer":
        return bool(leaf and leaf.nullable)
    least, most = leaf.minimum, leaf.maximum
    return least is None or most is None or least < 0 or most > MOST_REPLICAS


def refuses_default(scale: JsonObject, steps: Steps, field: SideSchema) -> bool:
    """Whether the default of the field at `steps` is a value that scale refuses."""
    for keyword, path in scale.items():
        if steps_of(path)[: len(steps)] == steps and field.default is not None:
            value = field.defaulted(field.default)
            for step in reversed(steps):
                value = {step: value}
            if any(scale_problems(mapping(value), {keyword: path})):
                return True
    return False
