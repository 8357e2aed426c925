"""Rows of fields or declarations as CSV."""

import csv
import io
from collections.abc import Iterable, Iterator, Mapping

from schemas.documents import spelt_out
from schemas.index.verdicts import TOOLS, labels
from schemas.json_types import JsonValue, mapping
from schemas.markers import MARKERS, value_text

FIELD_COLUMNS = ("source", "release", "group", "version", "kind", "path", "type", "required")
DECLARATION_COLUMNS = ("source", "release", "definition", "property")
# After the verdicts, so that the columns before them keep their places.
_LATER = ("implied", "served", "immutable", "kubernetes_type")


def csv_lines(rows: Iterable[Mapping[str, JsonValue]], columns: tuple[str, ...]) -> Iterator[str]:
    """A header, then a line a row, with a column for each known marker, the rest, and each tool."""
    tools = TOOLS if "path" in columns else {}
    yield _line([*columns, *MARKERS, "other-markers", *tools, *(_LATER if tools else ())])
    for row in rows:
        markers = mapping(row["markers"])
        others = {name: value for name, value in markers.items() if name not in MARKERS}
        cells = [row.get(name, "") for name in columns]
        cells += [markers.get(name, "") for name in MARKERS]
        verdicts = labels(row)
        cells += [others or "", *(verdicts.get(tool, "") for tool in tools)]
        if tools:
            cells += [_implied_text(mapping(row.get("implied")))]
            cells += ["" if (cell := row.get(name)) is None else cell for name in _LATER[1:]]
        yield _line([_inert(value_text(cell)) for cell in cells])


def _implied_text(implied: Mapping[str, JsonValue]) -> str:
    return "; ".join(
        f"{name}: {value_text(mapping(each)['value'])} (from {mapping(each)['from']})"
        for name, each in implied.items()
    )


def _inert(cell: str) -> str:
    """A spreadsheet would run a cell that starts like a formula, and a terminal a control."""
    is_formula = cell.startswith(("\t", "\r")) or cell.lstrip().startswith(("=", "+", "-", "@"))
    return "'" * is_formula + spelt_out(cell)


def _line(cells: list[str]) -> str:
    line = io.StringIO()
    csv.writer(line).writerow(cells)
    return line.getvalue()
