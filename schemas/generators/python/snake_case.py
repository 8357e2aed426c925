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
from schemas.generators.python.scopes import Class, name_at
from schemas.generators.python.source import Located, PythonFile
from schemas.words import first_few

_SNAKE_CASE = re.compile(r"[a-z][a-z0-9]*(_[a-z0-9]+)+")
_ALIASES = {"alias", "serialization_alias", "name"}
_NAMING_SETTINGS = {"alias_generator", "rename", "letter_case", "**"}


def report_snake_case(cls: Class, attributes: list[Attribute], keys: set[str]) -> None:
    """One finding for each class that declares such fields. `keys` are the serialised names."""
    if classes.settings_of(cls).keys() & _NAMING_SETTINGS or any(classes.unknown_bases(cls)):
        return
    unaliased = [x for x in attributes if x.name in keys and not x.options.keys() & _ALIASES]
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
    source, style = cls.scope.source, classes.style_of(cls)
    if not source.is_given or cls.node not in source.classes:
        return []
    if style is classes.Style.PYDANTIC:
        return [Fix("Serialise in camelCase with an alias generator", _alias_generator(cls))]
    if style is classes.Style.MSGSPEC:
        edit = _with_keywords(cls, ', rename="camel"')
        return [Fix('Serialise in camelCase with rename="camel"', (edit,))]
    edits = []
    for each in attributes:
        span, name = source.span(each.statement), msgspec_camel(each.name)
        end = span.column + len(each.name)
        edits.append(Edit(source.file, span.line, span.column, span.line, end, name))
    return [Fix("Rename the fields to camelCase (their uses are not renamed)", tuple(edits))]


def _alias_generator(cls: Class) -> tuple[Edit, ...]:
    """Keywords of the class statement add to its `model_config` or `Config`, whichever it has."""
    source, edits, name = cls.scope.source, [], "to_camel"
    module = next(each for each in cls.scope.project.modules if each.source is source)
    if name not in module.bindings:
        edits.append(_import(source, "from pydantic.alias_generators import to_camel"))
    elif name_of(name_at(name, cls.node, cls.scope)) != f"pydantic.{name}":
        name = "camel_case"
        edits.append(_import(source, f"from pydantic.alias_generators import to_camel as {name}"))
    keywords = f", alias_generator={name}"
    if "populate_by_name" not in classes.own_settings(cls):
        keywords += ", populate_by_name=True"
    return (*edits, _with_keywords(cls, keywords))


def _with_keywords(cls: Class, text: str) -> Edit:
    """Adds text after the last argument of the class statement."""
    written: list[Located] = [*cls.node.bases, *cls.node.keywords]
    file, _, _, line, column = max(map(cls.scope.source.span, written))
    return Edit(file, line, column, line, column, text)


def _import(source: PythonFile, statement: str) -> Edit:
    head = list(takewhile(_is_head, source.body))
    indentation = source.indentation(source.body[0].lineno)
    line = (head[-1].end_lineno or 0) + 1 if head else 1
    return Edit(source.file, line, 1, line, 1, f"{indentation}{statement}\n")


def _is_head(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Import | ast.ImportFrom) or bool(docstring(statement))
