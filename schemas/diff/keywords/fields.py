"""Compares an object's fields: which it has, which it requires, and which it prunes."""

from collections.abc import Iterator
from dataclasses import replace

from schemas import paths
from schemas.apiserver.pruning import RESOURCE_FIELDS
from schemas.diff import codes
from schemas.diff.changes import Delta
from schemas.diff.keywords.defaults import affects_validation
from schemas.diff.schema_pair import SchemaPair, describe_change
from schemas.diff.side_schema import DOCUMENTATION, Dialect, SideSchema, type_label
from schemas.documents import Pointer
from schemas.extensions import EMBEDDED, PRESERVE
from schemas.json_types import JsonObject, JsonValue, mapping, text
from schemas.problems import shown

# A step, and the two schemas there that are still to be compared.
ChildPair = tuple[str, SideSchema, SideSchema]

_ASKING_NOTHING = frozenset((*DOCUMENTATION, PRESERVE, "nullable"))
_BY_SCHEMA = "validators and generated clients refuse objects without it, as the server may have"


def field_parts(pair: SchemaPair) -> Iterator[Delta | ChildPair]:
    """Yields the differences in an object's fields, and the children that remain to be compared."""
    old, new = pair.old, pair.new
    before, after = old.properties, new.properties
    # A published object that loses its last property has not become free-form.
    old_rest, new_rest = old.undeclared(), new.undeclared(bare_keeps=not before)
    if not (before or after) and (_is_published(old, new) or _is_published(new, old)):
        # The server publishes a CRD's object with no properties just as it is written.
        old_rest, new_rest = old.undeclared(bare_keeps=False), new.undeclared(bare_keeps=False)
    owned = RESOURCE_FIELDS if pair.is_root or old.embedded or new.embedded else frozenset()
    if old.dialect.is_legacy and pair.is_root:
        old_rest = None
    yield from _resource_parts(pair) if owned else ()
    needed = _newly_required(pair, owned)
    yield from needed.values()
    for name in sorted(set(old.required).difference(new.required, owned)):
        if name in after or new_rest:
            yield pair.field_delta(name, codes.REQUIRED_REMOVED, "It is now optional", True, False)
    for name in sorted((before.keys() | after.keys()) - owned):
        was = before.get(name, old_rest)
        now = after.get(name, new_rest)
        if was and not now:
            label = type_label(was.json_types)
            yield pair.field_delta(name, codes.FIELD_REMOVED, "The field is gone", label)
        elif was and now and was.is_declared:
            if not now.is_declared and now.keeps_unknown:
                what, label = "The field is no longer declared", type_label(was.json_types)
                yield pair.field_delta(name, codes.FIELD_UNDECLARED, what, label)
            yield name, was, now
        # Where an object stops being free-form, that one change covers what it now declares.
        elif now and (not was or new_rest):
            delta = _new_field(pair, name, now, was is not None)
            if delta.code.breaking or name not in needed:
                yield delta
    yield from _rest_parts(pair, old_rest, new_rest)


def _is_published(schema: SideSchema, other: SideSchema) -> bool:
    """Whether `schema` may be what the server publishes for `other`, a CRD's object that prunes."""
    return schema.dialect.is_published and other.dialect.is_structural and not other.undeclared()


def _newly_required(pair: SchemaPair, owned: frozenset[str]) -> dict[str, Delta]:
    found = {}
    always = owned if pair.is_root else owned - {"metadata"}
    for name in sorted(set(pair.new.required).difference(pair.old.required, always)):
        is_new = name not in pair.old.properties and name in pair.new.properties
        what = "The field is new and required" if is_new else "It is now required"
        field = pair.new.field(name)
        # A create drops the status after its default is filled in.
        is_filled = field and field.default is not None and not (pair.is_root and name == "status")
        delta = pair.field_delta(name, codes.REQUIRED_ADDED, what, False, True)
        if pair.is_builtin:
            delta = replace(delta, effect=_BY_SCHEMA)
        elif field and is_filled and pair.new.is_crd:
            what = f"{what}, with the default {shown(field.default)}"
            delta = replace(delta, code=codes.REQUIRED_DEFAULTED, what=what)
        found[name] = delta
    return found


def _new_field(pair: SchemaPair, name: str, field: SideSchema, was_kept: bool) -> Delta:
    label = type_label(field.json_types)
    if was_kept and not (field.keeps_unknown and _ASKING_NOTHING.issuperset(field.keywords)):
        what = f"It was kept as an unknown field, and is now declared as {label}"
        return pair.field_delta(name, codes.FIELD_DECLARED, what, None, label)
    if field.default is not None and field.is_crd and affects_validation(pair, name):
        what = f"The field is new, and a condition above it sees its default {shown(field.default)}"
        return pair.field_delta(name, codes.DEFAULT_ADDED, what, None, field.default)
    return pair.field_delta(name, codes.FIELD_ADDED, "The field is new", None, label)


def _rest_parts(
    pair: SchemaPair, old: SideSchema | None, new: SideSchema | None
) -> Iterator[Delta | ChildPair]:
    is_alike = pair.old.is_crd == pair.new.is_crd
    if pair.new.closed and not pair.old.closed and (old or is_alike):
        yield pair.keyword_delta(codes.UNKNOWN_REFUSED, "additionalProperties")
    elif old and not new:
        what = "It is no longer a map" if old.is_declared else "It no longer keeps unknown fields"
        yield pair.delta(codes.PRESERVE_REMOVED, what, True, False)
    elif new and not old and not pair.old.dialect.is_legacy:
        what = "It is now a map" if new.is_declared else "It now keeps unknown fields"
        yield pair.delta(codes.PRESERVE_ADDED, what, False, True, at=(PRESERVE,))
    elif old and new and (old.is_declared or new.is_declared):
        if not new.is_declared and new.keeps_unknown:
            yield pair.delta(codes.CHECK_RELAXED, "Its values are no longer declared")
        yield paths.VALUES, old, new
    elif old and new and old.keeps_unknown and not new.keeps_unknown:
        what = "additionalProperties: true now empties the objects inside it"
        yield pair.delta(codes.PRESERVE_REMOVED, what, True, False)
    elif old and new and new.keeps_unknown and not old.keeps_unknown:
        yield pair.delta(codes.PRESERVE_ADDED, "It now keeps nested objects whole", False, True)


def _resource_parts(pair: SchemaPair) -> Iterator[Delta | ChildPair]:
    """The server keeps apiVersion, kind and metadata whether or not they are declared."""
    old, new = pair.old, pair.new
    if not pair.is_root and not old.embedded:
        yield pair.delta(codes.EMBEDDED_ADDED, "It is now embedded", False, True, at=(EMBEDDED,))
    elif not pair.is_root and not new.embedded:
        rest, declared = new.undeclared(), new.properties
        is_free_form = rest and rest.keeps_unknown and not rest.is_declared
        is_kept = is_free_form and "metadata" not in declared
        code = codes.CHECK_RELAXED if is_kept else codes.EMBEDDED_REMOVED
        yield pair.delta(code, "It is no longer an embedded resource", True, False)
        for name in sorted(declared.keys() & RESOURCE_FIELDS) if is_kept else ():
            yield name, old.properties.get(name) or old.read({"type": "string"}), declared[name]
        return
    for name in ("metadata",) if pair.is_root else sorted(RESOURCE_FIELDS):
        was, now = old.properties.get(name), new.properties.get(name)
        before, after = (each.written if each else None for each in (was, now))
        if old.is_crd and new.is_crd and before != after:
            top, at = SideSchema({}, Dialect(), new.pointer), ("properties", name)
            before, after = _aligned(before, after), _aligned(after, before)
            yield name, top.read(before, *at), top.read(after, *at)
        elif was and now and not (old.is_crd or new.is_crd):
            yield name, was, now


def _aligned(own: JsonValue, other: JsonValue) -> JsonObject:
    """Gives `own` the other side's structure too, so that only their conditions can differ."""
    own, other = mapping(own), mapping(other)
    aligned: JsonObject = {"type": text(own.get("type") or other.get("type"))} | own
    aligned.pop(PRESERVE, None)
    mine, theirs = mapping(own.get("properties")), mapping(other.get("properties"))
    aligned["properties"] = {
        name: _aligned(mine.get(name), theirs.get(name)) for name in mine | theirs
    }
    for keyword in ("items", "additionalProperties"):
        if keyword in own or keyword in other:
            aligned[keyword] = _aligned(own.get(keyword), other.get(keyword))
    return aligned


def selectable_field_deltas(before: set[str], after: set[str], at: Pointer) -> Iterator[Delta]:
    """Yields a difference for each path that only one side's field selectors can use."""
    for path in sorted(before ^ after):
        was, now = (path, None) if path in before else (None, path)
        code = codes.SELECTOR_REMOVED if path in before else codes.LISTING_CHANGED
        yield Delta(code, describe_change("The selectable field", was, now), was, now, pointer=at)
