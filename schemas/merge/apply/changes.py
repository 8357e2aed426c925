"""The paths at which two values differ, as finely as they can be owned."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from schemas.merge.apply.paths import Path
from schemas.merge.apply.places import Part, parts
from schemas.merge.apply.shapes import Form, Shape
from schemas.model import mapping, sequence
from schemas.structural.values import identity

_ABSENT = object()


@dataclass
class Changes:
    # Added, or given another value.
    written: set[Path] = field(default_factory=set)
    removed: set[Path] = field(default_factory=set)


def changes(old: Any, new: Any, shape: Shape) -> Changes:
    found = Changes()
    _compare(old, new, shape, (), found)
    return found


def _compare(old: Any, new: Any, shape: Shape, at: Path, found: Changes) -> None:
    if old is _ABSENT or new is _ABSENT:
        (found.written if old is _ABSENT else found.removed).add(at)
    for form in {shape.form(each) for each in (old, new) if each is not _ABSENT}:
        olds, news = _by_step(old, shape, form), _by_step(new, shape, form)
        for step in olds.keys() | news.keys():
            _compare_parts(olds.get(step, []), news.get(step, []), (*at, step), found)
        if not (olds or news or _ABSENT in (old, new)) and identity(old) != identity(new):
            found.written.add(at)


def _by_step(value: Any, shape: Shape, form: Form) -> dict[str, list[Part]]:
    grouped: dict[str, list[Part]] = {}
    if shape.merges(form):
        for part in parts(mapping(value) if form == "map" else sequence(value), shape):
            grouped.setdefault(part.step, []).append(part)
    return grouped


def _compare_parts(olds: list[Part], news: list[Part], at: Path, found: Changes) -> None:
    """Items that share their keys are owned as one, with nothing inside."""
    if olds[1:] and news[1:]:
        if identity([part.value for part in olds]) != identity([part.value for part in news]):
            found.written.add(at)
        return
    if olds[1:] or news[1:]:
        (found.removed if olds[1:] else found.written).add(at)
    old, new = (each[0].value if len(each) == 1 else _ABSENT for each in (olds, news))
    if old is not _ABSENT or new is not _ABSENT:
        _compare(old, new, (olds or news)[0].shape, at, found)
