"""The kinds of the libraries that make CRDs: kube-custom-resource, kubecrd and cloudcoil."""

import ast
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property

from schemas.generators.builder.roots import VERSION_NAME
from schemas.generators.declarations import Stated
from schemas.generators.python import names
from schemas.generators.python.calls import calls_in, modules_with, value_of
from schemas.generators.python.classes import Generator, Serialiser, decorators, lineage
from schemas.generators.python.constants import (
    NotConstant,
    arguments,
    is_none,
    is_true,
    keyword_arguments,
    return_value,
)
from schemas.generators.python.generated_schemas import (
    COLUMN_ARGUMENTS,
    as_column,
    constant_arguments,
    descends_from,
)
from schemas.generators.python.kind_classes import KindClass, as_kind, field_names
from schemas.generators.python.scopes import (
    Class,
    Expr,
    Function,
    Project,
    Scope,
    common_length,
    name_at,
)
from schemas.json_types import JsonObject, JsonValue, mapping, sequence, text

AGE: JsonObject = {"name": "Age", "type": "date", "jsonPath": ".metadata.creationTimestamp"}
_TAKING_REGEX = ("pydantic.constr", "pydantic.Field")
_KCR = "kube_custom_resource"
_CLOUDCOIL_HEAD: JsonObject = {
    "apiVersion": {"type": "string"},
    "kind": {"type": "string"},
    "metadata": {"type": "object"},
}


def is_of_library(cls: Class) -> bool:
    """Whether only its library says if the class is a kind."""
    is_subresource = any(re.match(r"lightkube.*SubResource", x) for x in names.library_bases(cls))
    return descends_from(cls, _KCR, "CustomResource") or bool(_kubecrd_of(cls)) or is_subresource


def library_kinds(project: Project, classes: list[Class]) -> Iterator[KindClass]:
    registries = _Registries(project)
    cloudcoil_calls = {
        names.resolve(given["resource"]): given
        for module in modules_with(project, "cloudcoil")
        for call in calls_in(module.source.body, module)
        if names.callee(call) == "cloudcoil.CRD"
        if "resource" in (given := arguments(call, ("resource",)))
    }
    bases = {base.node for cls in classes for base in lineage(cls)[1:]}
    for cls in classes:
        decorator = dict(decorators(cls.node, cls)).get("cloudcoil.custom_resource")
        if descends_from(cls, _KCR, "CustomResource"):
            options = keyword_arguments(cls.node.keywords, cls.place)
            if not is_true(options.get("abstract")):
                yield _of_kube_custom_resource(cls, options, registries)
        elif (generator := _kubecrd_of(cls)) and names.attribute(cls, "__group__"):
            # A base with no fields only lends its group.
            if field_names(cls) or cls.node not in bases:
                yield _of_kubecrd(cls, generator)
        elif decorator or cls in cloudcoil_calls:
            options = arguments(decorator) if decorator else {}
            yield _of_cloudcoil(cls, options | cloudcoil_calls.get(cls, {}))


def _given(options: dict[str, Expr], name: str) -> JsonValue:
    """An argument's value. None where it is absent or, with a finding, not known."""
    if (expr := options.get(name)) is None or is_none(expr):
        return None
    if (value := value_of(expr)) is None:
        expr.report_needs_running(f"The {name}")
    return value


class _Registries:
    """kube-custom-resource's registries, which give models their group and categories."""

    def __init__(self, project: Project) -> None:
        self._made: list[tuple[Expr, list[Expr]]] = []
        self.include_defaults = False
        self._project = project
        for module in modules_with(project, "CustomResourceRegistry", "kubernetes_resource"):
            self._read(module)

    @cached_property
    def generator(self) -> Generator:
        """pydantic 2 refuses the argument `regex`, so a program that gives it runs on the first."""
        for module in modules_with(self._project, "regex"):
            for call in calls_in(module.source.body, module):
                if names.callee(call) in _TAKING_REGEX and "regex" in arguments(call):
                    return Generator.KUBE_CUSTOM_RESOURCE_ON_PYDANTIC_1
        return Generator.KUBE_CUSTOM_RESOURCE

    def _read(self, module: Scope) -> None:
        taken: dict[ast.AST, list[Expr]] = {}
        for call in calls_in(module.source.body, module):
            if names.callee(call) == f"{_KCR}.CustomResourceRegistry":
                self._made.append((call, taken.setdefault(call.node, [])))
            match call.node:
                case ast.Call(ast.Attribute(owner, "discover_models" | "register_model"), [what]):
                    if isinstance(made := names.resolve(call.at(owner)), Expr):
                        taken.setdefault(made.node, []).append(call.at(what))
                case ast.Call(ast.Attribute(attr="kubernetes_resource")):
                    self.include_defaults |= is_true(arguments(call).get("include_defaults"))

    def options_for(self, cls: Class) -> dict[str, Expr]:
        """The arguments of the registry that is given the class's module, or else the nearest."""
        source = cls.scope.source

        def rank(registry: tuple[Expr, list[Expr]]) -> tuple[bool, int]:
            call, taken = registry
            found = [names.resolve(each) for each in taken]
            modules = (getattr(each, "parts", ("",))[-1] for each in found)
            is_taken = cls in found or any(module in source.module for module in modules)
            return is_taken, common_length(call.scope.source.folder, source.folder)

        best = max(self._made, key=rank, default=None)
        return arguments(best[0], ("api_group", "categories")) if best else {}


def _of_kube_custom_resource(
    cls: Class, options: dict[str, Expr], registries: _Registries
) -> KindClass:
    registry = registries.options_for(cls)
    group = text(_given(registry, "api_group"))
    if group and (subgroup := text(_given(options, "api_subgroup"))):
        group = f"{subgroup}.{group}"
    in_module = (x for x in reversed(cls.scope.source.module) if VERSION_NAME.fullmatch(x))
    version = text(_given(options, "version")) or next(in_module, "")
    kind = text(_given(options, "kind")) or cls.node.name
    singular = text(_given(options, "singular_name")) or kind.lower()
    crd_names: JsonObject = {
        "kind": kind,
        "singular": singular,
        "plural": text(_given(options, "plural_name")) or f"{singular}s",
        "shortNames": list(sequence(_given(options, "short_names"))),
        "categories": list(sequence(_given(registry, "categories"))),
    }
    entry: JsonObject = {
        "subresources": mapping(_given(options, "subresources")),
        "additionalPrinterColumns": [*sequence(_given(options, "printer_columns")), AGE],
    }
    stated = Stated(crd_names, text(_given(options, "scope")), entry, head={})
    serialiser = Serialiser(
        generator=registries.generator, omits_defaults=not registries.include_defaults
    )
    return KindClass(cls, kind, group, version, stated=stated, serialiser=serialiser)


def _kubecrd_of(cls: Class) -> Generator | None:
    both = (Generator.KUBECRD, Generator.KUBECRDS)
    by_base = (x for x in both if descends_from(cls, x.value, "KubeResourceBase"))
    is_alike = len(class_constants(cls, "__group__", "__version__")) == 2
    return next(by_base, Generator.KUBECRD if is_alike else None)


def class_constants(cls: Class, *wanted: str) -> dict[str, Expr]:
    found = {name: names.attribute(cls, name) for name in wanted}
    return {name: symbol for name, symbol in found.items() if isinstance(symbol, Expr)}


def _of_kubecrd(cls: Class, generator: Generator) -> KindClass:
    columns = "__additionalPrinterColumns__"
    options = class_constants(cls, "__group__", "__version__", "__scope__", columns)
    kind = cls.node.name
    singular = _overridden(cls, "singular") or kind.lower()
    plural = _overridden(cls, "plural") or f"{singular}s"
    stated = Stated({"kind": kind, "singular": singular, "plural": plural}, head={})
    if generator is Generator.KUBECRDS:
        given = _listed(options.get(columns))
        entry: JsonObject = {"additionalPrinterColumns": list(map(_kubecrds_column, given))}
        stated = stated._replace(scope=text(_given(options, "__scope__")), version=entry)
    group, version = (text(_given(options, name)) for name in ("__group__", "__version__"))
    serialiser = Serialiser(generator=generator, omits_defaults=generator is Generator.KUBECRDS)
    return KindClass(cls, kind, group, version, True, stated=stated, serialiser=serialiser)


def _overridden(cls: Class, method: str) -> str:
    """What a class's own `plural()` or `singular()` returns."""
    if not isinstance(found := names.attribute(cls, method), Function):
        return ""
    # Its decorator only makes it a method of the class.
    bare = ast.FunctionDef(**{**vars(found.node), "decorator_list": []})
    scope = Scope(found.scope.project, found.scope.source, found.scope).bind([bare])
    with suppress(NotConstant):
        after = ast.Pass(lineno=(bare.end_lineno or 0) + 1, col_offset=0)
        if isinstance(value := return_value(name_at(method, after, scope), None), str):
            return value
    found.place.report_needs_running("The result of")
    return ""


def _listed(expr: Expr | None) -> list[Expr]:
    found = names.resolve(expr) if expr else None
    if isinstance(found, Expr) and isinstance(found.node, ast.List | ast.Tuple):
        return list(map(found.at, found.node.elts))
    if expr and not is_none(expr):
        expr.report_needs_running("The list")
    return []


def _kubecrds_column(call: Expr) -> JsonObject:
    given = arguments(call, ("name", "type", "jsonPath"))
    kind = names.name_of(given["type"]).rpartition(".")[2].lower() if "type" in given else "string"
    return {name: text(_given(given, name)) for name in ("name", "jsonPath")} | {"type": kind}


def _of_cloudcoil(cls: Class, options: dict[str, Expr]) -> KindClass:
    found = as_kind(cls)
    if api_version := text(_given(options, "api_version")):
        found.group, _, found.version = api_version.partition("/")
        found.kind = text(_given(options, "kind")) or cls.node.name
    kind = found.kind
    crd_names: JsonObject = {
        "kind": kind,
        "listKind": f"{kind}List",
        "singular": text(_given(options, "singular")) or kind.lower(),
        "plural": text(_given(options, "plural")) or f"{kind.lower()}s",
    }
    for option, key in (("short_names", "shortNames"), ("categories", "categories")):
        if listed := sequence(_given(options, option)):
            crd_names[key] = list(listed)
    entry: JsonObject = {}
    has_status = _given(options, "status")
    if has_status or (has_status is None and "status" in field_names(cls)):
        entry["subresources"] = {"status": {}}
    # Without these, the columns are those of the fields, which are not read yet.
    if "columns" in options and not is_none(options["columns"]):
        entry["additionalPrinterColumns"] = list(_cloudcoil_columns(options["columns"]))
    found.stated = Stated(crd_names, text(_given(options, "scope")), entry, _CLOUDCOIL_HEAD)
    found.serialiser = Serialiser(generator=Generator.CLOUDCOIL)
    return found


def _cloudcoil_columns(columns: Expr) -> Iterator[JsonObject]:
    for call in _listed(columns):
        try:
            yield as_column(constant_arguments(call, *COLUMN_ARGUMENTS))
        except NotConstant:
            call.report_needs_running("The column")
