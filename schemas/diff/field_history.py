"""Follows one field through a source's releases, with the changes that `diff` finds in it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from typing import NamedTuple

from schemas.diff import codes
from schemas.diff.changes import Delta, Steps, path_of
from schemas.diff.kind_pairing import paired
from schemas.diff.schema_changes import SchemaChanges
from schemas.findings import NotFound
from schemas.index.explain import find_field
from schemas.index.fields import Field
from schemas.json_types import JsonObject, JsonValue
from schemas.model import Kind

_REQUIRED = (codes.REQUIRED_ADDED, codes.REQUIRED_DEFAULTED, codes.REQUIRED_REMOVED)
_EVENTS = dict.fromkeys(_REQUIRED, "required")
_EVENTS |= dict.fromkeys((codes.TYPE_CHANGED, codes.TYPE_WIDENED), "type")
_MARKERS = {
    **dict.fromkeys((codes.PRESERVE_ADDED, codes.PRESERVE_REMOVED), "preserve-unknown-fields"),
    **dict.fromkeys((codes.EMBEDDED_ADDED, codes.EMBEDDED_REMOVED), "embedded-resource"),
    codes.RULE_REMOVED: "validations",
}
_PRUNING = (codes.PRUNING_ENABLED, codes.PRUNING_DISABLED)
_SCALARS = ("boolean", "integer", "number", "string", "int-or-string")


class ReleaseKinds(NamedTuple):
    """What one release has of the kind whose field is followed."""

    name: str
    # Every version, in any group, of the kinds that have the wanted one's name.
    kinds: Sequence[Kind]
    # False if some of its files could not be read.
    is_whole: bool = True


@dataclass(frozen=True, slots=True)
class HistoryEvent:
    """Something that happened to a field in one release."""

    release: str
    # "present", "appeared", "went" or "unknown"; "version" where another version takes over; and
    # for a change "type", "required", "marker" or else "changed".
    event: str
    message: str
    marker: str | None = None
    before: JsonValue = None
    after: JsonValue = None
    # False where a marker only writes out, or leaves out, what holds either way.
    changes_behaviour: bool = True
    # The change as `diff` reports it.
    code: str | None = None
    breaking: bool = False
    # The group and version in which that release has the field, if it has it.
    group: str | None = None
    version: str | None = None

    def to_json(self) -> JsonObject:
        return asdict(self)


def history(
    releases: Iterable[ReleaseKinds], group: str, version: str, path: str
) -> list[HistoryEvent]:
    """Lists a field's events, oldest first. Without that version, the preferred one counts."""
    events: list[HistoryEvent] = []
    earlier: Field | None = None
    earlier_kinds: list[Kind] = []
    is_first = True
    for release in releases:
        kinds = _versions(release.kinds, group)
        kind = next((each for each in kinds if each.version == version), kinds and kinds[0]) or None
        field = _found(kind, path)
        if not (kind or release.is_whole):
            message = "Part of this release could not be read, and may hold the kind."
            events.append(HistoryEvent(release.name, "unknown", message))
            continue
        if field and earlier:
            events += _differences(release.name, earlier, field, earlier_kinds, kinds)
        elif field and is_first:
            message = f"The field is in the oldest release{' that was read' * bool(events)}."
            events.append(_in(field, HistoryEvent(release.name, "present", message)))
        elif field:
            events.append(_in(field, HistoryEvent(release.name, "appeared", "The field appears.")))
        elif earlier:
            message = "The field is gone." if kind else "The kind is gone."
            if kind and kind.api_version != earlier.kind.api_version:
                message = f"{earlier.kind.api_version} is gone, and {kind.api_version} lacks it."
            events.append(HistoryEvent(release.name, "went", message))
        earlier, earlier_kinds, is_first = field, kinds, False
    return events if any(event.event != "unknown" for event in events) else []


def _versions(kinds: Sequence[Kind], group: str) -> list[Kind]:
    """Those of that group, or of the one other group in which a CRD has the name."""
    own = [kind for kind in kinds if kind.group == group]
    is_moved = len({kind.group for kind in kinds}) == 1 and kinds[0].format == "crd"
    return sorted(own or (kinds if is_moved else ()), key=lambda kind: kind.sort_key)


def _found(kind: Kind | None, path: str) -> Field | None:
    try:
        return find_field(kind, path) if kind else None
    except NotFound:
        return None


def _in(field: Field, event: HistoryEvent) -> HistoryEvent:
    return replace(event, group=field.kind.group, version=field.kind.version)


def _differences(
    release: str, old: Field, new: Field, old_kinds: list[Kind], new_kinds: list[Kind]
) -> Iterator[HistoryEvent]:
    was, now = old.kind.api_version, new.kind.api_version
    if was != now:
        message = f"From here on this follows {now}, and not {was}."
        yield _in(new, HistoryEvent(release, "version", message, None, was, now))
    steps = tuple(each.name for each in (new, *new.ancestors()) if each.parent)[::-1]
    changes = SchemaChanges([(old.kind, new.kind)], towards=steps)
    found = changes.deltas_at(steps)
    if not steps:
        found += (((), each.delta) for each in paired(old_kinds, new_kinds).changes)
    elif new.node.type not in _SCALARS:
        found += (each for each in changes.deltas_at(()) if each[1].code in _PRUNING)
    for below, delta in found:
        if delta.code is not codes.DESCRIPTION_CHANGED:
            yield _event(release, new, below, delta)


def _event(release: str, field: Field, below: Steps, delta: Delta) -> HistoryEvent:
    written = [str(step) for step in delta.pointer[-2:] if str(step).startswith("x-kubernetes-")]
    marker = _MARKERS.get(delta.code) or "".join(written[-1:]).removeprefix("x-kubernetes-") or None
    matters = delta.code.category != "notation"
    place = f"In `{field.name}{path_of(below).lstrip('.')}`: " if below else ""
    name = _EVENTS.get(delta.code) or ("marker" if marker else "changed")
    message = f"{place}{delta.what}{'' if matters else ', to no effect'}."
    event = HistoryEvent(release, name, message, marker, delta.before, delta.after, matters)
    return _in(field, replace(event, code=delta.code.name, breaking=delta.code.breaking))
