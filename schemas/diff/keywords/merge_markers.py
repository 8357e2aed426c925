"""Compares how lists and objects are merged, by the markers that hold, written or implied."""

from collections.abc import Iterator
from dataclasses import replace

from schemas.diff import codes
from schemas.diff.changes import Delta
from schemas.diff.schema_pair import SchemaPair, describe_change
from schemas.diff.side_schema import SideSchema
from schemas.extensions import LIST_KEYS, LIST_TYPE, MAP_TYPE, PATCH_MERGE_KEY, PATCH_STRATEGY
from schemas.json_types import text

_EFFECTIVE_STRATEGIES = {"array": ("merge", "retainKeys"), "object": ("replace", "retainKeys")}
_NOW_WHOLE = (
    "server-side apply replaces it whole, and managers that shared it conflict or erase each "
    "other's entries"
)
_NOW_MERGED = "server-side apply merges it where it replaced it, keeping entries that others own"
_REPEATS = "objects that repeat an item or a key are refused"


def _strategies(schema: SideSchema) -> set[str]:
    written = schema.patch_strategy.replace("|", ",").split(",")
    # A patch replaces a list and merges an object anyway, and a scalar has no parts to merge.
    effective = {each for name in schema.json_types for each in _EFFECTIVE_STRATEGIES.get(name, ())}
    return effective.intersection(map(str.strip, written))


def list_type(schema: SideSchema) -> tuple[str, list[str]]:
    """How server-side apply treats a list, and by which keys."""
    if schema.list_type:
        return schema.list_type, schema.list_keys if schema.list_type == "map" else []
    if not (schema.dialect.is_builtin and "merge" in _strategies(schema)):
        return "atomic", []
    return ("map", [schema.patch_merge_key]) if schema.patch_merge_key else ("set", [])


def merge_deltas(pair: SchemaPair) -> Iterator[Delta]:
    types = pair.old.json_types & pair.new.json_types
    if "array" in types:
        yield from _list_deltas(pair)
    if "object" in types:
        yield from _map_deltas(pair)
    yield from _patch_deltas(pair)


def _list_deltas(pair: SchemaPair) -> Iterator[Delta]:
    (old, old_keys), (new, new_keys) = list_type(pair.old), list_type(pair.new)
    # The server checks a custom resource's lists for repeats even inside an atomic parent.
    is_checked = not pair.is_builtin
    if old != new:
        what = f"list-type changes from {_label(pair.old)} to {_label(pair.new)}"
        effect = _NOW_WHOLE if new == "atomic" else _NOW_MERGED if old == "atomic" else ""
        refuses = is_checked and new != "atomic" and (old, new) != ("map", "set")
        if refuses:
            effect = f"{_REPEATS}, and {effect or codes.LIST_TYPE_CHANGED.effect}"
        delta = pair.delta(codes.LIST_TYPE_CHANGED, what, old, new, effect, (LIST_TYPE,))
        yield _with_atomic_variant(delta, refuses)
    elif set(old_keys) != set(new_keys):
        what = f"The keys change from {', '.join(old_keys)} to {', '.join(new_keys)}"
        refuses = is_checked and not set(old_keys) < set(new_keys)
        effect = "" if refuses else "server-side apply matches other items than it did"
        delta = pair.delta(codes.LIST_KEYS_CHANGED, what, old_keys, new_keys, effect, (LIST_KEYS,))
        yield _with_atomic_variant(delta, refuses)
    elif pair.old.list_type != pair.new.list_type:
        yield _written_out(pair, LIST_TYPE, new)


def _label(schema: SideSchema) -> str:
    name, keys = list_type(schema)
    if not schema.list_type:
        name = f"unmarked ({name})" if name == "atomic" else f"{name} (implied)"
    return f"{name} by {', '.join(keys)}" if keys else name


def _map_deltas(pair: SchemaPair) -> Iterator[Delta]:
    before, after = pair.old.map_type, pair.new.map_type
    old, new = before or "granular", after or "granular"
    if old != new:
        effect = _NOW_WHOLE if new == "atomic" else _NOW_MERGED
        what = describe_change("map-type", old, new)
        delta = pair.delta(codes.MAP_TYPE_CHANGED, what, old, new, effect, (MAP_TYPE,))
        yield _with_atomic_variant(delta)
    elif before != after:
        yield _written_out(pair, MAP_TYPE, new)


def _with_atomic_variant(delta: Delta, refuses: bool = False) -> Delta:
    if refuses:
        return replace(delta, if_atomic=replace(delta, effect=_REPEATS))
    what = f"{delta.what} inside an atomic parent"
    return replace(delta, if_atomic=replace(delta, code=codes.MARKER_INERT, what=what, effect=""))


def _written_out(pair: SchemaPair, keyword: str, value: str) -> Delta:
    before, after = pair.values(keyword)
    name = keyword.removeprefix("x-kubernetes-")
    what = f"{name} {value} already held, and is now {'written out' if after else 'implied'}"
    return pair.delta(codes.MARKER_WRITTEN_OUT, what, before, after, at=(keyword,))


def _patch_deltas(pair: SchemaPair) -> Iterator[Delta]:
    markers = PATCH_STRATEGY, PATCH_MERGE_KEY
    changed = [name for name in markers if len(set(map(text, pair.values(name)))) > 1]
    if not changed:
        return
    old, new = _strategies(pair.old), _strategies(pair.new)
    written = set(map(text, pair.values(PATCH_STRATEGY)))
    effect = "" if pair.is_builtin else "kustomize, if it has this schema, patches it differently"
    if pair.old.is_crd or pair.new.is_crd:
        effect = "nothing changes: the API server drops this marker from a CRD"
        yield pair.keyword_delta(codes.MARKER_INERT, changed[0], effect)
    elif old != new:
        yield pair.keyword_delta(codes.PATCH_STRATEGY_CHANGED, PATCH_STRATEGY, effect)
    elif PATCH_MERGE_KEY in changed and "merge" in new:
        yield pair.keyword_delta(codes.MERGE_KEY_CHANGED, PATCH_MERGE_KEY, effect)
    elif "array" in pair.new.json_types and written == {"", "replace"}:
        yield _written_out(pair, PATCH_STRATEGY, "replace")
    elif PATCH_MERGE_KEY in changed or not new:
        yield pair.keyword_delta(codes.MARKER_INERT, changed[-1])
