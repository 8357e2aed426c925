"""Reads Python files into packages of declarations.

Only the classes that CRDs start from, and what they hold, are read and reported on.
"""

import ast
import re
from collections.abc import Callable, Mapping
from functools import cache

from schemas.codes import LIMIT_EXCEEDED
from schemas.findings import Finding, InputError
from schemas.generators.builder.assumed_roots import is_spec, kind_around
from schemas.generators.declarations import Package
from schemas.generators.python import names
from schemas.generators.python.attributes import attributes_of, unquoted
from schemas.generators.python.classes import Style, lineage, style_of, unknown_bases
from schemas.generators.python.constants import is_enum, known_text
from schemas.generators.python.models import ClassReader
from schemas.generators.python.names import name_of, resolve, subscripted
from schemas.generators.python.packages import Packages
from schemas.generators.python.scopes import STEPS, Class, Expr, Project, TooManySteps
from schemas.generators.python.source import PythonFile
from schemas.generators.type_graph import left_out_findings, nested, outermost, reachable

_ROOT_MARKER = re.compile(r"\+kubebuilder:(object:root(:?=true)?$|resource\b)")
_API_VERSION = ("apiVersion", "api_version")
_NOT_IN_A_TEMPLATE = {*_API_VERSION, "kind", "status"}
_OF_CUSTOM_GROUP = re.compile(r"[a-z0-9-]+(\.[a-z0-9-]+)+/[a-z][a-z0-9]*")
_Type = Class | Expr
_References = Callable[[_Type], list[_Type]]


def read_python(files: Mapping[str, str]) -> tuple[list[Package], list[Finding]]:
    """The types of the kinds in `files`, which maps each file's name to its text."""
    sources, unread = [], list[Finding]()
    for file, text in sorted(files.items()):
        try:
            sources.append(PythonFile(file, text))
        except InputError as error:
            unread += error.findings
    project = Project(sources)
    packages, reason = Packages(project), ""
    try:
        _declare_roots(project, packages)
    except TooManySteps:
        reason = f"take more than {STEPS:,} steps to read"
    except RecursionError:
        reason = "inherit from themselves, or nest too deeply to be read"
    if reason and (cls := project.last_class):
        message = f"No CRD was made: the types around {cls.node.name} {reason}."
        cls.place.report(LIMIT_EXCEEDED, message)
    findings = sorted([*unread, *project.findings], key=lambda x: (x.file or "", x.line or 0))
    return [] if reason else list(packages.by_path.values()), findings


def _declare_roots(project: Project, packages: Packages) -> None:
    models, references = ClassReader(packages), cache(_mentioned)
    symbols = (symbol for module in project.modules for symbol in module.symbols.values())
    classes = [symbol for symbol in symbols if isinstance(symbol, Class)]
    by_name: dict[str, list[Class]] = {}
    for cls in classes:
        by_name.setdefault(cls.node.name, []).append(cls)
    marked = list(filter(_is_marked_as_kind, classes))
    shaped = [cls for cls in classes if cls not in marked and _has_shape_of_kind(cls)]
    specs = [cls for cls in classes if is_spec(cls.node.name) and not is_enum(cls)]
    candidates = [*marked, *shaped, *specs]
    held = nested(list[_Type](candidates), references) if len(candidates) > 1 else ()
    inner = {cls.node for cls in held}
    # With only metadata and a spec, a class that anything holds is a template.
    if templates := {x.node for x in shaped if not _field_names(x) & _NOT_IN_A_TEMPLATE}:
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
    specs = [cls for cls in specs if cls.node not in inherited or _status_of(cls, by_name)]
    if kinds:
        specs = []
    elif outer:
        specs = [cls for cls in specs if cls.node not in inner]
        kinds = [] if specs else outer
    else:
        specs = _outermost_models(classes, specs, references)
    for cls, package, name in [(cls, *_reserve_kind(cls, packages)) for cls in kinds]:
        package.kinds.add(models.declare(cls, package, name, is_kind=True))
    roots = kinds + specs
    for cls in specs:
        package = packages.package(cls.scope.source)
        package.specs.add(name := models.declare(cls, package, cls.node.name))
        if status := _status_of(cls, by_name):
            models.declare(status, package, f"{kind_around(name)}Status")
            roots.append(status)
    project.report(*_left_out(roots, classes, references))


def _outermost_models(
    classes: list[Class], specs: list[Class], references: _References
) -> list[Class]:
    """With no kind to go by, the models that no other holds or inherits from."""
    own = [cls for cls in classes if _is_model(cls)]
    # A base that was not given may make a model of a class with methods.
    with_fields = (cls for cls in classes if _field_names(cls) and not _is_list(cls))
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


def _left_out(roots: list[Class], classes: list[Class], references: _References) -> list[Finding]:
    """The models in the files of the kinds that are in no CRD."""
    files, nodes = {cls.scope.source for cls in roots}, {cls.node for cls in roots}
    rest = [x for x in classes if x.scope.source in files and x.node not in nodes and _is_model(x)]
    used = reachable(list[_Type](roots), references) if rest else ()
    nodes |= {base.node for cls in used if isinstance(cls, Class) for base in lineage(cls)}
    return left_out_findings((cls.node.name, cls.span) for cls in rest if cls.node not in nodes)


def _is_model(cls: Class) -> bool:
    if is_enum(cls) or _is_list(cls):
        return False
    return style_of(cls) is not Style.PLAIN or (bool(_field_names(cls)) and not cls.methods)


def _reserve_kind(cls: Class, packages: Packages) -> tuple[Package, str]:
    api_version = _fixed_value(cls, *_API_VERSION)
    is_custom = _OF_CUSTOM_GROUP.fullmatch(api_version)
    package = packages.package(cls.scope.source, api_version if is_custom else "")
    package.kinds.add(name := _fixed_value(cls, "kind") or cls.node.name)
    return package, name


def _field_names(cls: Class) -> set[str]:
    return {
        statement.target.id
        for each in lineage(cls)
        for statement in each.node.body
        if isinstance(statement, ast.AnnAssign) and isinstance(statement.target, ast.Name)
    }


def _is_list(cls: Class) -> bool:
    return cls.node.name.endswith("List") and "items" in _field_names(cls)


def _is_marked_as_kind(cls: Class) -> bool:
    if not any(_ROOT_MARKER.match(x.text) for x in cls.scope.comments.markers(cls.node)):
        return False
    # FooSpec lends such markers to the kind that is assumed around it.
    return not _is_list(cls) and ("spec" in _field_names(cls) or not is_spec(cls.node.name))


def _has_shape_of_kind(cls: Class) -> bool:
    keys = _field_names(cls)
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


def _status_of(spec: Class, by_name: dict[str, list[Class]]) -> Class | None:
    name, module = f"{spec.node.name.removesuffix('Spec')}Status", spec.scope
    found = module.project.exported(module, name)
    beside = [x for x in by_name.get(name, ()) if x.scope.source.folder == module.source.folder]
    beside = [cls for cls in beside if spec.node.name not in cls.scope.bindings]
    status = found if isinstance(found, Class) else beside[0] if len(beside) == 1 else None
    return None if status is None or is_enum(status) else status


def _mentioned(holder: _Type) -> list[_Type]:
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
