"""A name under `required` that is not among the properties."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from schemas.apiserver.crd.messages import suggestion
from schemas.apiserver.crd.written_schema import WrittenSchema
from schemas.apiserver.pruning import RESOURCE_FIELDS
from schemas.findings import Code
from schemas.json_types import JsonValue, names
from schemas.lint.runner import CrdVersion, LintProblem, by_refusal
from schemas.spelling import nearest

if TYPE_CHECKING:
    from schemas.lint.changes import LintFix

CODE = Code(
    "required-field-pruned",
    "warning",
    "A required field is not declared. The server prunes it and then finds it missing, so no "
    "value of the object that requires it is valid.",
)


def check(version: CrdVersion) -> Iterator[LintProblem]:
    for field in version.of_type("object"):
        schema = field.keywords
        if "required" not in schema or "additionalProperties" in schema or field.is_emptied:
            continue
        properties = field.properties
        for index, name in enumerate(names(schema["required"])):
            is_kept = name in properties or (field.is_resource and name in RESOURCE_FIELDS)
            if not is_kept and not field.keeps_unknown_fields:
                advice = suggestion(name, properties, "Declare it, or stop requiring it.")
                message = f"`{name}` is required but not declared, so it is pruned and then missed."
                yield version.field_problem(
                    CODE,
                    f"{message} {advice}",
                    field,
                    "required",
                    index,
                    fixes=_fixes(field, name),
                    prove=by_refusal(field),
                )


def _fixes(field: WrittenSchema, name: str) -> "list[LintFix]":
    # `check` loads this rule at each start, and seldom needs its fix.
    from schemas.lint.changes import LintFix, RemoveKeyword, SetKeyword

    required = names(field.keywords["required"])
    rest: list[JsonValue] = [each for each in required if each != name]
    change = SetKeyword(field, "required", rest) if rest else RemoveKeyword(field, "required")
    meant = nearest(name, [each for each in field.properties if each not in required])
    # Where a name is misspelt, to drop it would lose what the author asked for.
    dropping = LintFix(f"Stop requiring {name}", (change,), is_safe=not meant)
    if not meant:
        return [dropping]
    respelt = SetKeyword(field, "required", [meant if each == name else each for each in required])
    return [LintFix(f"Require {meant}", (respelt,), is_safe=False), dropping]
