"""Markers that undo one another."""

import json

from schemas.extensions import LIST_KEYS, RULES
from schemas.findings import Fix
from schemas.generators.advice import codes
from schemas.generators.advice.keywords import on_items
from schemas.generators.advice.review import FieldLevel, Review
from schemas.generators.advice.rewrite import Rewrite
from schemas.generators.advice.uses import Use
from schemas.generators.declarations import Constrained, Named, Pointer, TypeExpr
from schemas.generators.markers import Marker
from schemas.generators.markers.table import ITEMS, VALIDATION
from schemas.json_types import JsonValue, sequence
from schemas.words import first_few

_REPEATABLE = (None, LIST_KEYS, RULES)
_RESET_BY_EACH = ("scope", "shortName", "categories")
# The first that a field has decides.
_REQUIREDNESS = (f"{VALIDATION}Optional", f"{VALIDATION}Required", "optional", "required")


def check_overrides(review: Review) -> None:
    for use in review.declarations:
        if use.schema is not None and len(review.markers(use)) > 1:
            _check_repeats(review, use)
            _check_requiredness(review, use)
            _check_resource(review, use)
    for levels in review.levels.values():
        for level in levels:
            if markers := level.setting("enum"):
                (_check_go_enum if level.use.is_go else _check_python_enum)(review, level, markers)


def _check_repeats(review: Review, use: Use) -> None:
    last = {marker.definition.name: marker for marker in review.markers(use)}
    for marker in review.markers(use):
        winner = last[marker.definition.name]
        if marker.definition.keyword not in _REPEATABLE and marker.value != winner.value:
            _overridden(review, use, marker, f"a later {winner.comment.text} replaces it")


def _check_requiredness(review: Review, use: Use) -> None:
    markers = [marker for name in _REQUIREDNESS for marker in review.marked(use, name)]
    for marker in markers[1:]:
        if marker.definition.name.lower()[-8:] != markers[0].definition.name.lower()[-8:]:
            _overridden(review, use, marker, f"{markers[0].comment.text} wins over it")


def _overridden(review: Review, use: Use, marker: Marker, reason: str) -> None:
    message = f"{marker.comment.text} has no effect on {use}: {reason}."
    fix = Rewrite(review).remove_markers([marker]).fix(f"Remove {marker.comment.text}")
    review.report(codes.MARKER_OVERRIDDEN, message, marker.comment.span, use.path, [fix])


def _check_resource(review: Review, use: Use) -> None:
    markers = review.marked(use, "kubebuilder:resource")
    merged = {key: value for each in markers for key, value in each.value.items() if value}
    lost = [key for key in _RESET_BY_EACH if key in merged and not markers[-1].value.get(key)]
    if lost := [key for key in lost if merged[key] != "Namespaced"]:
        arguments = (f"{k}={';'.join(v) if isinstance(v, list) else v}" for k, v in merged.items())
        rewrite = Rewrite(review).remove_markers(markers[:-1])
        rewrite.replace_marker(markers[-1].comment, f"+kubebuilder:resource:{','.join(arguments)}")
        message = (
            f"This +kubebuilder:resource resets the {' and '.join(lost)} that an earlier one set."
        )
        fix = rewrite.fix("Merge them into one marker")
        review.report(codes.MARKER_OVERRIDDEN, message, markers[-1].comment.span, use.path, [fix])


def _check_go_enum(review: Review, level: FieldLevel, markers: list[Marker]) -> None:
    """The enum of the innermost type is kept. Before 0.21 both are, in an allOf."""
    outer = [each for each in markers if each.definition is markers[0].definition]
    of_types = [each.comment for use in level.types for each in review.markers(use)]
    # Of the field's own enums, the last one counts.
    marker = ([each for each in outer if each.comment not in of_types] or outer[:1])[-1]
    kept, asked = level.schema.get("enum"), marker.value
    if not (isinstance(kept, list) and isinstance(asked, list)):
        return
    refused, accepted = _without(asked, kept), _without(kept, asked)
    if not (refused or accepted):
        return
    effects = [f"{_listed(accepted)} accepted"] if accepted else []
    effects += [f"{_listed(refused)} refused"] if refused else []
    message = f"The type's enum overrides this one, so at {level.path} {' and '.join(effects)}."
    remove = Rewrite(review).remove_markers([marker]).fix("Remove this enum")
    fixes = [None if refused else _as_rule(review, marker), remove]
    review.report(codes.ENUM_OVERRIDDEN, message, marker.comment.span, level.path, fixes)


def _as_rule(review: Review, marker: Marker) -> Fix | None:
    values = json.dumps(marker.value, ensure_ascii=False)
    if "`" in values:
        return None
    rule = f"+{VALIDATION}XValidation:rule=`self in {values}`,message=`must be one of {values}`"
    if marker.definition.name.startswith(ITEMS):
        rule = on_items(rule)
    return Rewrite(review).replace_marker(marker.comment, rule).fix("Narrow it with a CEL rule")


def _check_python_enum(review: Review, level: FieldLevel, markers: list[Marker]) -> None:
    """In Python the marker wins, which is a fault only if it lets in what the model does not."""
    own = _enum_of(review, level.use.declaration.type) if level.depth == 0 else None
    if own and (unknown := _without(sequence(level.schema.get("enum")), own)):
        message = (
            f"This enum overrides the type's, so at {level.path} {_listed(unknown)} accepted by "
            "the server but not by the model."
        )
        fix = Rewrite(review).remove_markers(markers[:1]).fix("Remove this enum")
        review.report(codes.ENUM_OVERRIDDEN, message, markers[0].comment.span, level.path, [fix])


def _enum_of(review: Review, expr: TypeExpr | None) -> list[JsonValue] | None:
    seen = set()
    while True:
        if isinstance(expr, Constrained) and expr.keywords.get("enum"):
            return sequence(expr.keywords["enum"])
        if isinstance(expr, Constrained | Pointer):
            expr = expr.base if isinstance(expr, Constrained) else expr.target
        elif isinstance(expr, Named) and expr in review.types and expr not in seen:
            seen.add(expr)
            expr = review.types[expr].owner.type
        else:
            return None


def _without(values: list[JsonValue], others: list[JsonValue]) -> list[JsonValue]:
    return [each for each in values if each not in others]


def _listed(values: list[JsonValue]) -> str:
    shown = first_few((json.dumps(each, ensure_ascii=False) for each in values), 4)
    return f"{shown} {'is' if len(values) == 1 else 'are'}"
