"""The old and the new schema at one path, which is what each check is given."""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile
from operator import eq
from typing import Any

from schemas.diff.changes import Delta, Steps
from schemas.diff.codes import ChangeCode
from schemas.diff.logic import Facts
from schemas.diff.shapes import Shape
from schemas.problems import shown

_SHORT_TEXT, _CONTEXT = 100, 25


@dataclass(slots=True, eq=False)
class Site:
    old: Shape
    new: Shape
    steps: Steps = ()
    parent: Site | None = None
    # Whether the new side replaces a parent whole under server-side apply.
    is_within_atomic: bool = False
    # Whether it is the top of a kind, where the server owns apiVersion, kind and metadata.
    is_root: bool = False
    # At the top of a kind: the paths of the new side's scale subresource.
    scale: dict[str, Any] | None = None
    # What each side's CEL rules say here and below, once a changed rule has asked.
    facts: tuple[Facts, Facts] | None = None

    @property
    def is_builtin(self) -> bool:
        return self.old.reading.is_builtin or self.new.reading.is_builtin

    def ancestors(self) -> Iterator[Site]:
        site = self.parent
        while site:
            yield site
            site = site.parent

    def values(self, keyword: str) -> tuple[Any, Any]:
        return self.old.keywords.get(keyword), self.new.keywords.get(keyword)

    def delta(
        self,
        code: ChangeCode,
        what: str,
        before: Any = None,
        after: Any = None,
        effect: str = "",
        at: tuple[str | int, ...] = (),
    ) -> Delta:
        return Delta(code, what, before, after, effect, self.steps, (*self.new.pointer, *at))

    def keyword_delta(self, code: ChangeCode, keyword: str, effect: str = "") -> Delta:
        before, after = self.values(keyword)
        what = worded(keyword.removeprefix("x-kubernetes-"), before, after)
        return self.delta(code, what, before, after, effect, (keyword,))


def worded(name: str, before: Any, after: Any) -> str:
    if before is None:
        return f"{name} {_spelt(after)} is new"
    if after is None:
        return f"{name} {_spelt(before)} is gone"
    was, now = _spelt(before), _spelt(after)
    if "…" in (was[-1], now[-1]):
        whole = (json.dumps(each, ensure_ascii=False, sort_keys=True) for each in (before, after))
        was, now = differing(*whole)
    return f"{name} changes from {was} to {now}"


def differing(old: str, new: str) -> tuple[str, str]:
    """Long texts less the start and the end that they share."""
    if max(len(old), len(new)) <= _SHORT_TEXT:
        return old, new
    start = max(0, _shared_length(old, new) - _CONTEXT)
    end = max(0, _shared_length(old[start:][::-1], new[start:][::-1]) - _CONTEXT)
    was, now = (
        "…" * bool(start) + each[start : len(each) - end] + "…" * bool(end) for each in (old, new)
    )
    return was, now


def _shared_length(old: str, new: str) -> int:
    return sum(takewhile(bool, map(eq, old, new)))


def _spelt(value: Any) -> str:
    is_word = isinstance(value, str) and value.replace("-", "").isalpha()
    return value if is_word and value not in ("true", "false", "null") else shown(value)
