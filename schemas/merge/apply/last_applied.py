"""How the server eases the move from client-side apply, for the manager named kubectl alone."""

from __future__ import annotations

import json
from typing import Any

from schemas.merge.apply.changes import changes
from schemas.merge.apply.fit import misfits
from schemas.merge.apply.paths import Path
from schemas.merge.apply.places import claimed
from schemas.merge.apply.shapes import Shape
from schemas.merge.go_json import go_json
from schemas.model import mapping, text, value_at
from schemas.problems import LimitReached
from schemas.server_limits import ANNOTATION_BYTES, LAST_APPLIED
from schemas.structural.values import received

KUBECTL = "kubectl"


def _annotations(value: Any) -> dict[str, Any]:
    return dict(mapping(value_at(value, ("metadata", "annotations"))))


def _annotated(value: dict[str, Any], annotations: dict[str, Any]) -> dict[str, Any]:
    return value | {"metadata": value["metadata"] | {"annotations": annotations}}


def free_to_take(live: dict[str, Any], shape: Shape) -> set[Path]:
    """The fields that still have the value that client-side apply gave them."""
    try:
        last = mapping(received(json.loads(text(_annotations(live).get(LAST_APPLIED)))))
    except (ValueError, RecursionError, LimitReached):
        return set()
    if last.get("apiVersion") != live.get("apiVersion"):
        return set()
    if any(misfits(last, shape)) or any(misfits(live, shape)):
        return set()
    changed = changes(last, live, shape)
    return claimed(last, shape) - changed.written - changed.removed


def with_last_applied(value: dict[str, Any], applied: dict[str, Any]) -> dict[str, Any]:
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
