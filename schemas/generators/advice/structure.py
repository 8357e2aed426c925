"""Markers that make a schema which the server refuses, or in which it keeps nothing."""

import json

from schemas import paths
from schemas.apiserver.crd.written_schema import TYPES
from schemas.extensions import EMBEDDED, INT_OR_STRING, MAP_TYPE, PRESERVE
from schemas.findings import Fix
from schemas.formats import pattern_problem
from schemas.generators.advice import codes, go_types
from schemas.generators.advice.keywords import (
    EMBED,
    KEEP_UNKNOWN,
    SCHEMALESS,
    TYPE_OBJECT,
    is_untyped,
    item_type,
    keeps_nothing,
    needs_a_type,
    on_items,
)
from schemas.generators.advice.review import FieldLevel, Review
from schemas.generators.advice.rewrite import Rewrite
from schemas.generators.advice.spelling import meant_type
from schemas.generators.declarations import Named, Struct
from schemas.generators.markers import Marker
from schemas.json_types import JsonObject, JsonValue, mapping, text
from schemas.lint.rules.no_valid_value import retyped
from schemas.problems import LimitReached
from schemas.structural.node import Node

_ENCODED_AS_SCALARS = (go_types.QUANTITY, go_types.INT_OR_STRING, go_types.META_DURATION)


def check_structure(review: Review) -> None:
    for use, levels in review.levels.items():
        for level in levels if use not in review.reported_uses else ():
            if level.markers:
                _check_type(review, level)
                _check_extensions(review, level)
            _check_content(review, level)
            if level.types and level.expr in _ENCODED_AS_SCALARS:
                _check_redefinition(review, level)


def _refused(
    review: Review, level: FieldLevel, keyword: str, fault: str, *fixes: Fix | None
) -> None:
    message = f"{level.path} {fault}, so the server refuses the CRD."
    review.report(codes.SCHEMA_REFUSED, message, level.span_of(keyword), level.path, fixes)


def _check_type(review: Review, level: FieldLevel) -> None:
    schema, use, markers = level.schema, level.use, level.setting("type")
    written = text(schema.get("type"))
    if not written and is_untyped(schema) and review.marked(use, SCHEMALESS):
        fix = Rewrite(review).add_markers(use, KEEP_UNKNOWN).fix("Keep whatever it holds")
        _refused(review, level, "type", "is Schemaless and does not preserve unknown fields", fix)
    elif markers and written and written not in TYPES:
        meant = meant_type(written, TYPES)
        fix = Rewrite(review).respell(markers[0].comment, f"+{markers[0].definition.name}={meant}")
        fault = f"has the type `{written}`, which is not one of {', '.join(TYPES)}"
        _refused(review, level, "type", fault, fix if meant else None)
    elif markers and written == "array" and "items" not in schema:
        rewrite = Rewrite(review).remove_markers([*markers, *filter(needs_a_type, level.markers)])
        if PRESERVE not in schema:
            rewrite.add_markers(use, KEEP_UNKNOWN)
        fix = rewrite.fix("Remove the type, and keep whatever it holds")
        is_schemaless = review.marked(use, SCHEMALESS)
        _refused(review, level, "type", "is an array with no items", fix if is_schemaless else None)


def _check_extensions(review: Review, level: FieldLevel) -> None:
    schema, embedding = level.schema, level.setting(EMBEDDED)
    if embedding and schema.get("type") == "array":
        rewrite = Rewrite(review).replace_marker(embedding[0].comment, on_items(EMBED))
        fix = rewrite.fix("Put the marker on the items")
        # A marker for items works only on the declaration that spells the list out.
        speller = level.types[-1] if level.types else level.use
        is_object = item_type(schema) == "object" and level.depth == 0
        can_move = is_object and review.has_marker(speller, embedding[0].comment.text)
        fault = "is a list marked as an embedded resource"
        _refused(review, level, EMBEDDED, fault, fix if can_move else None)
    elif embedding and "additionalProperties" in schema:
        _refused(review, level, EMBEDDED, "is a map marked as an embedded resource")
    elif embedding and schema.get("type") != "object":
        rewrite = Rewrite(review).replace_marker(embedding[0].comment, TYPE_OBJECT, EMBED)
        fix = None if "type" in schema or level.depth else rewrite.fix("Say that it is an object")
        _refused(review, level, EMBEDDED, "is an embedded resource, but not of type object", fix)
    elif PRESERVE in schema and INT_OR_STRING in schema and level.setting(PRESERVE):
        fix = Rewrite(review).remove_markers(level.setting(PRESERVE)).fix("Remove the marker")
        _refused(review, level, PRESERVE, "is an int-or-string that preserves unknown fields", fix)
    elif level.setting(MAP_TYPE) and MAP_TYPE in schema and schema.get("type") != "object":
        fix = Rewrite(review).remove_markers(level.setting(MAP_TYPE)).fix("Remove the marker")
        _refused(review, level, MAP_TYPE, "has a struct or map type, but is not an object", fix)


def _check_content(review: Review, level: FieldLevel) -> None:
    """Reports data that is stored as {}. A plain empty struct is a flag, and holds none."""
    if not keeps_nothing(level.schema) or level.position.in_preserving_list:
        return
    encoders = [each for each in level.types if "UnmarshalJSON" in each.owner.methods]
    has_fields = isinstance(level.expr, Struct) and bool(level.expr.fields)
    is_schemaless = review.marked(level.use, SCHEMALESS)
    if encoders and not is_schemaless and (has_fields or not isinstance(level.expr, Struct)):
        target = encoders[0]
    elif is_schemaless or (level.setting(EMBEDDED) and not level.depth):
        target = level.use
    else:
        return
    fix = Rewrite(review).add_markers(target, KEEP_UNKNOWN).fix("Keep whatever it holds")
    if EMBEDDED in level.schema:
        _refused(review, level, EMBEDDED, "is an embedded resource with no fields", fix)
    else:
        message = (
            f"The schema of {target} has no fields, so the server stores {level.path} as {{}}."
        )
        review.report(codes.CONTENT_PRUNED, message, target.declaration.span, level.path, [fix])


def _check_redefinition(review: Review, level: FieldLevel) -> None:
    use, source = level.types[-1], level.expr
    owner = use.owner
    is_direct = isinstance(source, Named) and owner.type == source and not owner.alias
    if not is_direct or any("MarshalJSON" in each.owner.methods for each in level.types):
        return
    assert owner.type_span
    written = review.text(owner.type_span)
    message = (
        f"{use} is defined from {written}, and does not inherit its JSON methods. The controller "
        f"cannot read {level.path}, and writes an object there, which the server refuses."
    )
    rewrite = Rewrite(review).define(use, written, alias=True)
    fix = None if owner.methods or review.markers(use) else rewrite.fix(f"Make {use} an alias")
    review.report(codes.JSON_METHODS_LOST, message, owner.type_span, level.path, [fix])
    review.reported_uses.add(use)


def check_values(review: Review) -> None:
    for levels in review.levels.values():
        for level in levels:
            if level.setting("pattern"):
                _check_pattern(review, level)
            # The server never looks at the defaults below a map.
            if level.setting("default") and paths.VALUES not in level.path:
                _check_default(review, level)


def _check_pattern(review: Review, level: FieldLevel) -> None:
    reason = pattern_problem(text(level.schema.get("pattern")))
    if reason and "too large" not in reason:
        message = (
            f"The server refuses the pattern of {level.path} ({reason}). It uses Go's regular "
            "expressions, which have no lookaround or backreferences."
        )
        review.report(codes.SCHEMA_REFUSED, message, level.span_of("pattern"), level.path)


def _check_default(review: Review, level: FieldLevel) -> None:
    schema, markers = level.schema, level.setting("default")
    if schema.get("default") is not None and (fault := _fault(review, schema["default"], schema)):
        marker = max(reversed(markers), key=lambda each: each.definition.priority)
        message = f"The server refuses the CRD because of {level.path}. {fault}"
        remove = Rewrite(review).remove_markers(markers).fix("Remove the default")
        fixes = [_corrected_default(review, marker, schema), remove]
        review.report(codes.DEFAULT_REFUSED, message, marker.comment.span, level.path, fixes)


def _fault(review: Review, value: JsonValue, schema: JsonObject) -> str | None:
    """Why each of the releases refuses a default. If only some do, the verdict says which."""
    # Only source with a default pays for loading the validator.
    from schemas.apiserver.crd.defaults import default_fault

    try:
        faults = [default_fault(value, schema, each) for each in review.built.options.kubernetes]
        return faults[-1] if all(faults) else None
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
        if not _fault(review, candidate, schema):
            is_json = isinstance(candidate, list | dict) or marker.definition.name == "default"
            written = json.dumps(candidate, ensure_ascii=False)
            new = f"+{'' if is_json else 'kubebuilder:'}default={written}"
            return Rewrite(review).respell(marker.comment, new)
    return None
