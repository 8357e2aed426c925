"""Schemas that the server refuses for their structure, or in which it keeps nothing."""

from schemas.apiserver.crd.written_schema import TYPES
from schemas.extensions import EMBEDDED, INT_OR_STRING, MAP_TYPE, PRESERVE
from schemas.findings import Fix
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
from schemas.generators.declarations import Named, Struct
from schemas.json_types import text

_MEANT_TYPES = {"int": "integer", "bool": "boolean", "float": "number", "str": "string"}
_MEANT_TYPES |= {"list": "array", "map": "object", "dict": "object", "date": "string"}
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
        stem = written.lower().rstrip("0123456789")
        meant = stem if stem in TYPES else _MEANT_TYPES.get(stem)
        fix = Rewrite(review).respell(markers[0].comment, f"+{markers[0].definition.name}={meant}")
        fault = f"has the type `{written}`, which is not one of {', '.join(TYPES)}"
        _refused(review, level, "type", fault, fix if meant else None)
    elif markers and written == "array" and "items" not in schema:
        rewrite = (
            Rewrite(review)
            .remove_markers(markers)
            .remove_markers(filter(needs_a_type, level.markers))
        )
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
        fix = (
            rewrite.fix("Say that it is an object")
            if "type" not in schema and not level.depth
            else None
        )
        _refused(review, level, EMBEDDED, "is an embedded resource, but not of type object", fix)
    elif PRESERVE in schema and INT_OR_STRING in schema and level.setting(PRESERVE):
        fix = Rewrite(review).remove_markers(level.setting(PRESERVE)).fix("Remove the marker")
        _refused(review, level, PRESERVE, "is an int-or-string that preserves unknown fields", fix)
    elif level.setting(MAP_TYPE) and MAP_TYPE in schema and schema.get("type") != "object":
        fix = Rewrite(review).remove_markers(level.setting(MAP_TYPE)).fix("Remove the marker")
        _refused(review, level, MAP_TYPE, "has a struct or map type, but is not an object", fix)


def _check_content(review: Review, level: FieldLevel) -> None:
    """An empty struct is a flag. One that was given its type, or encodes itself, holds data."""
    if not keeps_nothing(level.schema) or level.position.in_preserving_list:
        return
    encoders = [each for each in level.types if "UnmarshalJSON" in each.owner.methods]
    has_fields = isinstance(level.expr, Struct) and bool(level.expr.fields)
    if review.marked(level.use, SCHEMALESS):
        declaration = level.use
    elif encoders and (has_fields or not isinstance(level.expr, Struct)):
        declaration = encoders[0]
    elif level.setting(EMBEDDED) and not level.depth:
        declaration = level.use
    else:
        return
    fix = Rewrite(review).add_markers(declaration, KEEP_UNKNOWN).fix("Keep whatever it holds")
    if EMBEDDED in level.schema:
        _refused(review, level, EMBEDDED, "is an embedded resource with no fields", fix)
    else:
        message = (
            f"The schema of {declaration} has no fields, so the server stores {level.path} as {{}}."
        )
        review.report(
            codes.CONTENT_PRUNED, message, declaration.declaration.span, level.path, [fix]
        )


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
    fix = Rewrite(review).define(use, written, alias=True).fix(f"Make {use} an alias")
    is_free = not owner.methods and not review.markers(use)
    review.report(
        codes.JSON_METHODS_LOST, message, owner.type_span, level.path, [fix if is_free else None]
    )
    review.reported_uses.add(use)
