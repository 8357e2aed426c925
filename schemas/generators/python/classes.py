"""Which library a class is written with, what it inherits, and how it is configured."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto

from schemas.generators.python import names
from schemas.generators.python.constants import arguments, entries, keyword_arguments
from schemas.generators.python.library_types import VALUES
from schemas.generators.python.names import bases, body_of, callee, name_of
from schemas.generators.python.scopes import Class, Expr, Function, name_at


class Style(Enum):
    PYDANTIC = auto()
    MSGSPEC = auto()
    ATTRS = auto()
    DATACLASS = auto()
    TYPED_DICT = auto()
    NAMED_TUPLE = auto()
    PLAIN = auto()


class Generator(Enum):
    """A library that makes CRDs of models."""

    KUBE_CUSTOM_RESOURCE = "kube-custom-resource"
    KUBE_CUSTOM_RESOURCE_ON_PYDANTIC_1 = "kube-custom-resource on pydantic 1"
    CLOUDCOIL = "cloudcoil"
    KUBECRD = "kubecrd"
    KUBECRDS = "kubecrds"


_PYDANTIC_BASES = ("BaseModel", "BaseSettings", "GenericModel", "RootModel", "SQLModel")
_ATTRS_DECORATORS = ("attributes", "attrs", "dataclass", "define", "frozen", "mutable", "s")
_BY_BASE = {
    **{f"pydantic.{name}": Style.PYDANTIC for name in _PYDANTIC_BASES},
    "msgspec.Struct": Style.MSGSPEC,
    "typing.TypedDict": Style.TYPED_DICT,
    "typing.NamedTuple": Style.NAMED_TUPLE,
}
_BY_DECORATOR = {
    "dataclasses.dataclass": Style.DATACLASS,
    "pydantic.dataclass": Style.DATACLASS,
    **{f"attrs.{name}": Style.ATTRS for name in _ATTRS_DECORATORS},
}
_BASES_WITHOUT_FIELDS = frozenset(
    {*_BY_BASE, *VALUES, "abc.ABC", "builtins.object", "typing.Generic", "typing.Protocol"}
    | {"dataclasses_json.DataClassJsonMixin", "lightkube.DictMixin", "lightkube.DataclassDictMixIn"}
    | {"lightkube.NamespacedResource", "lightkube.NamespacedResourceG", "lightkube.GlobalResource"}
)
_DECORATORS_WITHOUT_EFFECT = frozenset(
    {*_BY_DECORATOR, "functools.total_ordering", "pydantic.with_config", "typing.final"}
    | {"typing.dataclass_transform", "typing.deprecated", "warnings.deprecated"}
    | {"dataclasses_json.dataclass_json", "cloudcoil.custom_resource", "lightkube.register"}
)
_CONFIGURATIONS = ("model_config", "__pydantic_config__")
# The settings of a pydantic model that reach the dataclasses and TypedDicts inside it.
_PASSED_DOWN = (
    *("alias_generator", "extra", "populate_by_name", "validate_by_name", "strict"),
    "coerce_numbers_to_str",
    *("str_min_length", "str_max_length", "str_to_lower", "str_to_upper", "regex_engine"),
    *("ser_json_timedelta", "ser_json_temporal", "ser_json_bytes", "json_encoders"),
)


@dataclass(frozen=True, slots=True)
class Serialiser:
    """The library that writes a value, and those of its settings that change the result."""

    is_pydantic: bool = False
    settings: tuple[tuple[str, Expr], ...] = ()
    is_msgspec: bool = False
    # The library that makes the CRD of the kind that holds the value, if one does.
    generator: Generator | None = None
    omits_defaults: bool = False

    def get(self, name: str) -> Expr | None:
        return dict(self.settings).get(name)


def decorators(
    node: ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef, place: Class | Function
) -> Iterator[tuple[str, Expr]]:
    for decorator in node.decorator_list:
        expr = Expr(decorator, place.scope)
        yield callee(expr) or name_of(expr), expr


def own_style(cls: Class) -> Style:
    """The library that takes the class's own annotations for fields."""
    by_base = (_BY_BASE[name] for name in sorted(names.library_bases(cls)) if name in _BY_BASE)
    by_decorator = (_BY_DECORATOR.get(name) for name, _ in decorators(cls.node, cls))
    return next(filter(None, (*by_base, *by_decorator)), Style.PLAIN)


def style_of(cls: Class) -> Style:
    styles = (own_style(each) for each in lineage(cls))
    return next((style for style in styles if style is not Style.PLAIN), Style.PLAIN)


def lineage(cls: Class) -> list[Class]:
    """The class and its ancestors in the given files, each before its own bases."""
    found = [each for base in bases(cls) if isinstance(base, Class) for each in lineage(base)]
    last = {each.node: position for position, each in enumerate(found)}
    return [cls, *(each for position, each in enumerate(found) if last[each.node] == position)]


def unknown_bases(cls: Class) -> Iterator[Expr]:
    for each in lineage(cls):
        for expr, base in zip(names.base_expressions(each), bases(each), strict=True):
            if not isinstance(base, Class) and name_of(base) not in _BASES_WITHOUT_FIELDS:
                yield expr


def unknown_decorators(cls: Class) -> Iterator[Expr]:
    for each in lineage(cls):
        known = _DECORATORS_WITHOUT_EFFECT
        yield from (expr for name, expr in decorators(each.node, each) if name not in known)


def own_settings(cls: Class) -> dict[str, Expr]:
    """From `model_config`, `class Config`, the class's keywords and its decorators' arguments."""
    settings: dict[str, Expr] = {}
    bindings = body_of(cls).bindings
    for name in filter(bindings.__contains__, ("Config", *_CONFIGURATIONS)):
        symbol = bindings[name][-1].symbol
        if name in _CONFIGURATIONS and isinstance(symbol, Expr):
            settings |= entries(symbol)
        elif name == "Config" and isinstance(symbol, Class):
            settings |= _class_attributes(symbol)
    for name, expr in decorators(cls.node, cls):
        if name in _DECORATORS_WITHOUT_EFFECT:
            given = arguments(expr, ("config",) if name == "pydantic.with_config" else ())
            settings |= entries(given["config"]) if "config" in given else given
    return settings | keyword_arguments(cls.node.keywords, Expr(ast.Constant(None), cls.scope))


def settings_of(cls: Class) -> dict[str, Expr]:
    # Of two bases, pydantic lets the later win.
    inherited = [settings_of(base) for base in bases(cls) if isinstance(base, Class)]
    return {name: expr for each in (*inherited, own_settings(cls)) for name, expr in each.items()}


def serialiser_of(cls: Class, outer: Serialiser) -> Serialiser:
    own = _serialiser(cls, outer)
    return replace(own, generator=outer.generator, omits_defaults=outer.omits_defaults)


def _serialiser(cls: Class, outer: Serialiser) -> Serialiser:
    style, ancestry = style_of(cls), lineage(cls)
    is_configured = any(
        name.startswith("pydantic.") for each in ancestry for name, _ in decorators(each.node, each)
    ) or any(body_of(each).bindings.keys() & _CONFIGURATIONS for each in ancestry)
    if style is Style.PYDANTIC or is_configured:
        settings = settings_of(cls)
        return Serialiser(True, tuple((x, settings[x]) for x in _PASSED_DOWN if x in settings))
    if style is Style.MSGSPEC:
        return Serialiser(is_msgspec=True)
    return Serialiser() if style in (Style.ATTRS, Style.PLAIN) else outer


def _class_attributes(cls: Class) -> dict[str, Expr]:
    found = {}
    for each in reversed(lineage(cls)):
        body = body_of(each)
        for name, symbol in body.symbols.items():
            found[name] = symbol if isinstance(symbol, Expr) else name_at(name, each.node, body)
    return found
