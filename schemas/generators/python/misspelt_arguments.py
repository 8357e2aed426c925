"""Arguments of pydantic's `Field` that look like constraints, and that it takes and ignores."""

import re
from collections.abc import Mapping

from schemas.findings import Edit, Fix
from schemas.generators.python import codes
from schemas.generators.python.scopes import Expr
from schemas.generators.python.type_schema import TypeSchema

# By a name in lower case without underscores, what is meant on a number and on what has a length.
_MEANT = {
    spelling: meant
    for spellings, meant in {
        "min minimum minvalue gte": ("ge", "min_length"),
        "max maximum maxvalue lte": ("le", "max_length"),
        "minlen minlength minsize minitems": ("", "min_length"),
        "maxlen maxlength maxsize maxitems": ("", "max_length"),
        "exclusiveminimum greaterthan": ("gt", ""),
        "exclusivemaximum lessthan": ("lt", ""),
        "multipleof step": ("multiple_of", ""),
        "regexp match matches": ("", "pattern"),
        "choices enum oneof allowed": ("", ""),
    }.items()
    for spelling in spellings.split()
}
_REAL = {"min_length", "max_length", "min_items", "max_items", "multiple_of"}


def report_misspelt_arguments(schema: TypeSchema, options: Mapping[str, Expr]) -> None:
    for name, value in options.items():
        if name in _REAL or not (both := _MEANT.get(name.lower().replace("_", ""))):
            continue
        meant = both[schema.type not in ("integer", "number")]
        message = f"pydantic has no argument `{name}`, so neither it nor the server checks this."
        fixes = _renamed(name, meant, value) if meant and meant not in options else []
        advice = f" Write `{meant}`." if meant else ""
        value.report(codes.UNKNOWN_ARGUMENT, message + advice, *fixes)


def _renamed(name: str, meant: str, value: Expr) -> list[Fix]:
    source = value.scope.source
    span = source.span(value.node)
    found = re.search(rf"\b{name}\s*=\s*$", source.lines[span.line - 1][: span.column - 1])
    if found is None:
        return []
    start = found.start() + 1
    edit = Edit(span.file, span.line, start, span.line, start + len(name), meant)
    return [Fix(f"Write {meant}={value}", (edit,))]
