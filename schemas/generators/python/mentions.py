"""The resources that a program names, with kopf, kr8s, lightkube or the kubernetes client."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import Literal, NamedTuple

import orjson

from schemas.builtin.resources import TABLE, builtin_groups
from schemas.generators.builder.roots import VERSION_NAME
from schemas.generators.python import names
from schemas.generators.python.attributes import unquoted
from schemas.generators.python.calls import calls_in, modules_with, nodes_in, scope_of, value_of
from schemas.generators.python.classes import decorators
from schemas.generators.python.constants import arguments
from schemas.generators.python.kind_classes import field_names, is_model
from schemas.generators.python.library_kinds import class_constants
from schemas.generators.python.scopes import Class, Expr, Function, Project
from schemas.json_types import JsonObject, sequence, text

Part = Literal["body", "spec", "status"]
_PARTS: dict[str, Part] = {"body": "body", "spec": "spec", "status": "status"}
_HANDLERS = "create update delete resume field event validate mutate timer daemon index"
_KOPF = frozenset(f"kopf.{name}" for name in _HANDLERS.split())
_OF_CLIENT = re.compile(r"([a-z]+)_(namespaced|cluster)_custom_object(_status)?")
_NEW_CLASS = ("kind", "version", "asyncio", "namespaced", "scalable", "scalable_spec", "plural")
_LIGHTKUBE_SCOPES = {
    "lightkube.create_namespaced_resource": "Namespaced",
    "lightkube.create_global_resource": "Cluster",
    "lightkube.NamespacedResource": "Namespaced",
    "lightkube.NamespacedResourceG": "Namespaced",
    "lightkube.GlobalResource": "Cluster",
}
_COPIES = ("builtins.dict", "copy.deepcopy", "copy.copy")
_LOADERS = ("dacite.from_dict", "msgspec.convert", "cattrs.structure", "pydantic.parse_obj_as")
# How many functions deep a handler's arguments are followed.
_CALL_DEPTH = 3


class Load(NamedTuple):
    """A class that is given a part of an object."""

    part: Part
    cls: Class


@dataclass
class Mention:
    """What one place in the source says of a resource. What it does not say is empty."""

    place: Expr
    group: str = ""
    version: str = ""
    kind: str = ""
    # kopf takes a plural, a singular, a kind or a short name alike.
    any_name: str = ""
    plural: str = ""
    singular: str = ""
    scope: str = ""
    subresources: JsonObject = field(default_factory=dict)
    loads: list[Load] = field(default_factory=list)
    # Whether it defines the resource, as a class does, and does not only use it.
    is_definition: bool = False
    # A class whose constant gave the name.
    named_by: Class | None = None


def mentions_in(project: Project) -> list[Mention]:
    """Those of resources that are not Kubernetes' own."""
    found: list[Mention] = []
    for module in modules_with(project, "kopf", "kr8s", "lightkube", "_custom_object"):
        for node, scope in nodes_in(module.source.body, module):
            if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
                found += _of_handler(Function(node, scope))
            elif isinstance(node, ast.ClassDef):
                found += _of_class(Class(node, scope))
            elif isinstance(node, ast.Call):
                found += _of_call(Expr(node, scope))
    return [each for each in found if not _is_builtin(each)]


def _is_builtin(mention: Mention) -> bool:
    if mention.group:
        return "." not in mention.group or mention.group in builtin_groups()
    return (mention.kind or mention.plural or mention.any_name).lower() in _builtin_names()


@cache
def _builtin_names() -> set[str]:
    """Each kind, plural and short name."""
    table: dict[str, list[str]] = orjson.loads(TABLE.read_bytes())
    return {x.lower() for key, row in table.items() for x in (key.partition("/")[2], *row[1:])}


def _texts(options: dict[str, Expr], *wanted: str) -> list[str]:
    return [text(value_of(options.get(name))) for name in wanted]


def _of_handler(handler: Function) -> Iterator[Mention]:
    loads: list[Load] | None = None
    for _, decorator in decorators(handler.node, handler):
        if mention := _of_decorator(decorator):
            loads = list(_loads(handler, dict(_PARTS), _CALL_DEPTH)) if loads is None else loads
            mention.loads = loads
            yield mention


def _of_decorator(decorator: Expr) -> Mention | None:
    """If it is one of kopf's, or a `partial` of one."""
    if not (call := names.as_call(decorator)):
        return None
    function, positional, options = call.function, call.positional, arguments(decorator)
    partial = names.as_call(function)
    if partial and partial.positional and names.name_of(partial.function) == "functools.partial":
        options = arguments(function) | options
        function, *positional = *partial.positional, *positional
    return _selector(decorator, positional, options) if names.name_of(function) in _KOPF else None


def _selector(decorator: Expr, positional: list[Expr], options: dict[str, Expr]) -> Mention:
    """Upstream: kopf/_cogs/structs/references.py (Selector)"""
    given: list[str] = []
    mention = Mention(decorator)
    for each in positional:
        if isinstance(each.node, ast.Starred):
            given += map(text, sequence(value_of(each.at(each.node.value))))
        else:
            given.append(text(value_of(each)))
    if positional and isinstance(last := positional[-1].node, ast.Attribute):
        owner = names.resolve(decorator.at(last.value))
        mention.named_by = owner if isinstance(owner, Class) else None
    match given:
        case [dotted]:
            mention.any_name, _, mention.group = dotted.partition(".")
            if VERSION_NAME.fullmatch(mention.group.partition(".")[0]):
                mention.version, _, mention.group = mention.group.partition(".")
        case [api_version, name]:
            mention.group, _, mention.version = api_version.partition("/")
            mention.any_name = name
        case [_, _, _]:
            mention.group, mention.version, mention.any_name = given
    group, version, mention.kind, mention.plural, mention.singular, short = _texts(
        options, "group", "version", "kind", "plural", "singular", "shortcut"
    )
    mention.group, mention.version = mention.group or group, mention.version or version
    mention.any_name = mention.any_name or short
    return mention


def _of_call(call: Expr) -> Iterator[Mention]:
    function = call.node.func if isinstance(call.node, ast.Call) else None
    if used := _OF_CLIENT.fullmatch(getattr(function, "attr", "")):
        verb, scope, status = used.groups()
        order = ("group", "version", *["namespace"] * (scope == "namespaced"), "plural")
        group, version, plural = _texts(arguments(call, order), "group", "version", "plural")
        # A namespaced resource is listed across the cluster in the same way.
        scope = "" if (verb, scope) == ("list", "cluster") else scope.title()
        subresources: JsonObject = {"status": {}} if status else {}
        yield Mention(call, group, version, plural=plural, scope=scope, subresources=subresources)
    elif function and (mention := _of_decorator(call.at(function))):
        # As in `kopf.on.create(...)(handler)`.
        given = arguments(call, ("fn",)).get("fn")
        if given and isinstance(handler := names.resolve(given), Function):
            mention.loads = list(_loads(handler, dict(_PARTS), _CALL_DEPTH))
        yield mention
    elif (name := names.callee(call)) == "kr8s.new_class":
        yield _of_kr8s(call, arguments(call, _NEW_CLASS), is_namespaced=True)
    elif name in _LIGHTKUBE_SCOPES:
        order = ("group", "version", "kind", "plural")
        group, version, kind, plural = _texts(arguments(call, order), *order)
        scope = _LIGHTKUBE_SCOPES[name]
        yield Mention(call, group, version, kind, plural=plural, scope=scope, is_definition=True)


def _of_kr8s(place: Expr, options: dict[str, Expr], is_namespaced: bool) -> Mention:
    kind, api_version, plural, endpoint, singular, replicas = _texts(
        options, "kind", "version", "plural", "endpoint", "singular", "scalable_spec"
    )
    if "." in kind:
        kind, _, api_version = kind.partition(".")
    group, _, version = api_version.partition("/")
    if "namespaced" in options:
        is_namespaced = value_of(options["namespaced"]) is not False
    mention = Mention(place, group, version, kind, singular=singular, is_definition=True)
    mention.plural = (endpoint or plural or (kind and f"{kind}s")).lower()
    mention.scope = "Namespaced" if is_namespaced else "Cluster"
    if value_of(options.get("scalable")):
        mention.subresources["scale"] = {
            "specReplicasPath": f".spec.{replicas or 'replicas'}",
            "statusReplicasPath": ".status.replicas",
        }
    return mention


def _of_class(cls: Class) -> Iterator[Mention]:
    bases = names.library_bases(cls)
    made = [x for x in names.base_expressions(cls) if names.callee(x) == "kr8s.new_class"]
    if made or "kr8s.APIObject" in bases:
        options = arguments(made[0], _NEW_CLASS) if made else {}
        options |= class_constants(cls, *_NEW_CLASS, "endpoint", "singular")
        mention = _of_kr8s(made[0] if made else cls.place, options, is_namespaced=bool(made))
        mention.loads = list(_loads_of_object(cls))
        yield mention
    elif scopes := sorted(bases & _LIGHTKUBE_SCOPES.keys()):
        options = class_constants(cls, "_api_info", "Status")
        info = arguments(options.get("_api_info", cls.place), ("resource", "plural"))
        order = ("group", "version", "kind")
        group, version, kind = _texts(arguments(info.get("resource", cls.place), order), *order)
        mention = Mention(cls.place, group, version, kind, is_definition=True)
        mention.plural, mention.scope = _texts(info, "plural")[0], _LIGHTKUBE_SCOPES[scopes[0]]
        mention.subresources = {"status": {}} if "Status" in options else {}
        mention.loads = [Load("body", cls)] * bool(field_names(cls))
        yield mention


def _loads_of_object(cls: Class) -> Iterator[Load]:
    """The classes that a class of kr8s gives its `spec` or `status`."""
    body = names.body_of(cls)
    for statement in cls.node.body:
        match statement:
            case ast.AnnAssign(ast.Name(name), annotation) | ast.FunctionDef(
                name, returns=ast.expr() as annotation
            ):
                if name in _PARTS and (model := _model(Expr(annotation, body))):
                    yield Load(_PARTS[name], model)
        if isinstance(statement, ast.FunctionDef | ast.AsyncFunctionDef):
            yield from _loads(Function(statement, body), {"self": "body"}, 1)


def _model(expr: Expr) -> Class | None:
    found = names.resolve(unquoted(expr), as_type=True)
    return found if isinstance(found, Class) and is_model(found) else None


def _loads(function: Function, held: dict[str, Part], depth: int) -> Iterator[Load]:
    """The models that a function makes of an object. `held` says which names hold which part."""
    scope, signature = scope_of(function), function.node.args
    for each in (*signature.args, *signature.kwonlyargs):
        annotation = each.annotation if each.arg in held else None
        if annotation and (model := _model(Expr(annotation, function.scope))):
            yield Load(held[each.arg], model)
    for call in calls_in(function.node.body, scope):
        assert isinstance(call.node, ast.Call)
        keywords = {each.arg: _part(call.at(each.value), held) for each in call.node.keywords}
        positional = [_part(call.at(each), held) for each in call.node.args]
        if not (part := next(filter(None, (*positional, *keywords.values())), None)):
            continue
        called = call.at(call.node.func)
        if isinstance(found := names.resolve(called), Function) and not found.scope.cls:
            given = zip((x.arg for x in found.node.args.args), positional, strict=False)
            passed = {name: x for name, x in (*given, *keywords.items()) if name and x}
            yield from _loads(found, passed, depth - 1) if depth else ()
        elif (model := _model(called)) and (spread := keywords.get(None)):
            yield Load(spread, model)
        elif isinstance(called.node, ast.Attribute) and (model := _loading(called, called.node)):
            yield Load(part, model)
        elif names.name_of(called) in _LOADERS:
            others = (*call.node.args, *(each.value for each in call.node.keywords))
            yield from (Load(part, x) for x in map(_model, map(call.at, others)) if x)


def _loading(called: Expr, method: ast.Attribute) -> Class | None:
    """The model of `Model.model_validate` or its like."""
    is_loader = method.attr.startswith(("model_validate", "parse_obj", "from_dict", "validate"))
    owner = called.at(method.value)
    if is_loader and names.callee(owner) == "pydantic.TypeAdapter":
        owner = arguments(owner, ("type",)).get("type", owner)
    return _model(owner) if is_loader else None


def _part(expr: Expr, held: dict[str, Part], depth: int = 5) -> Part | None:
    """The part of the object that an expression is, unchanged."""
    match expr.node:
        case _ if not depth:
            return None
        case ast.Name(name):
            found = names.lookup(expr) if name in expr.scope.bindings else None
            return _part(found, held, depth - 1) if isinstance(found, Expr) else held.get(name)
        case ast.Call(_, [inner], []) if names.callee(expr) in _COPIES:
            return _part(expr.at(inner), held, depth - 1)
        case ast.BoolOp(ast.Or(), [inner, _]):
            return _part(expr.at(inner), held, depth - 1)
        case (
            ast.Attribute(owner, key)
            | ast.Subscript(owner, ast.Constant(str(key)))
            | ast.Call(ast.Attribute(owner, "get"), [ast.Constant(str(key)), *_])
        ):
            is_all = isinstance(owner, ast.Name) and owner.id == "kwargs"
            if is_all or _part(expr.at(owner), held, depth - 1) == "body":
                return "body" if key == "raw" else _PARTS.get(key)
    return None
