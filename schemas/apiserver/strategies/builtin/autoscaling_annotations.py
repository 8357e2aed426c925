"""The JSON in which a v1 HorizontalPodAutoscaler's annotations hold v2's metrics and behavior.

Upstream: k8s.io/kubernetes/pkg/apis/autoscaling/v1/conversion.go
"""

import orjson

from schemas.apiserver.go_json import amount_of
from schemas.apiserver.go_structs import GoType
from schemas.apiserver.strategies.builtin.rules import Value
from schemas.formats.quantities import is_quantity
from schemas.json_types import JsonObject, JsonValue, mapping

_RESOURCE = {
    "name": "name",
    "targetAverageUtilization": "target.averageUtilization",
    "targetAverageValue": "target.averageValue",
}
# For each source, its fields in the order in which they are written, and their paths in v2.
_FIELDS = {
    "object": {
        "target": "describedObject",
        "metricName": "metric.name",
        "targetValue": "target.value",
        "selector": "metric.selector",
        "averageValue": "target.averageValue",
    },
    "pods": {
        "metricName": "metric.name",
        "targetAverageValue": "target.averageValue",
        "selector": "metric.selector",
    },
    "resource": _RESOURCE,
    "containerResource": _RESOURCE | {"container": "container"},
    "external": {
        "metricName": "metric.name",
        "metricSelector": "metric.selector",
        "targetValue": "target.value",
        "targetAverageValue": "target.averageValue",
    },
}
_ESCAPES = {ord(sign): f"\\u{ord(sign):04x}" for sign in "<>&\u2028\u2029"}


def _members(json: JsonValue) -> JsonObject:
    """An object's members by their lower-case names, as Go's plain JSON reader ignores case."""
    if json is not None and not isinstance(json, dict):
        raise ValueError("not an object")
    return {name.lower(): each for name, each in mapping(json).items() if each is not None}


def _decoded(json: JsonValue, go_type: GoType) -> JsonValue:
    """Raises ValueError for what does not fit the type."""
    match go_type.form, json:
        case (_, None) | ("string", str()):
            return json
        case "struct", _:
            given = _members(json)
            fields = go_type.fields.items()
            return {name: _decoded(given.get(name.lower()), each.type) for name, each in fields}
        case "list", list(items):
            return [_decoded(each, go_type.element) for each in items]
        case "map", dict(entries):
            return {name: _decoded(each, go_type.element) for name, each in entries.items()}
        case "integer", int(number) if type(number) is int and -(2**31) <= number < 2**31:
            return number
        case "quantity", str() | int() | float() if is_quantity(str(json)):
            return json
    raise ValueError("of another type")


def read_behavior(annotation: str, behavior: Value) -> None:
    """Sets v2's behavior. The server ignores an annotation that it cannot read."""
    try:
        given = mapping(_decoded(orjson.loads(annotation), behavior.type))
    except ValueError:
        return
    if any(each is not None for each in given.values()):
        behavior.set(given)


def read_metrics(annotation: str, metrics: Value) -> None:
    """Sets v2's metrics. The server ignores an annotation that it cannot read."""
    try:
        listed = orjson.loads(annotation)
        if isinstance(listed, list):
            moved: JsonValue = [_as_v2(_members(each)) for each in listed]
            metrics.set(_decoded(moved, metrics.type))
    except ValueError:
        return
    for metric in metrics:
        for source in metric.each(*_FIELDS):
            _complete_target(source)


def _as_v2(metric: JsonObject) -> JsonObject:
    converted: JsonObject = {"type": metric.get("type")}
    for name, fields in _FIELDS.items():
        if name.lower() not in metric:
            continue
        given = _members(metric[name.lower()])
        source: JsonObject = {"metric": {}, "target": {}}
        for field, path in fields.items():
            holder, _, last = path.rpartition(".")
            parent = source[holder] if holder else source
            assert isinstance(parent, dict)
            parent[last] = given.get(field.lower())
        converted[name] = source
    return converted


def _complete_target(source: Value) -> None:
    """v1 has no type of target, and two of its quantities are always there."""
    target = source["target"]
    if source.name == "pods":
        target["averageValue"].default("0")
    is_average = target["averageValue"].is_set
    if source.name == "object":
        target["value"].default("0")
        if is_average and source.minor >= 36 and not amount_of(target["value"].text):
            target["value"].drop()
    # The type is checked, but v1 never shows it.
    target["type"].set("AverageValue" if is_average else "Value")


def _encoded(json: JsonValue) -> str:
    return orjson.dumps(json).decode().translate(_ESCAPES)


def _in_go_order(value: Value) -> JsonValue:
    if value.type.name.endswith(".CrossVersionObjectReference"):
        order = ["kind", "name", "apiVersion"]
    elif value.type.form == "struct":
        order = ["matchLabels", "matchExpressions", "key", "operator", "values"]
    elif value.type.form == "map":
        order = sorted(each.name for each in value)
    else:
        return [*map(_in_go_order, value)] if value.type.form == "list" else value.json
    return {name: _in_go_order(value[name]) for name in order if value[name].is_set}


def metrics_annotation(metrics: list[Value]) -> str:
    """Valid metrics of v2, as the server writes them."""
    written: list[JsonValue] = []
    for metric in metrics:
        (source,) = metric.each(*_FIELDS)
        if source.name == "object":
            source["target.value"].default("0")
        fields: JsonObject = {
            field: _in_go_order(source[path])
            for field, path in _FIELDS[source.name].items()
            if source[path].is_set
        }
        written.append({"type": metric["type"].text, source.name: fields})
    return _encoded(written)


def _exported(struct: Value, *names: str) -> JsonObject:
    """Go writes a struct that has no tags with every field, under its name in Go."""
    known = (name for name in names if name in struct.type.fields)
    return {name[0].upper() + name[1:]: struct[name].json for name in known}


def behavior_annotation(behavior: Value) -> str:
    """A valid behavior of v2 that has its defaults, as the server writes it."""
    written: JsonObject = {}
    for name in ("scaleUp", "scaleDown"):
        scaling = behavior[name]
        fields = _exported(
            scaling, "stabilizationWindowSeconds", "selectPolicy", "policies", "tolerance"
        )
        policies = scaling["policies"]
        fields["Policies"] = [
            _exported(each, "type", "value", "periodSeconds") for each in policies
        ]
        written[f"S{name[1:]}"] = fields
    return _encoded(written)
