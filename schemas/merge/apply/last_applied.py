"""How the server eases the move from client-side apply, for the manager named kubectl alone."""

import json

from schemas.json_types import JsonObject, JsonValue, mapping, text, value_at
from schemas.merge.apply.changes import changes
from schemas.merge.apply.paths import Path
from schemas.merge.apply.type_check import type_problems
from schemas.merge.apply.walking import claimed
from schemas.merge.go_json import go_json
from schemas.problems import LimitReached
from schemas.server_limits import ANNOTATION_BYTES, LAST_APPLIED
from schemas.structural.node import Node
from schemas.structural.values import received

KUBECTL = "kubectl"


def _annotations(value: JsonValue) -> JsonObject:
    return dict(mapping(value_at(value, ("metadata", "annotations"))))


def _annotated(value: JsonObject, annotations: JsonObject) -> JsonObject:
    return value | {"metadata": mapping(value["metadata"]) | {"annotations": annotations}}


def free_to_take(live: JsonObject, node: Node) -> set[Path]:
    """The fields that still have the value that client-side apply gave them."""
    try:
        last = mapping(received(json.loads(text(_annotations(live).get(LAST_APPLIED)))))
    except (ValueError, RecursionError, LimitReached):
        return set()
    if last.get("apiVersion") != live.get("apiVersion"):
        return set()
    if any(type_problems(last, node)) or any(type_problems(live, node)):
        return set()
    changed = changes(last, live, node)
    return claimed(last, node) - changed.written - changed.removed


def with_last_applied(value: JsonObject, applied: JsonObject) -> JsonObject:
    """An annotation that is there is kept current, so that client-side apply still works."""
    annotations, own = _annotations(value), _annotations(applied)
    if not annotations.get(LAST_APPLIED):
        return value
    if own.pop(LAST_APPLIED, None) is not None:
        applied = _annotated(applied, own)
    annotations[LAST_APPLIED] = go_json(applied) + "\n"
    if sum(len(f"{key}{each}".encode()) for key, each in annotations.items()) > ANNOTATION_BYTES:
        del annotations[LAST_APPLIED]
    return _annotated(value, annotations)
