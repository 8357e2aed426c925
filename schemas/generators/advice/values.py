"""Default and pattern markers for which the server refuses the CRD."""

import json
import re

from schemas import paths
from schemas.findings import Fix
from schemas.formats import pattern_problem
from schemas.generators.advice import codes
from schemas.generators.advice.review import FieldLevel, Review
from schemas.generators.advice.rewrite import Rewrite
from schemas.generators.markers import Marker
from schemas.json_types import JsonObject, JsonValue, mapping, text
from schemas.lint.retyping import retyped
from schemas.problems import LimitReached
from schemas.structural.node import Node

# Loading RE2 takes longer than a small preview, so a pattern that is plainly sound skips it.
_PLAIN_PATTERN = re.compile(
    r"\^?(?:(?:[\w /:@=,-]|\\[.dws/-]|\.|\[\^?(?:a-z|A-Z|0-9|[\w./:])+-?\])[*+?]?)*\$?"
)


def check_values(review: Review) -> None:
    for levels in review.levels.values():
        for level in levels:
            if level.setting("pattern"):
                _check_pattern(review, level)
            # The server never looks at the defaults below a map.
            if level.setting("default") and paths.VALUES not in level.path:
                _check_default(review, level)


def _check_pattern(review: Review, level: FieldLevel) -> None:
    pattern = text(level.schema.get("pattern"))
    if _PLAIN_PATTERN.fullmatch(pattern):
        return
    if (reason := pattern_problem(pattern)) and "too large" not in reason:
        message = (
            f"The server refuses the pattern of {level.path} ({reason}). It uses Go's regular "
            "expressions, which have no lookaround or backreferences."
        )
        review.report(codes.SCHEMA_REFUSED, message, level.span_of("pattern"), level.path)


def _check_default(review: Review, level: FieldLevel) -> None:
    schema, markers = level.schema, level.setting("default")
    if schema.get("default") is not None and (fault := _fault(schema["default"], schema)):
        marker = max(reversed(markers), key=lambda each: each.definition.priority)
        message = f"The server refuses the CRD because of {level.path}. {fault}"
        remove = Rewrite(review).remove_markers(markers).fix("Remove the default")
        fixes = [_corrected_default(review, marker, schema), remove]
        review.report(codes.DEFAULT_REFUSED, message, marker.comment.span, level.path, fixes)


def _fault(value: JsonValue, schema: JsonObject) -> str | None:
    # Only source with a default pays for loading the validator.
    from schemas.apiserver.crd.defaults import default_fault

    try:
        return default_fault(value, schema)
    except (LimitReached, RecursionError):
        # The verdict on the whole CRD says that it was not checked.
        return None


def _corrected_default(review: Review, marker: Marker, schema: JsonObject) -> Fix | None:
    node, value = Node(schema), schema["default"]
    candidates = retyped([value], schema)
    if isinstance(value, str):
        bare = value.strip("'")
        candidates += [bare, *(each for each in node.enum if str(each).lower() == bare.lower())]
    if node.type == "array":
        candidates.append([] if value in ({}, "[]") else [value])
    elif isinstance(value, dict) or value == "{}":
        # The server checks a default before it fills in the defaults of the fields inside.
        inner = {k: node.properties[k].default for k in node.required if k in node.properties}
        candidates.append(inner | mapping(value))
    for candidate in candidates:
        if not _fault(candidate, schema):
            is_json = isinstance(candidate, list | dict) or marker.definition.name == "default"
            written = json.dumps(candidate, ensure_ascii=False)
            new = f"+{'' if is_json else 'kubebuilder:'}default={written}"
            return Rewrite(review).respell(marker.comment, new)
    return None
