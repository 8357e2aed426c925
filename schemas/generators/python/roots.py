"""The classes that CRDs start from. Only they, and what they hold, are read and reported on."""

import ast
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from schemas.generators.declarations import MarkerComment, Package
from schemas.generators.python.attributes import attributes_of, unquoted
from schemas.generators.python.classes import lineage
from schemas.generators.python.constants import is_enum, text_of
from schemas.generators.python.declared import Declared
from schemas.generators.python.folding import NotConstant
from schemas.generators.python.models import Models
from schemas.generators.python.project import (
    Project,
    attribute,
    base_expressions,
    name_of,
    resolve,
    subscripted,
)
from schemas.generators.python.scopes import Class, Expr, Scope

_ROOT_MARKER = re.compile(r"\+kubebuilder:(object:root(:?=true)?$|resource\b)")
_ROOT = "+kubebuilder:object:root"
_API_VERSION = ("apiVersion", "api_version")
_OF_CUSTOM_GROUP = re.compile(r"[a-z0-9-]+(\.[a-z0-9-]+)+/[a-z][a-z0-9]*")


def declare_roots(project: Project, declared: Declared, models: Models) -> None:
    classes = [cls for module in project.modules for cls in _classes_of(module)]
    marked = [
        cls
        for cls in classes
        if any(_ROOT_MARKER.match(x.text) for x in declared.markers(cls.scope.source, cls.node))
        and not _is_list(cls)
        # FooSpec lends such markers to the kind that is assumed around it.
        and ("spec" in _names(cls) or not re.fullmatch(".+Spec", cls.node.name))
    ]
    shaped = [cls for cls in classes if cls not in marked and _has_shape_of_kind(cls)]
    specs = [cls for cls in classes if re.fullmatch(".+Spec", cls.node.name) and not is_enum(cls)]
    candidates = [*marked, *shaped, *specs]
    held = _held(candidates) if len(candidates) > 1 else set()
    # With only metadata and a spec, a class that anything holds is a template.
    if templates := {x.node for x in shaped if not _names(x) & {*_API_VERSION, "kind", "status"}}:
        held |= templates & _held([cls for cls in classes if not _is_list(cls)])
    inherited = {
        base.node
        for cls in candidates
        for base in lineage(cls)[1:]
        if base.node.name != cls.node.name
    }
    outermost = [
        cls
        for cls in shaped
        if cls.node not in held and (cls.node not in inherited or _stated(cls, "kind"))
    ]
    kinds = marked + [cls for cls in outermost if not _is_of_kubernetes(cls)]
    specs = [cls for cls in specs if cls.node not in inherited or _status_of(cls, classes)]
    # Specs that only hold each other still make a kind.
    specs = [cls for cls in specs if cls.node not in held] or ([] if outermost else specs[:1])
    for cls in kinds or ([] if specs else outermost):
        _declare_kind(cls, declared, models)
    for cls in [] if kinds else specs:
        package = declared.package(cls.scope.source)
        name = models.declare(cls, package, cls.node.name)
        _mark_as_root(package, name, False)
        if status := _status_of(cls, classes):
            models.declare(status, package, f"{name.removesuffix('Spec')}Status")


def _declare_kind(cls: Class, declared: Declared, models: Models) -> None:
    api_version = _stated(cls, *_API_VERSION)
    is_custom = _OF_CUSTOM_GROUP.fullmatch(api_version)
    package = declared.package(cls.scope.source, api_version if is_custom else "")
    name = models.declare(cls, package, _stated(cls, "kind") or cls.node.name, is_kind=True)
    _mark_as_root(package, name, True)


def _mark_as_root(package: Package, name: str, is_root: bool) -> None:
    declaration = package.types[name]
    markers = [each for each in declaration.markers if not each.text.startswith(_ROOT)]
    markers += [MarkerComment(f"{_ROOT}=true")] if is_root else []
    package.types[name] = replace(declaration, markers=tuple(markers))


def _classes_of(module: Scope) -> Iterator[Class]:
    for bindings in module.bindings.values():
        if isinstance(cls := bindings[-1].symbol, Class):
            yield cls


def _names(cls: Class) -> set[str]:
    return {
        statement.target.id
        for each in lineage(cls)
        for statement in each.node.body
        if isinstance(statement, ast.AnnAssign) and isinstance(statement.target, ast.Name)
    }


def _is_list(cls: Class) -> bool:
    return cls.node.name.endswith("List") and "items" in _names(cls)


def _has_shape_of_kind(cls: Class) -> bool:
    names = _names(cls)
    if "spec" in names:
        return bool(names & {*_API_VERSION, "kind", "metadata", "status"})
    has_head = names >= {"kind", "metadata"} and not _is_list(cls)
    return has_head and bool(_stated(cls, "kind") and _stated(cls, *_API_VERSION))


def _is_of_kubernetes(cls: Class) -> bool:
    """A model of a built-in kind, such as an operator keeps beside its own."""
    api_version = _stated(cls, *_API_VERSION)
    return bool(api_version) and ("." not in api_version or ".k8s.io/" in api_version)


def _stated(cls: Class, *names: str) -> str:
    """The one value that a field is given, by its default or by a `Literal`."""
    given: list[Expr | None] = []
    for each in attributes_of(cls):
        if each.name in names:
            given.append(each.options.get("default"))
            origin, values = subscripted(unquoted(each.annotation or each.place))
            given += values if name_of(origin) == "typing.Literal" and len(values) == 1 else []
    given += [found for name in names if isinstance(found := attribute(cls, name), Expr)]
    for expr in filter(None, given):
        with suppress(NotConstant):
            return text_of(expr)
    return ""


def _status_of(spec: Class, classes: list[Class]) -> Class | None:
    name, module = f"{spec.node.name.removesuffix('Spec')}Status", spec.scope
    found = module.project.exported(module, name)
    beside = [
        cls
        for cls in classes
        if cls.node.name == name
        and cls.scope.source.folder == module.source.folder
        and spec.node.name not in cls.scope.bindings
    ]
    status = found if isinstance(found, Class) else beside[0] if len(beside) == 1 else None
    return None if status is None or is_enum(status) else status


def _held(starts: list[Class]) -> set[ast.ClassDef]:
    """The classes that a field of another of `starts` leads to."""
    sources: dict[ast.AST, set[ast.ClassDef]] = {}
    mentions: dict[ast.AST, list[Class | Expr]] = {}
    pending: list[tuple[ast.ClassDef, Class | Expr]] = [(cls.node, cls) for cls in starts]
    while pending:
        start, holder = pending.pop()
        if holder.node not in mentions:
            mentions[holder.node] = list(_mentioned(holder))
        for each in mentions[holder.node]:
            found = sources.setdefault(each.node, set())
            if start not in found and len(found) < 2:
                found.add(start)
                pending.append((start, each))
    return {cls.node for cls in starts if sources.get(cls.node, set()) - {cls.node}}


def _mentioned(holder: Class | Expr) -> Iterator[Class | Expr]:
    if isinstance(holder, Class):
        yield from (each.annotation for each in attributes_of(holder) if each.annotation)
        for each in lineage(holder):
            yield from (x for base in base_expressions(each) for x in subscripted(base)[1])
        return
    found = resolve(unquoted(holder), as_type=True)
    if isinstance(found, Class):
        yield found
    elif isinstance(found, Expr) and name_of(subscripted(found)[0]) != "typing.Literal":
        children = ast.iter_child_nodes(found.node)
        yield from (found.at(node) for node in children if isinstance(node, ast.expr))
