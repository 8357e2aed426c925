"""Python source, laid out as ruff and black lay it out. Users' text goes only into literals."""

import ast
import re
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from schemas.generators.python.comments import class_documentation, docstring
from schemas.json_types import JsonValue
from schemas.models_from_crds.markers import escaped, quoted

INDENT = "    "
_WIDTH = 88
_LOOSE_QUOTE = re.compile(r'"(?="")|"\Z')


class Brackets(NamedTuple):
    """Code in brackets, which gets a line for each item if it does not fit on one."""

    opening: str
    items: Sequence["Code"]
    closing: str
    separator: str = ","
    # For the lines of a text: the one literal that they make, which is used wherever it fits.
    joined: str = ""


Code: TypeAlias = str | Brackets


def around(before: str, code: Code, after: str = "") -> Code:
    if isinstance(code, str):
        return before + code + after
    return code._replace(opening=before + code.opening, closing=code.closing + after)


def one_line(code: Code) -> str:
    if isinstance(code, str):
        return code
    if code.joined:
        return code.opening[:-1] + code.joined + code.closing[1:]
    return code.opening + f"{code.separator} ".join(map(one_line, code.items)) + code.closing


def laid_out(code: Code, indent: str = "") -> list[str]:
    line = indent + one_line(code)
    if isinstance(code, str) or not code.items or len(line) <= _WIDTH:
        return [line]
    if code.joined and len(alone := indent + INDENT + code.joined) <= _WIDTH:
        return [indent + code.opening, alone, indent + code.closing]
    closing, is_union, rest = code.closing.partition(" | ")
    if is_union:
        return [*laid_out(code._replace(closing=closing), indent), f"{indent}| {rest}"]
    # After the only item of a subscript, a comma would make it a tuple.
    is_subscript = not code.items[1:] and re.search(r"\w\[$", code.opening)
    items = (around("", each, "" if is_subscript else code.separator) for each in code.items)
    inner = [line for each in items for line in laid_out(each, indent + INDENT)]
    return [indent + code.opening, *inner, indent + code.closing]


def attribute_lines(name: str, annotation: Code, default: Code | None) -> list[str]:
    """A field of a class."""
    head, assigned = f"{name}: {one_line(annotation)}", f" = {one_line(default)}" if default else ""
    if len(line := INDENT + head + assigned) <= _WIDTH:
        return [line]
    is_call = isinstance(default, Brackets)
    if default and is_call and len(f"{INDENT}{head} = Field(") <= _WIDTH:
        return laid_out(around(f"{head} = ", default), INDENT)
    is_subscript = isinstance(annotation, Brackets) and annotation.closing == "]"
    if default and (is_call or not is_subscript) and len(f"{INDENT}{head} = (") <= _WIDTH:
        return [f"{INDENT}{head} = (", *laid_out(default, 2 * INDENT), f"{INDENT})"]
    if not is_subscript and " | " in head:
        lines = [f"{INDENT}{name}: (", *laid_out(annotation, 2 * INDENT), f"{INDENT})"]
    else:
        # The blanks stand for what follows, so that it is split though it would fit alone.
        lines = laid_out(around(f"{name}: ", annotation, " " * len(assigned)), INDENT)
    last = lines.pop().strip()
    return lines + laid_out(around(f"{last} = ", default) if default else last, INDENT)


def member_lines(name: str, value: str) -> list[str]:
    """A member of an enum. Its value gets a line of its own only if it fits there."""
    written = one_line(literal(value))
    line, head, inner = f"{INDENT}{name} = {written}", f"{INDENT}{name} = (", 2 * INDENT + written
    if len(line) > _WIDTH >= max(len(head), len(inner)):
        return [head, inner, f"{INDENT})"]
    return [line]


def literal(value: JsonValue) -> Code:
    if isinstance(value, dict):
        return Brackets("{", [around(f"{literal(k)}: ", literal(v)) for k, v in value.items()], "}")
    if isinstance(value, list):
        return Brackets("[", list(map(literal, value)), "]")
    if not isinstance(value, str):
        return repr(value)
    if value.isprintable() and '"' not in value and "\\" in value.rstrip("\\") == value:
        return f'r"{value}"'
    if value.count('"') > value.count("'"):
        return "'" + quoted(value)[1:-1].replace('\\"', '"').replace("'", "\\'") + "'"
    return quoted(value)


def prose(text: str) -> Code:
    """A string, with a literal for each of its lines."""
    lines = re.findall(r"[^\n]*\n+|[^\n]+", text)
    whole = one_line(literal(text))
    return Brackets("(", list(map(literal, lines)), ")", "", whole) if lines[1:] else whole


class Docstring(NamedTuple):
    """A description as a docstring in a class."""

    lines: tuple[str, ...]
    # The description that a preview reads from it, or None if that is another.
    given: str | None


@lru_cache(maxsize=1 << 14)
def docstring_of(description: str, is_of_class: bool = False) -> Docstring:
    first, *others = (line.rstrip() for line in description.expandtabs().strip().split("\n"))
    if not first:
        return Docstring((), None if description else "")
    # Beside the quotes, the first line would not count when the margin is measured.
    if others and all(line[:1] in ("", " ") for line in others):
        first, others = "", [first, *others]
    lines = [first, *(line and INDENT + line for line in others), *[INDENT] * bool(others)]
    statement = ast.Expr(ast.Constant(text := "\n".join(lines)))
    holder = ast.ClassDef(name="", bases=[], keywords=[], body=[statement], decorator_list=[])
    given, of_fields = class_documentation(holder) if is_of_class else (docstring(statement), {})
    if of_fields:
        # On one line, it describes no field.
        return docstring_of(" ".join(description.split()).lstrip(": "))._replace(given=None)
    prefix = ""
    if all(map(str.isprintable, lines)) and not _LOOSE_QUOTE.search(text) and text[-1] != "\\":
        prefix = "r" * ("\\" in text)
    else:
        text = "\n".join("".join(map(escaped, x.replace("\\", "\\\\"))) for x in lines)
        text = _LOOSE_QUOTE.sub(r'\\"', text)
    written = f'{INDENT}{prefix}"""{text}"""'
    return Docstring(tuple(written.split("\n")), given if given == description else None)


def import_lines(module: str, names: Iterable[str]) -> list[str]:
    names = in_import_order(names, str.lower)
    line = f"from {module} import {', '.join(names)}"
    if len(line) <= _WIDTH:
        return [line] if names else []
    return [f"from {module} import (", *(f"{INDENT}{name}," for name in names), ")"]


def in_import_order(names: Iterable[str], case: Callable[[str], str] = str) -> list[str]:
    """As isort has it: constants before classes, and numbers by their value."""

    def key(name: str) -> tuple[bool, str, str]:
        padded = re.sub(r"\d+", lambda digits: digits[0].zfill(12), case(name))
        return not (name.isupper() and len(name) > 1), padded, name

    return sorted(names, key=key)
