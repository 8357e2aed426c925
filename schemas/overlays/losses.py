"""What one patch takes from one object without naming it."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from itertools import groupby
from typing import Literal

from schemas.documents import Pointer
from schemas.index.fields import Field
from schemas.json_types import JsonValue, mapping, sequence, text, value_at
from schemas.kustomization.state import Applied
from schemas.kustomization.trees import children, node_at, unfolded, written_at
from schemas.loaders.kustomizations.entries import Written
from schemas.loaders.kustomizations.steps import FileLine
from schemas.merge.kustomize.codes import ITEM_DROPPED
from schemas.merge.kustomize.directives import PATCH
from schemas.merge.kustomize.nodes import Scalar, YamlNode, is_null, value_of
from schemas.merge.pairing import Gone, below, difference
from schemas.structural.values import identity

# How a value came to be replaced: by a list in a strategic patch, by `$patch: replace`, or by an
# operation. "quirk" is for an item that kustomize loses while it merges a list.
Cause = Literal["list", "directive", "add", "replace", "quirk"]
# Each lost item is held against each new one, so the search is cut short.
_SEARCHED_ITEMS = 200


@dataclass(frozen=True)
class Dropped:
    # Into the object as it was before the patch.
    pointer: Pointer
    value: JsonValue
    source: FileLine
    patch: FileLine
    cause: Cause
    # The list or map that was replaced, and what it held.
    replaced: Pointer
    old: JsonValue
    field: Field | None = None
    # For a quirk, what happened. For an operation, its `op`.
    detail: str = ""


class Losses:
    def __init__(self, applied: Applied, root: Callable[[], Field | None]) -> None:
        """`root` gives the schema, whose keys tell items apart. Few patches need it."""
        self._applied, self._root = applied, root

    def __iter__(self) -> Iterator[Dropped]:
        applied, document = self._applied, self._applied.patch.document
        if applied.after is None:
            return
        if not applied.patch.is_json:
            yield from self._in_merged(applied.before.tree, applied.after.tree, ())
            yield from self._quirks()
        for number, at, old, new in applied.overwritten:
            # What an earlier operation of this patch wrote was never the base's.
            if not (is_null(new) or (old.written and old.written.document is document)):
                op = text(value_at(document.value, (number, "op")))
                cause: Cause = "replace" if op == "replace" else "add"
                found = self._in_replaced(old, new, at, Written(document, (number,)), cause)
                yield from (replace(each, detail=op) for each in found)

    def _in_merged(self, old: YamlNode, new: YamlNode, at: Pointer) -> Iterator[Dropped]:
        """Where base and patch are merged, only a null or a directive removes anything."""
        patch = self._applied.patch
        if new.side == "patch":
            written = Written(patch.document, (*patch.pointer, *new.pointer))
            given = value_at(patch.document.value, written.pointer)
            is_asked = any(mapping(x).get(PATCH) == "replace" for x in (given, *sequence(given)))
            yield from self._in_replaced(old, new, at, written, "directive" if is_asked else "list")
            return
        olds = children(unfolded(old)) if not isinstance(new, Scalar) else {}
        for step, each in children(new).items():
            # A merged item may have moved. One from the patch is new.
            was = (
                step if isinstance(step, str) else each.pointer[-1] if each.side == "base" else None
            )
            if was is not None and was in olds and not isinstance(each, Scalar):
                yield from self._in_merged(olds[was], each, (*at, was))

    def _in_replaced(
        self, old: YamlNode, new: YamlNode, at: Pointer, by: Written, cause: Cause
    ) -> Iterator[Dropped]:
        before, after = value_of(old), value_of(new)
        if not (before and isinstance(before, dict | list)) or before == after:
            return
        field = reduce(below, at, self._root())
        if type(before) is not type(after):
            after = type(before)()
        for gone in difference(before, after, field, "kustomize").gone:
            if not (_is_named(gone, after) or self._is_restated(gone, after, at)):
                source = _file_line(written_at(old, gone.pointer) or by)
                pointer, patch = (*at, *gone.pointer), _file_line(by)
                yield Dropped(pointer, gone.value, source, patch, cause, at, before, field)

    def _is_restated(self, gone: Gone, new: JsonValue, at: Pointer) -> bool:
        """Whether an item is there still, with more in it, or with a new value for its option."""
        if isinstance(gone.pointer[-1], str):
            # A later operation may have put it back.
            return (
                self._applied.patch.is_json
                and self._final(at, gone.holder, gone.pointer[-1:]) is not None
            )
        items = sequence(value_at(new, gone.holder))
        if self._applied.patch.is_json:
            items = [*items, *sequence(self._final(at, gone.holder))]
        return any(_says_all_of(each, gone.value) for each in items[:_SEARCHED_ITEMS])

    def _final(self, *parts: Pointer) -> JsonValue:
        return value_at(self._result, [step for part in parts for step in part])

    @cached_property
    def _result(self) -> JsonValue:
        return value_of(self._applied.after.tree) if self._applied.after else None

    def _quirks(self) -> Iterator[Dropped]:
        applied = self._applied
        dropped = (x for x in applied.problems if x.code is ITEM_DROPPED and x.side == "base")
        for at, problems in groupby(dropped, lambda each: each.pointer[:-1]):
            nodes = children(node_at(applied.before.tree, at))
            items = list(map(value_of, nodes.values()))
            counts = Counter(map(identity, items))
            for each in problems:
                node = nodes.get(each.pointer[-1])
                # Of two items that are alike, one is enough.
                if node and counts[identity(value := value_of(node))] < 2:
                    source = _file_line(node.written or Written(applied.patch.document))
                    place, pointer = applied.patch.place, each.pointer
                    yield Dropped(
                        pointer, value, source, place, "quirk", at, items, None, each.message
                    )


def _file_line(written: Written) -> FileLine:
    return FileLine(written.document.file, written.line)


def _is_named(gone: Gone, new: JsonValue) -> bool:
    """Whether the patch has a null for it, or a `$patch: delete` on it or on what holds it."""
    holder, step = value_at(new, gone.holder), gone.pointer[-1]
    above = (value_at(new, gone.holder[:size]) for size in range(len(gone.holder) + 1))
    if any(map(_deletes, above)) or step in mapping(holder):
        return True
    return any(
        _deletes(each) and _says_all_of(gone.value, mapping(each) | {PATCH: None})
        for each in sequence(holder)[:_SEARCHED_ITEMS]
        if len(mapping(each)) > 1
    )


def _deletes(value: JsonValue) -> bool:
    return mapping(value).get(PATCH) == "delete"


def _says_all_of(whole: JsonValue, part: JsonValue, is_item: bool = True) -> bool:
    """In any order. An item such as `--level=info` is named by `--level=debug`."""
    if isinstance(whole, dict) and isinstance(part, dict):
        return all(_says_all_of(whole.get(key), each, False) for key, each in part.items())
    if isinstance(whole, list) and isinstance(part, list):
        return all(any(_says_all_of(x, each) for x in whole[:_SEARCHED_ITEMS]) for each in part)
    if is_item and isinstance(whole, str) and isinstance(part, str) and part.startswith("-"):
        return whole.partition("=")[0] == part.partition("=")[0]
    return part is None or whole == part
