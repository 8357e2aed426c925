"""The old and the new schema at one path, which is what each check is given."""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile
from operator import eq

from schemas.diff.changes import Delta, Steps
from schemas.diff.codes import ChangeCode
from schemas.diff.proofs.terms import Facts
from schemas.diff.side_schema import SideSchema
from schemas.documents import Pointer
from schemas.json_types import JsonObject, JsonValue, text
from schemas.problems import shown
from schemas.structural.values import identity, received

_SHORT_TEXT, _CONTEXT = 100, 25


@dataclass(slots=True, eq=False)
class SchemaPair:
    """Two schemas to compare, with their parents."""

    old: SideSchema
    new: SideSchema
    steps: Steps = ()
    parent: SchemaPair | None = None
    # Whether the new side replaces a parent whole under server-side apply.
    is_within_atomic: bool = False
    # Whether it is the top of a kind, where the server owns apiVersion, kind and metadata.
    is_root: bool = False
    # At the top of a kind: the paths of the new side's scale subresource.
    scale: JsonObject | None = None
    # What each side's CEL rules say here and below, once a changed rule has asked.
    facts: tuple[Facts, Facts] | None = None

    @property
    def is_builtin(self) -> bool:
        return self.old.dialect.is_builtin or self.new.dialect.is_builtin

    def ancestors(self) -> Iterator[SchemaPair]:
        pair = self.parent
        while pair:
            yield pair
            pair = pair.parent

    def values(self, keyword: str) -> tuple[JsonValue, JsonValue]:
        """A keyword's old value and its new one."""
        return self.old.keywords.get(keyword), self.new.keywords.get(keyword)

    def delta(
        self,
        code: ChangeCode,
        what: str,
        before: JsonValue = None,
        after: JsonValue = None,
        effect: str = "",
        at: Pointer = (),
    ) -> Delta:
        return Delta(code, what, before, after, effect, self.steps, (*self.new.pointer, *at))

    def field_delta(
        self, name: str, code: ChangeCode, what: str, before: JsonValue, after: JsonValue = None
    ) -> Delta:
        at = (*self.new.pointer, "properties", name)
        return Delta(code, what, before, after, "", (*self.steps, name), at)

    def keyword_delta(self, code: ChangeCode, keyword: str, effect: str = "") -> Delta:
        before, after = self.values(keyword)
        what = describe_change(keyword.removeprefix("x-kubernetes-"), before, after)
        return self.delta(code, what, before, after, effect, (keyword,))


def same_value(one: JsonValue, other: JsonValue) -> bool:
    """Whether the API server takes two values for equal. In Python, 1 equals true."""
    return bool(identity(received(one)) == identity(received(other)))


def describe_change(name: str, before: JsonValue, after: JsonValue) -> str:
    """Words a change of a value, such as `maxLength changes from 5 to 3`."""
    if before is None:
        return f"{name} {_quoted(after)} is new"
    if after is None:
        return f"{name} {_quoted(before)} is gone"
    was, now = _quoted(before), _quoted(after)
    if "…" in (was[-1], now[-1]):
        whole = (json.dumps(each, ensure_ascii=False, sort_keys=True) for each in (before, after))
        was, now = differing_parts(*whole)
    return f"{name} changes from {was} to {now}"


def differing_parts(old: str, new: str) -> tuple[str, str]:
    """Shortens two long texts by the start and the end that they share."""
    if max(len(old), len(new)) <= _SHORT_TEXT:
        return old, new
    start = max(0, _shared_length(old, new) - _CONTEXT)
    end = max(0, _shared_length(old[start:][::-1], new[start:][::-1]) - _CONTEXT)
    head, tail = "…" * bool(start), "…" * bool(end)
    return head + old[start : len(old) - end] + tail, head + new[start : len(new) - end] + tail


def _shared_length(old: str, new: str) -> int:
    return sum(takewhile(bool, map(eq, old, new)))


def _quoted(value: JsonValue) -> str:
    word = text(value)
    is_plain = word.replace("-", "").isalpha() and word not in ("true", "false", "null")
    return word if is_plain else shown(value)
