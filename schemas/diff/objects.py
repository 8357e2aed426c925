"""Changes to an object's fields: which it has, which it needs, and what becomes of the others."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from schemas import paths
from schemas.apiserver.pruning import RESOURCE_FIELDS
from schemas.diff import codes
from schemas.diff.changes import Delta
from schemas.diff.defaults import is_watched
from schemas.diff.shapes import PROSE, Reading, Shape, type_label
from schemas.diff.sites import Site
from schemas.extensions import EMBEDDED, PRESERVE
from schemas.model import mapping, text
from schemas.problems import shown

# A step, and the two schemas there that are still to be compared.
Pair = tuple[str, Shape, Shape]

_ASKING_NOTHING = frozenset((*PROSE, PRESERVE, "nullable"))
_BY_SCHEMA = "validators and generated clients refuse objects without it, as the server may have"


def object_parts(site: Site) -> Iterator[Delta | Pair]:
    old, new = site.old, site.new
    before, after = old.properties, new.properties
    # A published object that loses its last property has not become free-form.
    old_rest, new_rest = old.rest(), new.rest(bare_keeps=not before)
    if not (before or after) and (_is_published(old, new) or _is_published(new, old)):
        # The server publishes a CRD's object with no properties just as it is written.
        old_rest, new_rest = old.rest(bare_keeps=False), new.rest(bare_keeps=False)
    owned = RESOURCE_FIELDS if site.is_root or old.embedded or new.embedded else frozenset()
    if old.reading.is_legacy and site.is_root:
        old_rest = None
    yield from _resource_parts(site) if owned else ()
    needed = _newly_required(site, owned)
    yield from needed.values()
    for name in sorted(set(old.required).difference(new.required, owned)):
        if name in after or new_rest:
            yield _at(site, name, codes.REQUIRED_REMOVED, "It is now optional", True, False)
    for name in sorted((before.keys() | after.keys()) - owned):
        was = old.child(name) if name in before else old_rest
        now = new.child(name) if name in after else new_rest
        if was and not now:
            yield _at(site, name, codes.FIELD_REMOVED, "The field is gone", type_label(was.types))
        elif was and now and was.is_declared:
            if not now.is_declared and now.keeps:
                what = "The field is no longer declared"
                yield _at(site, name, codes.FIELD_UNDECLARED, what, type_label(was.types))
            yield name, was, now
        # Where an object stops being free-form, that one change covers what it now declares.
        elif now and (not was or new_rest):
            delta = _new_field(site, name, now, was is not None)
            if delta.code.breaking or name not in needed:
                yield delta
    yield from _rest_parts(site, old_rest, new_rest)


def _is_published(shape: Shape, other: Shape) -> bool:
    return shape.reading.is_served and other.reading.is_literal and other.rest() is None


def _at(site: Site, name: str, code: codes.ChangeCode, what: str, *values: Any) -> Delta:
    at = (*site.new.pointer, "properties", name)
    return replace(Delta(code, what, *values), steps=(*site.steps, name), pointer=at)


def _newly_required(site: Site, owned: frozenset[str]) -> dict[str, Delta]:
    found = {}
    always = owned if site.is_root else owned - {"metadata"}
    for name in sorted(set(site.new.required).difference(site.old.required, always)):
        is_new = name not in site.old.properties and name in site.new.properties
        what = "The field is new and required" if is_new else "It is now required"
        field = site.new.field(name)
        # A create drops the status after its default is filled in.
        is_filled = field and field.default is not None and not (site.is_root and name == "status")
        if site.is_builtin:
            found[name] = _at(site, name, codes.REQUIRED_ADDED, what, False, True, _BY_SCHEMA)
        elif field and is_filled and site.new.reading.is_crd:
            what = f"{what}, with the default {shown(field.default)}"
            found[name] = _at(site, name, codes.REQUIRED_DEFAULTED, what, False, True)
        else:
            found[name] = _at(site, name, codes.REQUIRED_ADDED, what, False, True)
    return found


def _new_field(site: Site, name: str, field: Shape, was_kept: bool) -> Delta:
    label = type_label(field.types)
    if was_kept and not (field.keeps and _ASKING_NOTHING.issuperset(field.keywords)):
        what = f"It was kept as an unknown field, and is now declared as {label}"
        return _at(site, name, codes.FIELD_DECLARED, what, None, label)
    if field.default is not None and field.reading.is_crd and is_watched(site, name):
        what = f"The field is new, and a condition above it sees its default {shown(field.default)}"
        return _at(site, name, codes.DEFAULT_ADDED, what, None, field.default)
    return _at(site, name, codes.FIELD_ADDED, "The field is new", None, label)


def _rest_parts(site: Site, old: Shape | None, new: Shape | None) -> Iterator[Delta | Pair]:
    is_alike = site.old.reading.is_crd == site.new.reading.is_crd
    if site.new.closed and not site.old.closed and (old or is_alike):
        yield site.keyword_delta(codes.UNKNOWN_REFUSED, "additionalProperties")
    elif old and not new:
        what = "It is no longer a map" if old.is_declared else "It no longer keeps unknown fields"
        yield site.delta(codes.PRESERVE_REMOVED, what, True, False)
    elif new and not old and not site.old.reading.is_legacy:
        what = "It is now a map" if new.is_declared else "It now keeps unknown fields"
        yield site.delta(codes.PRESERVE_ADDED, what, False, True, at=(PRESERVE,))
    elif old and new and (old.is_declared or new.is_declared):
        if not new.is_declared and new.keeps:
            yield site.delta(codes.CHECK_RELAXED, "Its values are no longer declared")
        yield paths.VALUES, old, new
    elif old and new and old.keeps and not new.keeps:
        what = "additionalProperties: true now empties the objects inside it"
        yield site.delta(codes.PRESERVE_REMOVED, what, True, False)
    elif old and new and new.keeps and not old.keeps:
        yield site.delta(codes.PRESERVE_ADDED, "It now keeps nested objects whole", False, True)


def _resource_parts(site: Site) -> Iterator[Delta | Pair]:
    """The server keeps apiVersion, kind and metadata whether or not they are declared."""
    old, new = site.old, site.new
    if not site.is_root and not old.embedded:
        yield site.delta(codes.EMBEDDED_ADDED, "It is now embedded", False, True, at=(EMBEDDED,))
    elif not site.is_root and not new.embedded:
        rest, declared = new.rest(), new.properties
        is_kept = rest and rest.keeps and not rest.is_declared and "metadata" not in declared
        code = codes.CHECK_RELAXED if is_kept else codes.EMBEDDED_REMOVED
        yield site.delta(code, "It is no longer an embedded resource", True, False)
        for name in sorted(declared.keys() & RESOURCE_FIELDS) if is_kept else ():
            raw = old.properties.get(name, {"type": "string"})
            yield name, Shape(raw, old.reading, old.pointer), new.child(name)
        return
    for name in ("metadata",) if site.is_root else sorted(RESOURCE_FIELDS):
        was, now = old.properties.get(name), new.properties.get(name)
        if old.reading.is_crd and new.reading.is_crd and was != now:
            reading, at = Reading(None, is_crd=True), (*new.pointer, "properties", name)
            yield (
                name,
                Shape(_aligned(was, now), reading, at),
                Shape(_aligned(now, was), reading, at),
            )
        elif was and now and not (old.reading.is_crd or new.reading.is_crd):
            yield name, old.child(name), new.child(name)


def _aligned(own: Any, other: Any) -> dict[str, Any]:
    """`own` with the other side's structure too, so that only its conditions can differ."""
    own, other = mapping(own), mapping(other)
    aligned: dict[str, Any] = {"type": text(own.get("type") or other.get("type"))} | own
    aligned.pop(PRESERVE, None)
    mine, theirs = mapping(own.get("properties")), mapping(other.get("properties"))
    aligned["properties"] = {
        name: _aligned(mine.get(name), theirs.get(name)) for name in mine | theirs
    }
    for keyword in ("items", "additionalProperties"):
        if keyword in own or keyword in other:
            aligned[keyword] = _aligned(own.get(keyword), other.get(keyword))
    return aligned
