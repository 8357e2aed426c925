"""A path of the scale subresource that leads to no field, or to one of another type."""

from collections.abc import Iterator

from schemas.apiserver.crd.columns import SCALE_PATHS
from schemas.apiserver.crd.written_schema import WrittenSchema
from schemas.findings import Code
from schemas.json_types import mapping, text, value_at
from schemas.lint.changes import Change, LintFix, SetGoType, SetKeyword
from schemas.lint.object_paths import follow
from schemas.lint.reviewed import ReviewedVersion
from schemas.lint.runner import LintProblem, Replacement, by_pruning, by_refusal

CODE = Code(
    "scale-path-unknown",
    "warning",
    "The server does not hold the scale subresource's paths to the schema. A field that is not "
    "declared is pruned, so `kubectl scale` and autoscalers do not work. One of another type makes "
    "the server refuse each object that sets it.",
)


def check(version: ReviewedVersion) -> Iterator[LintProblem]:
    scale = mapping(value_at(version.entry, ("subresources", "scale")))
    for key, starts in SCALE_PATHS.items():
        path = text(scale.get(key))
        if not path.startswith(starts) or (end := follow(version, path)) is None:
            continue
        at, found = ("subresources", "scale", key), text(end.field.keywords.get("type"))
        wanted = ("string",) if key == "labelSelectorPath" else ("integer", "number")
        if end.missing:
            message = f"The schema has no {path}, the scale's {key}, so it is pruned."
            # Stored objects may have values there that a scale does not allow.
            is_misspelt = end.meant and found != "array"
            fix = Replacement(end.meant, is_safe=False) if is_misspelt else None
            prove = by_pruning(end.field, {end.missing: 1})
            yield version.problem(CODE, message, *at, fix=fix, prove=prove)
        elif found and found not in wanted:
            message = (
                f"The scale's {key} needs the type {wanted[0]}, and {path} is of type {found}."
            )
            fixes = [_retyping(version, end.field, wanted[0])]
            yield version.problem(CODE, message, *at, fixes=fixes, prove=by_refusal(end.field))


def _retyping(version: ReviewedVersion, field: WrittenSchema, wanted: str) -> LintFix:
    """It has an edit only where nothing else in the schema speaks of the old type."""
    declared, changes = version.declared(field), list[Change]()
    if field.keywords.keys() <= {"type", "description"}:
        if declared is None:
            changes.append(SetKeyword(field, "type", wanted))
        elif declared.is_go:
            go_type = "int32" if wanted == "integer" else wanted
            changes.append(SetGoType(field, "*" * declared.type.is_pointer + go_type))
    return LintFix(f"Give the field the type {wanted}", tuple(changes), is_safe=False)
