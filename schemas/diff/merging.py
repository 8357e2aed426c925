"""Changes to how lists and objects are merged. What counts is what holds, written or not."""

from collections.abc import Iterator
from dataclasses import replace

from schemas.diff import codes
from schemas.diff.changes import Delta
from schemas.diff.shapes import Shape
from schemas.diff.sites import Site, worded
from schemas.extensions import LIST_KEYS, LIST_TYPE, MAP_TYPE
from schemas.model import text
from schemas.structural.node import names

STRATEGY, MERGE_KEY = "x-kubernetes-patch-strategy", "x-kubernetes-patch-merge-key"

_HEEDED = {"array": ("merge", "retainKeys"), "object": ("replace", "retainKeys")}
_NOW_WHOLE = (
    "server-side apply replaces it whole, and managers that shared it conflict or erase each "
    "other's entries"
)
_NOW_MERGED = "server-side apply merges it where it replaced it, keeping entries that others own"
_REPEATS = "objects that repeat an item or a key are refused"


def strategies(shape: Shape) -> set[str]:
    written = text(shape.keywords.get(STRATEGY)).replace("|", ",").split(",")
    # A patch replaces a list and merges an object anyway, and a scalar has no parts to merge.
    heeded = {each for name in shape.types for each in _HEEDED.get(name, ())}
    return heeded.intersection(map(str.strip, written))


def list_type(shape: Shape) -> tuple[str, list[str]]:
    """How server-side apply treats a list, and by which keys."""
    keywords = shape.keywords
    if written := text(keywords.get(LIST_TYPE)):
        return written, names(keywords.get(LIST_KEYS)) if written == "map" else []
    if not (shape.reading.is_builtin and "merge" in strategies(shape)):
        return "atomic", []
    key = text(keywords.get(MERGE_KEY))
    return ("map", [key]) if key else ("set", [])


def merge_deltas(site: Site) -> Iterator[Delta]:
    types = site.old.types & site.new.types
    if "array" in types:
        yield from _list_deltas(site)
    if "object" in types:
        yield from _map_deltas(site)
    yield from _patch_deltas(site)


def _list_deltas(site: Site) -> Iterator[Delta]:
    (old, old_keys), (new, new_keys) = list_type(site.old), list_type(site.new)
    # The server checks a custom resource's lists for repeats even inside an atomic parent.
    is_checked = not site.is_builtin
    if old != new:
        what = f"list-type changes from {_label(site.old)} to {_label(site.new)}"
        effect = _NOW_WHOLE if new == "atomic" else _NOW_MERGED if old == "atomic" else ""
        refuses = is_checked and new != "atomic" and (old, new) != ("map", "set")
        if refuses:
            effect = f"{_REPEATS}, and {effect or codes.LIST_TYPE_CHANGED.effect}"
        delta = site.delta(codes.LIST_TYPE_CHANGED, what, old, new, effect, (LIST_TYPE,))
        yield _by_context(delta, refuses)
    elif set(old_keys) != set(new_keys):
        what = f"The keys change from {', '.join(old_keys)} to {', '.join(new_keys)}"
        refuses = is_checked and not set(old_keys) < set(new_keys)
        effect = "" if refuses else "server-side apply matches other items than it did"
        delta = site.delta(codes.LIST_KEYS_CHANGED, what, old_keys, new_keys, effect, (LIST_KEYS,))
        yield _by_context(delta, refuses)
    elif len(set(map(text, site.values(LIST_TYPE)))) > 1:
        yield _written_out(site, LIST_TYPE, new)


def _label(shape: Shape) -> str:
    name, keys = list_type(shape)
    if not shape.keywords.get(LIST_TYPE):
        name = f"unmarked ({name})" if name == "atomic" else f"{name} (implied)"
    return f"{name} by {', '.join(keys)}" if keys else name


def _map_deltas(site: Site) -> Iterator[Delta]:
    before, after = map(text, site.values(MAP_TYPE))
    old, new = before or "granular", after or "granular"
    if old != new:
        effect = _NOW_WHOLE if new == "atomic" else _NOW_MERGED
        what = worded("map-type", old, new)
        yield _by_context(site.delta(codes.MAP_TYPE_CHANGED, what, old, new, effect, (MAP_TYPE,)))
    elif before != after:
        yield _written_out(site, MAP_TYPE, new)


def _by_context(delta: Delta, refuses: bool = False) -> Delta:
    if refuses:
        return replace(delta, if_atomic=replace(delta, effect=_REPEATS))
    what = f"{delta.what} inside an atomic parent"
    return replace(delta, if_atomic=replace(delta, code=codes.MARKER_INERT, what=what, effect=""))


def _written_out(site: Site, keyword: str, value: str) -> Delta:
    before, after = site.values(keyword)
    name = keyword.removeprefix("x-kubernetes-")
    what = f"{name} {value} already held, and is now {'written out' if after else 'implied'}"
    return site.delta(codes.MARKER_WRITTEN_OUT, what, before, after, at=(keyword,))


def _patch_deltas(site: Site) -> Iterator[Delta]:
    changed = [name for name in (STRATEGY, MERGE_KEY) if len(set(map(text, site.values(name)))) > 1]
    if not changed:
        return
    old, new = strategies(site.old), strategies(site.new)
    if site.old.reading.is_crd or site.new.reading.is_crd:
        effect = "nothing changes: the API server drops this marker from a CRD"
        yield site.keyword_delta(codes.MARKER_INERT, changed[0], effect)
    elif old != new:
        yield site.keyword_delta(codes.PATCH_STRATEGY_CHANGED, STRATEGY, _patch_effect(site))
    elif MERGE_KEY in changed and "merge" in new:
        yield site.keyword_delta(codes.MERGE_KEY_CHANGED, MERGE_KEY, _patch_effect(site))
    elif "array" in site.new.types and set(map(text, site.values(STRATEGY))) == {"", "replace"}:
        yield _written_out(site, STRATEGY, "replace")
    elif MERGE_KEY in changed or not new:
        yield site.keyword_delta(codes.MARKER_INERT, changed[-1])


def _patch_effect(site: Site) -> str:
    if site.is_builtin:
        return ""
    return "kustomize, if it has this schema, patches it differently"
