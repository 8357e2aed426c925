"""A name under `required` that is not among the properties."""

from collections.abc import Iterator

from schemas.apiserver.crd.messages import suggestion
from schemas.apiserver.pruning import RESOURCE_FIELDS
from schemas.findings import Code
from schemas.json_types import names
from schemas.lint.runner import CrdVersion, LintProblem, by_refusal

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
                    CODE, f"{message} {advice}", field, "required", index, prove=by_refusal(field)
                )
