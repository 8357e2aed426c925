"""A field's row and panel, with slots for what is its own, so that like fields share them.

Rendering a template for each of a large API's fields would take a minute, and make pages of many
megabytes. The page's script fills the slots: 0 is the name, 1 the description, and each later one
the start of the field's path.
"""

import re
from functools import lru_cache
from typing import NamedTuple

import orjson

from explorer.presenting.panel import field_context
from explorer.presenting.rows import Row
from explorer.reference.templates import rendered
from schemas.index.explain import explain_alone
from schemas.index.fields import Field
from schemas.json_types import JsonObject, JsonValue, mapping, mappings, text

# Not a character, so no text has it.
_SLOT = "\ufdd0"
_SCALARS = frozenset(("string", "integer", "number", "boolean", "int-or-string"))
# What the panel leaves unsaid, and would set like fields apart.
_UNSAID = ("group", "version", "served", "scope", "storage", "deprecated", "definition")
_LINE_BREAKS = re.compile(r"(<pre>.*?</pre>|<p class=\"description\">.*?</p>)|\s*\n\s*", re.DOTALL)


class Shape(NamedTuple):
    row: str
    panel: str
    markers: tuple[str, ...]
    type: str
    immutable: bool
    own: bool


class Shapes:
    """The shapes of one kind's fields, by number."""

    def __init__(self) -> None:
        self.numbers: dict[Shape, int] = {}
        self._of_scalar: dict[object, int] = {}

    def of(self, field: Field, outermost_copy: Field | None) -> tuple[int, list[int]]:
        """A field's shape, and for each slot that is a path, its length."""
        node = field.node
        is_plain = node.is_leaf and node.type in _SCALARS and field.kind.format == "crd"
        if not is_plain or field.immutable:
            return self._described(field)
        # Most fields are like this, and of what is above them only a copy shows in their panels.
        around = None if field.is_own else outermost_copy
        keywords = orjson.dumps(node.keywords | {"description": bool(node.description)})
        key = keywords, field.required, around and around.kubernetes_type
        if key not in self._of_scalar:
            self._of_scalar[key] = self._described(field)[0]
        return self._of_scalar[key], [len(around.path)] if around else []

    def _described(self, field: Field) -> tuple[int, list[int]]:
        slots: list[str] = []
        told = _with_slots(explain_alone(field), field, slots)
        row = Row(field, is_open=False)
        told["row"] = {
            "type_label": row.type_label,
            "copied_from": row.copied_from,
            "default": row.default,
            "warnings": [*row.warnings],
        }
        shape = _shape(orjson.dumps(told))
        return self.numbers.setdefault(shape, len(self.numbers)), list(map(len, slots))


def _with_slots(told: JsonObject, field: Field, slots: list[str]) -> JsonObject:
    def slot(path: JsonValue) -> JsonValue:
        if not (isinstance(path, str) and field.path.startswith(path)):
            return path
        if path not in slots:
            slots.append(path)
        return f"{_SLOT}{slots.index(path) + 2}{_SLOT}"

    for name in _UNSAID:
        del told[name]
    description = told["description"]
    told |= {"name": f"{_SLOT}0{_SLOT}", "description": description and f"{_SLOT}1{_SLOT}"}
    told |= {"kind": "", "path": "", "immutable_within": slot(told["immutable_within"])}
    for verdict in map(mapping, mapping(told.get("merge_details")).values()):
        if within := text(verdict.get("within")):
            verdict["within"] = named = text(slot(within))
            verdict["why"] = text(verdict["why"]).replace(within, named)
    if around := mapping(told["copied_with"]):
        around["path"] = slot(around["path"])
    mapping(told["copy"]).pop("path", None)
    for element in mappings(told["elements"]):
        for name in (*_UNSAID, "kind", "path", "merge", "merge_details"):
            element.pop(name, None)
        if element["description"] == description:
            element["description"] = ""
    # A file's name would tell the public of the author's machine.
    told["findings"] = [each | {"file": None, "path": None} for each in mappings(told["findings"])]
    return told


@lru_cache(maxsize=16384)
def _shape(written: bytes) -> Shape:
    told = orjson.loads(written)
    row = told.pop("row")
    merge = {key: told[key] for key in ("merge", "merge_details") if key in told}
    shown = {key: told[key] for key in ("required", "recursive", "immutable", "implied")}
    shown |= {"node": {"markers": told["markers"]}, "merge": {"to_json": merge}}
    return Shape(
        compact(rendered("kind/row.html", {"row": row | {"field": shown}})),
        compact(rendered("kind/field.html", field_context(told))),
        tuple(told["markers"]),
        told["kubernetes_type"] or "",
        told["immutable"],
        told["own"],
    )


def compact(html: str) -> str:
    """Without the template's own line breaks and indentation."""
    return _LINE_BREAKS.sub(lambda found: found[1] or " ", html).strip()
