"""A field's row and panel, with slots for what is its own, so that like fields share them.

Rendering a template for each of a large API's fields would take a minute, and make pages of many
megabytes. The page's script fills the slots: 0 is the name, 1 the description, and each later one
the start of the field's path.
"""

import re
from collections.abc import Hashable
from functools import lru_cache
from hashlib import sha1
from typing import NamedTuple

import orjson

from explorer.presenting.panel import field_context
from explorer.presenting.rows import Row
from explorer.reference.templates import rendered
from schemas.index.explain import explain_alone
from schemas.index.fields import Field
from schemas.index.verdicts import Verdicts
from schemas.json_types import JsonObject, JsonValue, mapping, mappings, text
from schemas.markers import PRESERVE
from schemas.structural.node import Node

# Not a character, so no text has it.
_SLOT = "\ufdd0"
_SCALARS = frozenset(("string", "integer", "number", "boolean", "int-or-string"))
_BELOW = ("properties", "items", "additionalProperties")
_MOST_KEPT = 8192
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

    def of(self, field: Field, outermost_copy: Field | None) -> tuple[int, list[int]]:
        """A field's shape, and for each slot that is a path, its length."""
        around = None if field.is_own else outermost_copy
        if likeness := _likeness(field, around):
            key, slots = likeness
            if not (known := _known(key)):
                known.append(_described(field)[0])
            shape = known[0]
        else:
            shape, slots = _described(field)
        return self.numbers.setdefault(shape, len(self.numbers)), list(map(len, slots))


@lru_cache(maxsize=_MOST_KEPT)
def _known(likeness: Hashable) -> list[Shape]:
    """Where the shape of like fields is kept, once the first of them was described."""
    return []


def _likeness(field: Field, around: Field | None) -> tuple[Hashable, list[str]] | None:
    """All that a usual field's shape follows from, and its slots. Cheaper than explaining it."""
    node, kind = field.node, field.kind
    if kind.format != "crd" or field.immutable:
        return None
    head = field.required, field.is_own, around and around.kubernetes_type
    copied = [around.path] if around else []
    if node.is_leaf and node.type in _SCALARS:
        return (head, _own_keywords(node, bool(node.description))), copied
    parts = (field, *field.all_elements())
    # What is said of pruning then names paths.
    if field.name == "metadata" or any(PRESERVE in x.node.markers for x in parts):
        return None
    if any(PRESERVE in each.node.markers for each in field.ancestors()):
        return None
    verdicts, replaced = _without_paths(field.merge)
    slots = list(dict.fromkeys(filter(None, (*replaced, *copied))))
    if not (kind.prunes and all(map(field.path.startswith, slots))):
        return None
    texts = [each.node.description for each in parts]
    told: list[str | bool] = [bool(texts[0]), *(text * (text != texts[0]) for text in texts[1:])]
    keywords = tuple(map(_own_keywords, (each.node for each in parts), told))
    copy = field.innermost.copy
    key = head, keywords, verdicts, copy and (copy.type, _digest(copy.node))
    return (key, *(x and slots.index(x) for x in (*replaced, *copied))), slots


def _own_keywords(node: Node, description: str | bool) -> bytes:
    keywords = node.keywords | {"description": description}
    for name in () if node.is_leaf else _BELOW:
        if isinstance(below := keywords.get(name), dict):
            keywords[name] = [bool(below)]
    return orjson.dumps(keywords if node.is_leaf else keywords | {"required": None})


def _digest(node: Node) -> bytes:
    return sha1(orjson.dumps(node.written), usedforsecurity=False).digest()


@lru_cache(maxsize=4096)
def _without_paths(verdicts: Verdicts | None) -> tuple[Hashable, list[str | None]]:
    """Verdicts less the ancestors that are replaced whole, and those."""
    each = verdicts.by_tool().values() if verdicts else ()
    return tuple(None if x.within else x for x in each), [x.within for x in each]


def _described(field: Field) -> tuple[Shape, list[str]]:
    slots: list[str] = []
    told = _with_slots(explain_alone(field), field, slots)
    row = Row(field, is_open=False)
    in_row = {key: told[key] for key in ("required", "recursive", "immutable", "implied")}
    merge = {key: told[key] for key in ("merge", "merge_details") if key in told}
    shown = {
        "type_label": row.type_label,
        "copied_from": row.copied_from,
        "default": row.default,
        "warnings": row.warnings,
        "field": in_row | {"node": {"markers": told["markers"]}, "merge": {"to_json": merge}},
    }
    shape = Shape(
        _row(orjson.dumps(shown)),
        _panel(orjson.dumps(told)),
        tuple(field.node.markers),
        field.kubernetes_type or "",
        told["immutable"] is True,
        field.is_own,
    )
    return shape, slots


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


@lru_cache(maxsize=_MOST_KEPT)
def _row(written: bytes) -> str:
    return compact(rendered("kind/row.html", {"row": orjson.loads(written)}))


@lru_cache(maxsize=_MOST_KEPT)
def _panel(written: bytes) -> str:
    # A template is slow to find that a key is missing.
    told = {"copies": None, "merge": None} | orjson.loads(written)
    return compact(rendered("kind/field.html", field_context(told)))


def compact(html: str) -> str:
    """Without the template's own line breaks and indentation."""
    return _LINE_BREAKS.sub(lambda found: found[1] or " ", html).strip()
