"""A kind's whole field tree as HTML, which reads and can be indexed without its script."""

from collections import defaultdict
from html import escape
from typing import NamedTuple
from urllib.parse import quote

from explorer.presenting.rows import Row
from explorer.reference.shapes import Shape, Shapes
from schemas.index.fields import Field, index_kind
from schemas.index.prose import named_type, reflowed
from schemas.model import Kind
from schemas.paths import ROOT


class SearchRow(NamedTuple):
    # The number of the row whose path this one's starts with, or -1.
    parent: int
    rest_of_path: str
    type: str
    description: str
    own: bool


class Tree:
    def __init__(self, kind: Kind) -> None:
        fields, self.findings = index_kind(kind)
        self._below: defaultdict[str, list[Field]] = defaultdict(list)
        for field in fields:
            if holder := next((x for x in field.ancestors() if not x.is_element), None):
                self._below[holder.path].append(field)
        self._shapes, self._html = Shapes(), list[str]()
        self.search_rows: list[SearchRow] = []
        self._add_rows(ROOT, -1, None)

    @property
    def html(self) -> str:
        return "".join(self._html)

    @property
    def shapes(self) -> list[Shape]:
        return list(self._shapes.numbers)

    def _add_rows(self, path: str, parent: int, outermost_copy: Field | None) -> None:
        start = len(path) if parent >= 0 else 0
        for field in self._below[path]:
            shape, slots = self._shapes.of(field, outermost_copy)
            label, description = escape(Row(field, False).label), reflowed(field.node.description)
            type_name = named_type(field.type_label, field.kubernetes_type)
            has_rows = not field.is_element and field.path in self._below
            self._html.append(
                f'<li><div class="row" data-shape="{" ".join(map(str, (shape, *slots)))}">'
                f'<a class="name" href="?path={quote(field.path, "")}">{label}</a> '
                f'<span class="type">{escape(type_name)}</span></div>'
                + (f"<p hidden>{escape(description)}</p>" if description else "")
                + ("<ul hidden>" if has_rows else "")
            )
            self.search_rows.append(
                SearchRow(parent, field.path[start:], type_name, description, field.is_own)
            )
            if has_rows:
                held = field.innermost
                around = outermost_copy or (held if held.copy else None)
                self._add_rows(field.path, len(self.search_rows) - 1, around)
            self._html.append("</ul></li>\n" if has_rows else "</li>\n")
