"""The files of a Python package, with a module for each kind."""

import builtins
import keyword
from collections.abc import Iterator, Sequence
from pathlib import Path

from schemas.models_from_crds import naming
from schemas.models_from_crds.crds import Crd
from schemas.models_from_crds.kinds import Models, copied_types, finish_kind
from schemas.models_from_crds.kubernetes_types import Imports
from schemas.models_from_crds.markers import MarkerWriter, quoted
from schemas.models_from_crds.patches import redescribed
from schemas.models_from_crds.plan import Model, NamedType, Package, plan
from schemas.models_from_crds.python import cloudcoil
from schemas.models_from_crds.python.declarations import Declaration, Declarations
from schemas.models_from_crds.python.source import (
    INDENT,
    Brackets,
    around,
    attribute_lines,
    docstring_of,
    import_lines,
    in_import_order,
    laid_out,
)
from schemas.models_from_crds.words import claim, snake_case, words_of

_ABOUT = '''"""pydantic models of Kubernetes custom resources.

Each group and version is a package, such as `{}`.
"""
'''
_NOT_IMPORTED = {
    False: "see kubernetes.py, or import what cloudcoil has with its option",
    True: "cloudcoil has other fields or checks",
}
# In isort's sections.
_IMPORTS = (
    {"datetime": {"datetime"}, "enum": {"StrEnum"}, "typing": {"Annotated", "Any", "Literal"}},
    {"pydantic": {"Field"}},
    {"...base": {"AnyValue", "CustomResource", "Int32", "Int64", "Model", "Quantity"}},
)
_RESERVED = frozenset(
    {name for section in _IMPORTS for names in section.values() for name in names}
    | {*dir(builtins), "I", "O"}
)
# A preview passes over folders of the last four names.
_NOT_MODULES = (*keyword.kwlist, "base", "shared", "vendor", "testdata", "venv", "node_modules")
_COMMON_MODULES = {
    "kubernetes": "Kubernetes' own types, as the kinds of {} have them.",
    "shared": "Types that several kinds of {} have.",
}


def python_package(crds: Sequence[Crd], name: str, uses_cloudcoil: bool = False) -> Models:
    """The pydantic models of the CRDs. Its imports are relative, so it may be put anywhere."""
    models, markers = Models(), MarkerWriter()
    imported = Imports(lambda copy: uses_cloudcoil and cloudcoil.has(copy))
    groups = naming.folder_names({crd.group for crd in crds}, _NOT_MODULES)
    folders = {group: set(_NOT_MODULES) for group in groups}
    for package in plan(crds, imported.takes):
        folder = f"{name}/{groups[package.group]}"
        models.files[f"{folder}/__init__.py"] = f'"""The API group {package.group}."""\n'
        version = claim([package.version.lower().replace("-", "_")], folders[package.group], "_")
        _write(package, f"{folder}/{version}", Declarations(package, markers, imported), models)
        for model in package.models:
            models.findings += copied_types(model, _NOT_IMPORTED[uses_cloudcoil])
    first = models.kind_files[0].rpartition("/")[0].replace("/", ".")
    models.files[f"{name}/__init__.py"] = _ABOUT.format(first)
    models.files[f"{name}/base.py"] = Path(__file__).with_name("base.py.in").read_text("utf-8")
    models.files[f"{name}/py.typed"] = ""
    return models


def _write(package: Package, folder: str, declarations: Declarations, models: Models) -> None:
    classes, stems = set(_RESERVED), {*_NOT_MODULES, *_COMMON_MODULES}
    for kind in package.models:
        kind.type.name = claim(_class_names(kind), classes)
    naming.name_types(package, _RESERVED)
    api_version, modules = f"{package.group}/{package.version}", dict[str, list[str]]()
    for owner, types in package.files():
        if isinstance(owner, str):
            model, stem, about = None, str(owner), _COMMON_MODULES[owner].format(api_version)
        else:
            model, stem = owner, snake_case(words_of(owner.crd.kind))
            stem, about = claim([stem, f"{stem}_"], stems), f"{model.crd.kind} of {api_version}."
            models.kind_files.append(f"{folder}/{stem}.py")
        parts, names = [], set[str]()
        for each in _in_order_of_use(types):
            declared = declarations.of(each)
            names |= declared.names
            if model and each is model.type:
                parts.append(_kind(model, declared, f"{folder}/{stem}", models))
                names |= {"CustomResource", "Literal"}
            else:
                parts.append(_type(each, declared))
                names |= {"Model"} if each.shape.form == "struct" else set()
        names |= {held.name for each in types for held in each.held}
        common = {f".{x}": set(modules.get(x, ())) for x in _COMMON_MODULES}
        head = "\n\n".join([f'"""{about}"""', *_imports(names, common)])
        # isort leaves one blank line before a statement, and two before a class.
        gap = "\n" if declarations.of(_in_order_of_use(types)[0]).alias else "\n\n"
        body = "\n\n\n".join("\n".join(lines) for lines in parts)
        models.files[f"{folder}/{stem}.py"] = f"{head}\n{gap}{body}\n"
        modules[stem] = [each.name for each in types]
    models.files[f"{folder}/__init__.py"] = _index(package, modules)


def _class_names(model: Model) -> Iterator[str]:
    """The class need not have the kind's name, as it states that."""
    kind, fields = model.crd.kind, model.type.shape.fields
    name = kind if kind.isalnum() and kind[0].isupper() else "".join(words_of(kind))
    # A preview would take these for a kind's list, and for its spec.
    is_like_list = name.endswith("List") and "items" in fields
    if not (is_like_list or (name.endswith("Spec") and "spec" not in fields)):
        yield name
    yield f"{name}Resource"


def _in_order_of_use(types: list[NamedType]) -> list[NamedType]:
    """Each after those that it holds, as Python needs."""
    own, ordered = set(types), dict[NamedType, None]()

    def add(named: NamedType) -> None:
        if named in own and named not in ordered:
            for each in named.held:
                add(each)
            ordered[named] = None

    for each in types:
        add(each)
    return list(ordered)


def _kind(model: Model, declared: Declaration, stem: str, models: Models) -> list[str]:
    named, crd = model.type, model.crd
    description = named.description or ""
    given = docstring_of(description, True).given
    changes = [*declared.changes, *redescribed(given, description)]
    markers = [*finish_kind(models, model, crd.kind, stem, changes), *declared.markers]
    fixed = []
    for name, value in (("api_version", f"{crd.group}/{model.version}"), ("kind", crd.kind)):
        fixed += attribute_lines(name, f'Literal["{value}"]', f'"{value}"')
    body = [*fixed, *[""] * bool(declared.body), *declared.body]
    return _class(named, "CustomResource", markers, description, body)


def _type(named: NamedType, declared: Declaration) -> list[str]:
    if declared.alias:
        statement = laid_out(around(f"{named.name} = ", declared.alias))
        return [*(f"# {each}" for each in declared.markers), *statement]
    description = named.description
    if description is None:
        summary = naming.summary(named)
        description = summary[0].upper() + summary[1:]
    base = "StrEnum" if declared.members else "Model"
    return _class(named, base, declared.markers, description, declared.body)


def _class(
    named: NamedType, base: str, markers: list[str], description: str, body: list[str]
) -> list[str]:
    bases = f'{base}, extra="allow"' if named.shape.is_open else base
    doc = docstring_of(description, True).lines
    lines = [*doc, *[""] * bool(doc and body), *body] or [f"{INDENT}pass"]
    return [*(f"# {each}" for each in markers), f"class {named.name}({bases}):", *lines]


def _imports(names: set[str], common: dict[str, set[str]]) -> Iterator[str]:
    for section in (*_IMPORTS[:-1], _IMPORTS[-1] | common):
        lines = [x for module, own in section.items() for x in import_lines(module, own & names)]
        if "pydantic" in section:
            lines[:0] = [line for name, line in cloudcoil.IMPORTS.items() if name in names]
        yield from ["\n".join(lines)] if lines else []


def _index(package: Package, modules: dict[str, list[str]]) -> str:
    """The package's `__init__.py`, which has every type."""
    imports = (import_lines(f".{stem}", modules[stem]) for stem in in_import_order(modules))
    every = in_import_order(name for names in modules.values() for name in names)
    lines = [
        f'"""The kinds of {package.group}/{package.version}, and their types."""',
        "",
        f"# +groupName={quoted(package.group)}",
        f"# +versionName={quoted(package.version)}",
        "",
        *(line for each in imports for line in each),
        "",
        *laid_out(Brackets("__all__ = [", list(map(quoted, every)), "]")),
    ]
    return "\n".join(lines) + "\n"
