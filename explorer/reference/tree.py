"""A kind's whole field tree as HTML, which reads and can be indexed without its script."""

from collections import defaultdict
from functools import lru_cache, partial
from html import escape
from typing import NamedTuple
from urllib.parse import quote

from explorer.presenting.rows import Row
from explorer.reference.shapes import Shape, Shapes
from schemas.embedded_types.copies import Copy
from schemas.index.fields import Field, index_kind
from schemas.index.prose import named_type, reflowed
from schemas.model import Kind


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
        # By the field whose row holds theirs. Odd names, such as `.`, may give two the same path.
        self._below: defaultdict[Field | None, list[Field]] = defaultdict(list)
        for field in fields:
            holder = field.parent
            while holder and holder.is_element:
                holder = holder.parent
            if holder:
                self._below[holder if holder.parent else None].append(field)
        # The outermost ones, by path.
        self.copies: dict[str, Copy] = {}
        self._shapes, self._html = Shapes(), list[str]()
        self.search_rows: list[SearchRow] = []
        self._add_rows(None, "", None)

    @property
    def html(self) -> str:
        return "".join(self._html)

    @property
    def shapes(self) -> list[Shape]:
        return list(self._shapes.numbers)

    def _add_rows(self, holder: Field | None, address: str, outermost_copy: Field | None) -> None:
        parent, start = len(self.search_rows) - 1, holder.path if holder else ""
        for field in self._below.get(holder, ()):
            shape, slots = self._shapes.of(field, outermost_copy)
            is_below = field.path.startswith(start)
            rest = field.path.removeprefix(start)
            own_address = address * is_below + _quoted(rest)
            label = _escaped(Row(field, is_open=False).label)
            description, paragraph = _told(field.node.description)
            type_name = named_type(field.type_label, field.kubernetes_type)
            self._html.append(
                f'<li><div class="row" data-shape="{" ".join(map(str, (shape, *slots)))}">'
                f'<a class="name" href="?path={own_address}">{label}</a> '
                f'<span class="type">{_escaped(type_name)}</span></div>{paragraph}'
            )
            row = SearchRow(parent if is_below else -1, rest, type_name, description, field.is_own)
            self.search_rows.append(row)
            if field in self._below:
                held = field.innermost
                if held.copy and field.is_own:
                    self.copies[held.path] = held.copy
                self._html.append("<ul hidden>")
                self._add_rows(field, own_address, outermost_copy or (held if held.copy else None))
                self._html.append("</ul>")
            self._html.append("</li>\n")


# Most names and descriptions come again and again.
_quoted = lru_cache(maxsize=8192)(partial(quote, safe=""))
_escaped = lru_cache(maxsize=8192)(escape)


@lru_cache(maxsize=8192)
def _told(written: str) -> tuple[str, str]:
    """A description as text and as HTML."""
    description = reflowed(written)
    return description, description and f"<p hidden>{escape(description)}</p>"
