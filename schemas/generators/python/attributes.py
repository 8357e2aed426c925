"""The attributes of a class that its library takes for fields, as they are written."""

import ast
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field

from schemas.generators.python import classes, names, scopes
from schemas.generators.python.comments import class_documentation, docstring
from schemas.generators.python.constants import arguments, is_true
from schemas.generators.python.library_types import WRAPPERS
from schemas.generators.python.scopes import Class, Expr, name_at

SPECIFIERS = frozenset(
    {"pydantic.Field", "dataclasses.field", "msgspec.field"}
    | {"attrs.field", "attrs.ib", "attrs.attrib", "attrs.attr"}
)
_OLDER_ATTRS = ("attrs.s", "attrs.attrs", "attrs.attributes")
_NOT_FIELDS = frozenset({"typing.ClassVar", "dataclasses.InitVar", "dataclasses.KW_ONLY"})


@dataclass(slots=True)
class Attribute:
    name: str
    owner: Class
    statement: ast.AnnAssign | ast.Assign | ast.FunctionDef
    annotation: Expr | None
    doc: str = ""
    # The arguments of the `Field(...)` or `field(...)` that is assigned, or the bare `default`.
    assigned: dict[str, Expr] = field(default_factory=dict)
    # The same, together with those of any `Field(...)` in the annotation.
    options: dict[str, Expr] = field(default_factory=dict)
    qualifiers: set[str] = field(default_factory=set)
    may_be_absent: bool = False
    uses_pydantic: bool = False
    # The test of the `if` that decides whether the class has this field.
    condition: Expr | None = None

    @property
    def place(self) -> Expr:
        return name_at(self.name, self.statement, self.owner.scope)

    @property
    def is_excluded(self) -> bool:
        return is_true(self.options.get("exclude"))


def attributes_of(cls: Class) -> list[Attribute]:
    """The fields that are written."""
    return [each for each in with_excluded(cls) if not each.is_excluded]


def with_excluded(cls: Class) -> list[Attribute]:
    """The fields, with those that are only read."""
    style = classes.style_of(cls)
    return [each for each in _collected(cls, style).values() if _is_field(each, style)]


def _collected(cls: Class, style: classes.Style) -> dict[str, Attribute]:
    """Where two bases have a field, a TypedDict takes the last one's and the others the first's."""
    parents = [base for base in names.bases(cls) if isinstance(base, Class)]
    found: dict[str, Attribute] = {}
    if style is classes.Style.ATTRS:
        for owner in reversed(classes.lineage(cls)[1:]):
            found |= {each.name: each for each in _own_attributes(owner, style)}
    else:
        for parent in parents if style is classes.Style.TYPED_DICT else reversed(parents):
            found |= _collected(parent, style)
    found |= {each.name: each for each in _own_attributes(cls, style)}
    for name, text in class_documentation(cls.node)[1].items():
        if name in found:
            found[name].doc = found[name].doc or text
    return found


def unquoted(expr: Expr) -> Expr:
    """The annotation that a string stands for, placed where the string is."""
    match names.resolve(expr, True):
        case Expr(ast.Constant(str(text)) as string, scope):
            parsed = scope.project.forward_references
            if string not in parsed:
                try:
                    with warnings.catch_warnings(action="ignore"):
                        tree = ast.parse(f"({text}\n)", mode="eval").body
                except (SyntaxError, ValueError):
                    return expr
                for node in ast.walk(tree):
                    ast.copy_location(node, string)
                parsed[string] = tree
            return Expr(parsed[string], scope)
    return expr


def _own_attributes(owner: Class, style: classes.Style) -> Iterator[Attribute]:
    # pydantic alone takes fields from a plain mixin too.
    if classes.own_style(owner) is not style and style is not classes.Style.PYDANTIC:
        return
    body = names.body_of(owner)
    total = classes.own_settings(owner).get("total") if style is classes.Style.TYPED_DICT else None
    is_explicit = style is classes.Style.ATTRS and _needs_specifiers(owner)
    conditions = dict(_flattened(owner.node.body))
    statements = list(conditions)
    hooks = {ast.unparse(node): node for method in owner.methods for node in method.decorator_list}
    for statement, following in zip(statements, [*statements[1:], None], strict=True):
        match statement:
            case ast.AnnAssign(ast.Name(name), annotation, value):
                if is_explicit and not (value and names.callee(Expr(value, body)) in SPECIFIERS):
                    continue
                each = Attribute(name, owner, statement, Expr(annotation, body))
                _read_value(each, Expr(value, body) if value else None)
            case ast.Assign([ast.Name(name)], value) if (
                names.callee(Expr(value, body)) in SPECIFIERS
            ):
                each = Attribute(name, owner, statement, None)
                _read_value(each, Expr(value, body))
                each.annotation = each.assigned.get("type")
            case ast.FunctionDef(name) if computed := _computed_field(statement, owner):
                result = Expr(statement.returns, body) if statement.returns else None
                given = arguments(computed)
                each = Attribute(name, owner, statement, given.get("return_type", result))
                each.assigned, each.may_be_absent, following = given, True, statement.body[0]
            case _:
                continue
        if style is classes.Style.ATTRS and (hook := hooks.get(f"{each.name}.default")):
            each.assigned["factory"] = Expr(hook, body)
        each.doc = docstring(following)
        if condition := conditions[statement]:
            each.condition, each.may_be_absent = Expr(condition, body), True
        _read_annotation(each)
        if total and not is_true(total) and "typing.Required" not in each.qualifiers:
            each.may_be_absent = True
        yield each


def _needs_specifiers(cls: Class) -> bool:
    """Whether attrs takes only what is assigned `attr.ib()` or `field()` for a field."""
    if choice := classes.own_settings(cls).get("auto_attribs"):
        return not is_true(choice)
    return any(name in _OLDER_ATTRS for name, _ in classes.decorators(cls.node, cls))


def _flattened(
    body: list[ast.stmt], condition: ast.expr | None = None
) -> Iterator[tuple[ast.stmt, ast.expr | None]]:
    """The statements that may run, each with the test of the `if` that it is under."""
    for each in body:
        yield each, condition
        if scopes.is_for_type_checkers(each):
            yield from _flattened(each.orelse, condition)
        else:
            test = each.test if isinstance(each, ast.If) else condition
            yield from _flattened(scopes.inner_statements(each), test)


def _computed_field(method: ast.FunctionDef, owner: Class) -> Expr | None:
    return dict(classes.decorators(method, owner)).get("pydantic.computed_field")


def _read_value(each: Attribute, value: Expr | None) -> None:
    if value is None and classes.own_style(each.owner) is classes.Style.DATACLASS:
        # A dataclass finds a default as an attribute of the class, so also of a base.
        inherited = names.attribute(each.owner, each.name)
        if isinstance(inherited, Expr):
            is_specifier = names.callee(inherited) in SPECIFIERS
            value = arguments(inherited).get("default") if is_specifier else inherited
    if value and (specifier := names.callee(value)) in SPECIFIERS:
        each.assigned = arguments(value, ("default", "validator"))
        each.uses_pydantic = specifier == "pydantic.Field"
    elif value:
        each.assigned = {"default": value}


def _read_annotation(each: Attribute) -> None:
    each.options = dict(each.assigned)
    annotation = each.annotation
    while annotation:
        origin, inner = names.subscripted(unquoted(annotation))
        name = names.name_of(origin)
        each.qualifiers.add(name)
        if name == "typing.Annotated":
            for metadata in reversed(inner[1:]):
                if names.callee(metadata) == "pydantic.Field":
                    each.options = arguments(metadata, ("default",)) | each.options
                    each.uses_pydantic = True
        elif name not in WRAPPERS:
            break
        annotation = inner[0] if inner else None
    each.may_be_absent |= "typing.NotRequired" in each.qualifiers


def _is_field(each: Attribute, style: classes.Style) -> bool:
    if each.qualifiers & _NOT_FIELDS:
        return False
    if style is classes.Style.PYDANTIC:
        default = each.assigned.get("default")
        is_constant = "typing.Final" in each.qualifiers and default is not None
        is_private = each.name.startswith("_") and each.name != "__root__"
        return not (is_constant or is_private or each.name == "model_config")
    if style is classes.Style.PLAIN:
        return not each.name.startswith("_")
    return not (each.name.startswith("__") and each.name.endswith("__"))
