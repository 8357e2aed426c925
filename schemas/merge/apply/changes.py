"""The paths at which two values differ, as finely as they can be owned.

Upstream: sigs.k8s.io/structured-merge-diff/typed (compare.go)
"""

from dataclasses import dataclass, field

from schemas.json_types import JsonValue, mapping, sequence
from schemas.merge.apply.paths import Path
from schemas.merge.apply.topology import Form, form_of, merges
from schemas.merge.apply.walking import Part, parts
from schemas.structural.node import Node
from schemas.structural.values import identity

_ABSENT = object()


@dataclass
class Changes:
    """The paths that a write sets, and those that it removes."""

    # Added, or given another value.
    written: set[Path] = field(default_factory=set)
    removed: set[Path] = field(default_factory=set)


def changes(old: JsonValue, new: JsonValue, node: Node) -> Changes:
    """Compares two values of one schema."""
    found = Changes()
    _compare(old, new, node, (), found)
    return found


def _compare(old: object, new: object, node: Node, at: Path, found: Changes) -> None:
    if old is _ABSENT or new is _ABSENT:
        (found.written if old is _ABSENT else found.removed).add(at)
    for form in {form_of(node, each) for each in (old, new) if each is not _ABSENT}:
        olds, news = _by_step(old, node, form), _by_step(new, node, form)
        for step in olds.keys() | news.keys():
            _compare_parts(olds.get(step, []), news.get(step, []), (*at, step), found)
        if not (olds or news or _ABSENT in (old, new)) and identity(old) != identity(new):
            found.written.add(at)


def _by_step(value: object, node: Node, form: Form) -> dict[str, list[Part]]:
    grouped: dict[str, list[Part]] = {}
    if merges(node, form):
        for part in parts(mapping(value) if form == "map" else sequence(value), node):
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
        _compare(old, new, (olds or news)[0].node, at, found)
