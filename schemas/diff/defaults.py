"""Changes to defaults, and whether a value that a default fills in can get an object refused."""

import json
from collections.abc import Iterator
from typing import Any

from schemas.diff import codes
from schemas.diff.changes import Delta
from schemas.diff.scaling import refuses_default
from schemas.diff.shapes import JUNCTORS, Shape
from schemas.diff.sites import Site
from schemas.extensions import LIST_KEYS, LIST_TYPE, RULES
from schemas.model import mapping, sequence, text
from schemas.structural.values import identity, received

_ZEROS: tuple[Any, ...] = ("", 0, [], {})


def default_deltas(site: Site) -> Iterator[Delta]:
    before, after = map(received, site.values("default"))
    if identity(before) == identity(after):
        return
    if site.is_builtin:
        # Go code sets these, and only some documents tell. They also give zero values as defaults.
        if not any(each is None or each in _ZEROS for each in (before, after)):
            yield site.keyword_delta(codes.DEFAULT_CHANGED, "default")
    elif before is not None and after is not None:
        # It may only write out the defaults of its own fields.
        if identity(received(site.new.filled(before))) != identity(
            received(site.new.filled(after))
        ):
            yield site.keyword_delta(codes.DEFAULT_CHANGED, "default")
    elif _is_unnoticed(site, site.new if before is None else site.old):
        yield site.keyword_delta(codes.DEFAULT_EMPTY, "default")
    else:
        code = codes.DEFAULT_ADDED if before is None else codes.DEFAULT_REMOVED
        yield site.keyword_delta(code, "default")


def _is_unnoticed(site: Site, shape: Shape) -> bool:
    """Whether a default is as good as none. `false` and 0 are not: a pointer tells them apart."""
    fills = any(mapping(each).get("default") is not None for each in shape.properties.values())
    if shape.default not in ("", [], {}) or fills or not site.parent:
        return False
    name, holder = site.steps[-1], site.parent
    is_needed = name in holder.new.required and site.new.default is None
    return name in holder.new.properties and not is_needed and not is_watched(holder, name)


def is_watched(holder: Site, name: str) -> bool:
    """Whether a condition on the object, or on one above it, may turn on this field's presence."""
    from schemas.cel.names import escape

    if {"maxProperties", "minProperties"} & holder.new.keywords.keys():
        return True
    is_new = holder.old.field(name) is None
    for site in (holder, *holder.ancestors()):
        if site.scale and refuses_default(
            site.scale, (*holder.steps, name), holder.new.child(name)
        ):
            return True
        keywords = site.new.keywords
        conditions = json.dumps([keywords.get(each) for each in JUNCTORS], ensure_ascii=False)
        rules = " ".join(_shared_rules(site, is_new))
        is_key = site is holder.parent and name in sequence(keywords.get(LIST_KEYS))
        words = (json.dumps(name, ensure_ascii=False), "Properties", '"enum"')
        if is_key or keywords.get("enum") or keywords.get(LIST_TYPE) == "set":
            return True
        if any(word in conditions for word in words) or f".{escape(name)}" in rules:
            return True
    return False


def _shared_rules(site: Site, is_new_field: bool) -> set[str]:
    """A changed rule is judged by itself, but may be excused by an old one that saw the field."""

    def texts(rules: Any) -> set[str]:
        return {text(mapping(each).get("rule")).replace(".?", ".") for each in sequence(rules)}

    old, new = map(texts, site.values(RULES))
    return new if old and not is_new_field else new & old
