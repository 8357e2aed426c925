"""Which classes are kinds or specs, by their markers, their fields and their names."""

import ast
import re
from collections.abc import Callable
from dataclasses import dataclass, field

from schemas.findings import Finding
from schemas.generators.builder.assumed_roots import is_spec, kind_around
from schemas.generators.declarations import Stated
from schemas.generators.python import names
from schemas.generators.python.attributes import attributes_of, unquoted
from schemas.generators.python.classes import Serialiser, Style, lineage, style_of, unknown_bases
from schemas.generators.python.constants import is_enum, known_text
from schemas.generators.python.names import name_of, resolve, subscripted
from schemas.generators.python.scopes import Class, Expr
from schemas.generators.type_graph import left_out_findings, nested, outermost, reachable

_ROOT_MARKER = re.compile(r"\+kubebuilder:(object:root(:?=true)?$|resource\b)")
_API_VERSION = ("apiVersion", "api_version")
_NOT_IN_A_TEMPLATE = {*_API_VERSION, "kind", "status"}
_OF_CUSTOM_GROUP = re.compile(r"[a-z0-9-]+(\.[a-z0-9-]+)+/[a-z][a-z0-9]*")
_Type = Class | Expr
References = Callable[[_Type], list[_Type]]


@dataclass
class KindClass:
    """A version of a kind, and the class that models it. What is not known is empty."""

    cls: Class
    kind: str
    group: str = ""
    version: str = ""
    # Whether the class is only the kind's spec.
    is_spec: bool = False
    # Beside a spec.
    status: Class | None = None
    # Whether the kind is only a name, which a class of kr8s or a call stands for.
    is_free_form: bool = False
    stated: Stated | None = None
    # Says which library makes the CRD, if one does.
    serialiser: Serialiser = field(default_factory=Serialiser)


def as_kind(cls: Class) -> KindClass:
    """A class that is a whole object, with what its own fields say."""
    api_version = _fixed_value(cls, *_API_VERSION)
    group, _, version = (api_version if _OF_CUSTOM_GROUP.fullmatch(api_version) else "").partition(
        "/"
    )
    return KindClass(cls, _fixed_value(cls, "kind") or cls.node.name, group, version)


def by_name(classes: list[Class]) -> dict[str, list[Class]]:
    found: dict[str, list[Class]] = {}
    for cls in classes:
        found.setdefault(cls.node.name, []).append(cls)
    return found


def kinds_and_specs(
    classes: list[Class], references: References
) -> tuple[list[Class], list[Class]]:
    """The classes that are kinds or, if none is, those to assume kinds around."""
    named = by_name(classes)
    marked = list(filter(is_marked_as_kind, classes))
    shaped = [cls for cls in classes if cls not in marked and has_shape_of_kind(cls)]
    specs = [cls for cls in classes if is_spec(cls.node.name) and not is_enum(cls)]
    candidates = [*marked, *shaped, *specs]
    held = nested(list[_Type](candidates), references) if len(candidates) > 1 else ()
    inner = {cls.node for cls in held}
    # With only metadata and a spec, a class that anything holds is a template.
    if templates := {x.node for x in shaped if not field_names(x) & _NOT_IN_A_TEMPLATE}:
        holders: list[_Type] = [cls for cls in classes if not _is_list(cls)]
        inner |= templates & {cls.node for cls in nested(holders, references)}
    inherited = {
        base.node
        for cls in candidates
        for base in lineage(cls)[1:]
        if base.node.name != cls.node.name
    }
    outer = [cls for cls in shaped if cls.node not in inner]
    outer = [cls for cls in outer if cls.node not in inherited or _fixed_value(cls, "kind")]
    kinds = marked + [cls for cls in outer if not _is_of_kubernetes(cls)]
    specs = [cls for cls in specs if cls.node not in inherited or status_of(cls, named)]
    if kinds:
        specs = []
    elif outer:
        specs = [cls for cls in specs if cls.node not in inner]
        kinds = [] if specs else outer
    else:
        specs = _outermost_models(classes, specs, references)
    return kinds, specs


def _outermost_models(
    classes: list[Class], specs: list[Class], references: References
) -> list[Class]:
    """With no kind to go by, the models that no other holds or inherits from."""
    own = [cls for cls in classes if is_model(cls)]
    # A base that was not given may make a model of a class with methods.
    with_fields = (cls for cls in classes if field_names(cls) and not _is_list(cls))
    own = own or [cls for cls in with_fields if any(unknown_bases(cls))]
    if not specs and len({cls.scope.source.folder for cls in own}) > 1:
        return []
    bases = {base.node for cls in own for base in lineage(cls)[1:]}
    kinds = {kind_around(cls.node.name) for cls in (*own, *specs)}
    others = [
        cls
        for cls in own
        if (cls.node not in bases and not cls.node.name.endswith("Spec")) or cls.node.name == "Spec"
        if not (cls.node.name.endswith("Status") and cls.node.name.removesuffix("Status") in kinds)
    ]
    types: list[_Type] = [*specs, *others]
    chosen = outermost(types, specs, references) if len(types) > 1 else types
    return [cls for cls in chosen if isinstance(cls, Class)]


def left_out(roots: list[Class], classes: list[Class], references: References) -> list[Finding]:
    """The models in the files of the kinds that are in no CRD."""
    files, nodes = {cls.scope.source for cls in roots}, {cls.node for cls in roots}
    rest = [x for x in classes if x.scope.source in files and x.node not in nodes and is_model(x)]
    rest = [x for x in rest if not any("SubResource" in base for base in names.library_bases(x))]
    used = reachable(list[_Type](roots), references) if rest else ()
    nodes |= {base.node for cls in used if isinstance(cls, Class) for base in lineage(cls)}
    return left_out_findings((cls.node.name, cls.span) for cls in rest if cls.node not in nodes)


def held_by(roots: list[Class], references: References) -> set[_Type]:
    return set(reachable(list[_Type](roots), references))


def is_model(cls: Class) -> bool:
    if is_enum(cls) or _is_list(cls):
        return False
    return style_of(cls) is not Style.PLAIN or (bool(field_names(cls)) and not cls.methods)


def field_names(cls: Class) -> set[str]:
    return {
        statement.target.id
        for each in lineage(cls)
        for statement in each.node.body
        if isinstance(statement, ast.AnnAssign) and isinstance(statement.target, ast.Name)
    }


def _is_list(cls: Class) -> bool:
    return cls.node.name.endswith("List") and "items" in field_names(cls)


def is_marked_as_kind(cls: Class) -> bool:
    if not any(_ROOT_MARKER.match(x.text) for x in cls.scope.comments.markers(cls.node)):
        return False
    # FooSpec lends such markers to the kind that is assumed around it.
    return not _is_list(cls) and ("spec" in field_names(cls) or not is_spec(cls.node.name))


def has_shape_of_kind(cls: Class) -> bool:
    keys = field_names(cls)
    if "spec" in keys:
        return bool(keys & {*_API_VERSION, "kind", "metadata", "status"})
    has_head = keys >= {"kind", "metadata"} and not _is_list(cls)
    return has_head and bool(_fixed_value(cls, "kind") and _fixed_value(cls, *_API_VERSION))


def _is_of_kubernetes(cls: Class) -> bool:
    """A model of a built-in kind, such as an operator keeps beside its own."""
    api_version = _fixed_value(cls, *_API_VERSION)
    return bool(api_version) and ("." not in api_version or ".k8s.io/" in api_version)


def _fixed_value(cls: Class, *fields: str) -> str:
    """The one value that a field is given, by its default or by a `Literal`."""
    given: list[Expr | None] = []
    for each in attributes_of(cls):
        if each.name in fields:
            given.append(each.options.get("default"))
            origin, values = subscripted(unquoted(each.annotation or each.place))
            given += values if name_of(origin) == "typing.Literal" and len(values) == 1 else []
    given += [found for name in fields if isinstance(found := names.attribute(cls, name), Expr)]
    return next((text for text in map(known_text, filter(None, given)) if text is not None), "")


def status_of(spec: Class, named: dict[str, list[Class]]) -> Class | None:
    name, module = f"{spec.node.name.removesuffix('Spec')}Status", spec.scope
    found = module.project.exported(module, name)
    beside = [x for x in named.get(name, ()) if x.scope.source.folder == module.source.folder]
    beside = [cls for cls in beside if spec.node.name not in cls.scope.bindings]
    status = found if isinstance(found, Class) else beside[0] if len(beside) == 1 else None
    return None if status is None or is_enum(status) else status


def mentioned(holder: _Type) -> list[_Type]:
    if isinstance(holder, Class):
        bases = (base for each in lineage(holder) for base in names.base_expressions(each))
        arguments = [each for base in bases for each in subscripted(base)[1]]
        return [*(each.annotation for each in attributes_of(holder) if each.annotation), *arguments]
    found = resolve(unquoted(holder), as_type=True)
    if isinstance(found, Class):
        return [found]
    if isinstance(found, Expr) and name_of(subscripted(found)[0]) != "typing.Literal":
        children = ast.iter_child_nodes(found.node)
        return [found.at(node) for node in children if isinstance(node, ast.expr)]
    return []
