"""Methods of a class that check its values or change how they are written."""

import ast
from dataclasses import dataclass, field

from schemas.generators.python.classes import decorators, lineage
from schemas.generators.python.constants import NotConstant, text_of
from schemas.generators.python.constraints import not_enforced
from schemas.generators.python.project import as_call, body_of
from schemas.generators.python.scopes import Class, Expr, Function

_VALIDATORS = frozenset(
    f"pydantic.{name}"
    for name in ("field_validator", "model_validator", "root_validator", "validator")
)
_AFTER_INIT = ("__post_init__", "__attrs_post_init__", "model_post_init")
_SCHEMA_HOOKS = ("__get_pydantic_json_schema__", "__modify_schema__")


@dataclass(slots=True)
class Hooks:
    # What writes the whole object, where the library does not.
    whole: Expr | None = None
    writers: dict[str, Function] = field(default_factory=dict)

    def writer_of(self, name: str) -> Function | None:
        return self.writers.get(name) or self.writers.get("*")


def hooks_of(cls: Class) -> Hooks:
    hooks = Hooks()
    for owner in reversed(lineage(cls)):
        for method in owner.node.body:
            if isinstance(method, ast.FunctionDef):
                _read(Function(method, body_of(owner)), owner, hooks)
    return hooks


def _read(method: Function, owner: Class, hooks: Hooks) -> None:
    node, place = method.node, method.place
    validates = node.name in _AFTER_INIT and any(isinstance(x, ast.Raise) for x in ast.walk(node))
    if node.name == "__get_pydantic_core_schema__":
        hooks.whole = place
    elif node.name in _SCHEMA_HOOKS:
        place.report_needs_running("The effect of")
    for name, decorator in decorators(node, owner):
        validates |= name in _VALIDATORS or str(decorator).endswith(".validator")
        if name == "pydantic.model_serializer" and "mode='wrap'" in ast.unparse(decorator.node):
            # It starts from the fields as they are, and most only leave some out.
            place.report_needs_running("The effect of")
        elif name == "pydantic.model_serializer":
            hooks.whole = place
        elif name == "pydantic.field_serializer" and (call := as_call(decorator)):
            for argument in map(decorator.at, call[0].args):
                try:
                    hooks.writers[text_of(argument)] = method
                except NotConstant:
                    argument.report_needs_running("The field")
    if validates:
        not_enforced(place)
