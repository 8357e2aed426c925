"""Advice on fields that are serialised in snake_case, with the edit that suits each library."""

import ast
import re
from itertools import takewhile

from schemas.findings import Edit, Fix
from schemas.generators.python import classes, codes
from schemas.generators.python.attributes import Attribute
from schemas.generators.python.comments import docstring
from schemas.generators.python.names import name_of
from schemas.generators.python.naming import msgspec_camel
from schemas.generators.python.scopes import Class, Scope, name_at
from schemas.generators.python.source import Located, PythonFile
from schemas.words import first_few

_SNAKE_CASE = re.compile(r"[a-z][a-z0-9]*(_[a-z0-9]+)+")
_NAMING_SETTINGS = {"alias_generator", "rename", "letter_case", "**"}


def report_snake_case(cls: Class, unaliased: list[Attribute]) -> None:
    """One finding for each class that declares such fields."""
    if classes.settings_of(cls).keys() & _NAMING_SETTINGS or any(classes.unknown_bases(cls)):
        return
    for owner in classes.lineage(cls):
        own = [x for x in unaliased if x.owner == owner and _SNAKE_CASE.fullmatch(x.name)]
        if not own:
            continue
        names = first_few(each.name for each in own)
        message = (
            f"{owner.node.name} is serialised with snake_case names ({names}). A manifest that "
            f"says {msgspec_camel(own[0].name)}, as is usual in Kubernetes, has that field pruned."
        )
        own[0].place.report(codes.SNAKE_CASE, message, *_fixes(owner, own))


def _fixes(cls: Class, attributes: list[Attribute]) -> list[Fix]:
    source, style, node = cls.scope.source, classes.style_of(cls), cls.node
    if node not in source.classes:
        return []
    if style is classes.Style.PYDANTIC:
        return [Fix("Serialise in camelCase with an alias generator", _alias_generator(cls))]
    if style is classes.Style.MSGSPEC:
        edit = _after(source, _last_argument(node), ', rename="camel"')
        return [Fix('Serialise in camelCase with rename="camel"', (edit,))]
    edits = []
    for each in attributes:
        span, name = source.span(each.statement), msgspec_camel(each.name)
        end = span.column + len(each.name)
        edits.append(Edit(source.file, span.line, span.column, span.line, end, name))
    return [Fix("Rename the fields to camelCase (their uses are not renamed)", tuple(edits))]


def _alias_generator(cls: Class) -> tuple[Edit, ...]:
    """Keywords of the class statement add to its `model_config` or `Config`, whichever it has."""
    source, edits = cls.scope.source, []
    name = "to_camel"
    if name not in _module(cls).bindings:
        edits.append(_import(source, "from pydantic.alias_generators import to_camel"))
    elif name_of(name_at(name, cls.node, cls.scope)) != f"pydantic.{name}":
        name = "camel_case"
        edits.append(_import(source, f"from pydantic.alias_generators import to_camel as {name}"))
    keywords = f", alias_generator={name}"
    if "populate_by_name" not in classes.own_settings(cls):
        keywords += ", populate_by_name=True"
    return (*edits, _after(source, _last_argument(cls.node), keywords))


def _module(cls: Class) -> Scope:
    scope = cls.scope
    while scope.parent:
        scope = scope.parent
    return scope


def _last_argument(node: ast.ClassDef) -> Located:
    written: list[Located] = [*node.bases, *node.keywords]
    return max(written, key=lambda each: (each.lineno, each.col_offset))


def _after(source: PythonFile, node: Located, text: str) -> Edit:
    span = source.span(node)
    return Edit(source.file, span.end_line, span.end_column, span.end_line, span.end_column, text)


def _import(source: PythonFile, statement: str) -> Edit:
    head = list(takewhile(_is_head, source.body))
    indentation = source.indentation(source.body[0].lineno)
    line = (head[-1].end_lineno or 0) + 1 if head else 1
    return Edit(source.file, line, 1, line, 1, f"{indentation}{statement}\n")


def _is_head(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Import | ast.ImportFrom) or bool(docstring(statement))
