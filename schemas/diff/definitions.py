"""Changes to what a CRD says outside its schemas: names, scope, storage and subresources."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from schemas.diff import codes
from schemas.diff.changes import Change, Delta, Place, path_of
from schemas.diff.placing import SchemaChanges
from schemas.diff.scaling import has_its_type, may_be_refused, steps_of
from schemas.diff.settings import setting_of
from schemas.diff.shapes import Shape
from schemas.diff.sites import worded
from schemas.model import Kind, mapping, sequence, text, value_at
from schemas.structural.node import names

_LOSSES = (codes.FIELD_REMOVED, codes.PRESERVE_REMOVED, codes.EMBEDDED_REMOVED)


def kind_changes(old: dict[str, Kind], new: dict[str, Kind]) -> Iterator[Change]:
    """Those of the kind as a whole, reported at its storage version."""
    was, now = _stored(old), _stored(new)
    deltas = list(_identity_deltas(was, now))
    if was.format == now.format == "crd":
        deltas += _name_deltas(was, now)
        deltas += _storage_deltas(was, now, len(new))
        yield from _storage_losses(old, new)
    yield from (Change(delta, (Place(was, now),)) for delta in deltas)


def _stored(versions: dict[str, Kind]) -> Kind:
    return max(versions.values(), key=lambda kind: bool(kind.storage))


def _changed(code: codes.ChangeCode, name: str, before: Any, after: Any, *at: str) -> Delta:
    return Delta(code, worded(name, before, after), before, after, pointer=("spec", *at))


def _identity_deltas(old: Kind, new: Kind) -> Iterator[Delta]:
    if old.group != new.group:
        yield _changed(codes.GROUP_CHANGED, "The group", old.group, new.group, "group")
    if old.scope and new.scope and old.scope != new.scope:
        yield _changed(codes.SCOPE_CHANGED, "The scope", old.scope, new.scope, "scope")
    if old.plural and new.plural and old.plural != new.plural:
        yield _changed(
            codes.PLURAL_CHANGED, "The plural", old.plural, new.plural, "names", "plural"
        )
    if old.name != new.name and "json-schema" not in (old.format, new.format):
        yield _changed(codes.KIND_REMOVED, "The kind's name", old.name, new.name, "names", "kind")


def _names(kind: Kind) -> dict[str, list[str]]:
    written = mapping(value_at(kind.document, ("spec", "names")))
    return {
        "The singular": [kind.singular or kind.name.lower()],
        "The list kind": [text(written.get("listKind")) or f"{kind.name}List"],
        "The short name": list(kind.short_names),
        "The category": names(written.get("categories")),
    }


def _name_deltas(old: Kind, new: Kind) -> Iterator[Delta]:
    after = _names(new)
    for title, before in _names(old).items():
        for name in sorted(set(before) - set(after[title])):
            yield _changed(codes.NAME_REMOVED, title, name, None, "names")
        for name in sorted(set(after[title]) - set(before)):
            yield _changed(codes.LISTING_CHANGED, title, None, name, "names")


def _has_webhook(kind: Kind) -> bool:
    return bool(value_at(kind.document, ("spec", "conversion", "strategy")) == "Webhook")


def _storage_deltas(old: Kind, new: Kind, versions: int) -> Iterator[Delta]:
    if old.version != new.version and old.group == new.group:
        delta = _changed(codes.STORAGE_CHANGED, "The storage version", old.version, new.version)
        yield replace(delta, pointer=(*new.pointer[:3], "storage"))
    if _has_webhook(old) != _has_webhook(new) and versions > 1:
        strategies = ("None", "Webhook") if _has_webhook(new) else ("Webhook", "None")
        code = codes.WEBHOOK_ADDED if _has_webhook(new) else codes.WEBHOOK_REMOVED
        yield _changed(code, "The conversion strategy", *strategies, "conversion")


def _storage_losses(old: dict[str, Kind], new: dict[str, Kind]) -> Iterator[Change]:
    """With no webhook, an object is pruned by the storage version's schema too."""
    was, now = _stored(old), _stored(new)
    if _has_webhook(now) or (was.version == now.version and not _has_webhook(was)):
        return
    for name, kind in old.items():
        if kind.served and name in new and name != now.version:
            known = _losses(kind, new[name]) | ({} if _has_webhook(was) else _losses(kind, was))
            for steps, delta in _losses(kind, now).items():
                if not any(steps[: len(each)] == each for each in known):
                    what = f"{now.version}, the storage version, does not keep it"
                    lost = replace(delta, code=codes.STORAGE_PRUNES, what=what)
                    yield Change(lost, (Place(kind, new[name], steps),))


def _losses(old: Kind, new: Kind) -> dict[tuple[str, ...], Delta]:
    changes = SchemaChanges([(old, new)]).changes()
    return {change.place.steps: change.delta for change in changes if change.code in _LOSSES}


def version_changes(old: Kind, new: Kind) -> Iterator[Change]:
    if old.format != "crd" or new.format != "crd":
        return
    deltas = [*_subresource_deltas(old, new), *_listing_deltas(old, new)]
    if new.deprecated and not old.deprecated:
        what, at = f"{new.api_version} is deprecated", setting_of(new, "deprecated")[1]
        deltas.append(Delta(codes.VERSION_DEPRECATED, what, False, True, pointer=at))
    yield from (Change(delta, (Place(old, new, delta.steps),)) for delta in deltas)


def _subresource_deltas(old: Kind, new: Kind) -> Iterator[Delta]:
    (before, _), (after, at) = setting_of(old, "subresources"), setting_of(new, "subresources")
    for name in ("status", "scale"):
        was, now, effect = mapping(before).get(name), mapping(after).get(name), ""
        loose: list[tuple[str, ...]] = []
        if was == now:
            continue
        fresh = [each for each in mapping(now).items() if each not in mapping(was).items()]
        # The count in the spec comes first, as it is the one that users write.
        fresh.sort(key=lambda each: (each[0] != "specReplicasPath", each[0]))
        if now is None:
            code, verb = codes.SUBRESOURCE_REMOVED, "is gone"
        elif name == "status":
            code, verb = codes.SUBRESOURCE_CHANGED, "is new"
            effect = "a status that is written with the object itself is ignored"
        elif not all(has_its_type(Shape.of(new), *each) for each in fresh):
            code, verb = codes.SUBRESOURCE_CHANGED, "reads a field that may have another type"
        elif mapping(was).items() <= mapping(now).items():
            code, verb = codes.SUBRESOURCE_ADDED, "is new" if was is None else "gains a path"
            loose = [steps_of(each[1]) for each in fresh if may_be_refused(Shape.of(old), *each)]
            if loose:
                code = codes.SCALE_RESTRICTS
                verb += f" and checks {', '.join(map(path_of, loose))}"
        else:
            code, verb = codes.SUBRESOURCE_CHANGED, "reads other fields"
        what, steps = f"The {name} subresource {verb}", loose[0] if loose else ()
        yield Delta(code, what, was, now, effect, steps, (*at, name))


def _listing_deltas(old: Kind, new: Kind) -> Iterator[Delta]:
    def entries(kind: Kind, setting: str, key: str) -> list[str]:
        return [text(mapping(each).get(key)) for each in sequence(setting_of(kind, setting)[0])]

    before, after = (set(entries(kind, "selectableFields", "jsonPath")) for kind in (old, new))
    for path in sorted(before ^ after):
        values = (path, None) if path in before else (None, path)
        code = codes.SELECTOR_REMOVED if path in before else codes.LISTING_CHANGED
        delta = _changed(code, "The selectable field", *values)
        yield replace(delta, pointer=setting_of(new, "selectableFields")[1])
    was, now = (entries(kind, "additionalPrinterColumns", "name") for kind in (old, new))
    if was != now:
        at = setting_of(new, "additionalPrinterColumns")[1]
        yield Delta(codes.LISTING_CHANGED, "The printer columns change", was, now, pointer=at)
