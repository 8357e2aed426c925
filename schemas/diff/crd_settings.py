"""Compares what a CRD says outside its schemas: names, scope, storage and subresources."""

from collections.abc import Iterator
from dataclasses import replace

from schemas.apiserver.resource import resource_of
from schemas.diff import codes
from schemas.diff.changes import Change, Delta, KindPath, path_of
from schemas.diff.codes import ChangeCode
from schemas.diff.keywords.fields import selectable_field_deltas
from schemas.diff.keywords.scale import has_expected_type, may_be_refused, steps_of
from schemas.diff.schema_changes import SchemaChanges
from schemas.diff.schema_pair import describe_change
from schemas.diff.side_schema import SideSchema
from schemas.documents import Pointer
from schemas.json_types import JsonValue, mapping, mappings, names, text, value_at
from schemas.model import Kind

_LOSSES = (codes.FIELD_REMOVED, codes.PRESERVE_REMOVED, codes.EMBEDDED_REMOVED)


def kind_changes(old: dict[str, Kind], new: dict[str, Kind]) -> Iterator[Change]:
    """Yields the changes to a kind as a whole, which are reported at its storage version."""
    was, now = _stored(old), _stored(new)
    deltas = list(_identity_deltas(was, now))
    if was.format == now.format == "crd":
        deltas += _name_deltas(was, now)
        deltas += _storage_deltas(was, now, len(new))
        yield from _storage_losses(old, new)
    yield from (Change(delta, (KindPath(was, now),)) for delta in deltas)


def _stored(versions: dict[str, Kind]) -> Kind:
    return max(versions.values(), key=lambda kind: bool(kind.storage))


def _changed(code: ChangeCode, name: str, before: JsonValue, after: JsonValue, *at: str) -> Delta:
    return Delta(code, describe_change(name, before, after), before, after, pointer=("spec", *at))


def _identity_deltas(old: Kind, new: Kind) -> Iterator[Delta]:
    if old.group != new.group:
        yield _changed(codes.GROUP_CHANGED, "The group", old.group, new.group, "group")
    if old.scope and new.scope and old.scope != new.scope:
        yield _changed(codes.SCOPE_CHANGED, "The scope", old.scope, new.scope, "scope")
    if all(plurals := (old.plural, new.plural)) and old.plural != new.plural:
        yield _changed(codes.PLURAL_CHANGED, "The plural", *plurals, "names", "plural")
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


def _storage_deltas(old: Kind, new: Kind, versions: int) -> Iterator[Delta]:
    if old.version != new.version and old.group == new.group:
        delta = _changed(codes.STORAGE_CHANGED, "The storage version", old.version, new.version)
        yield replace(delta, pointer=(*new.pointer[:3], "storage"))
    has_webhook = resource_of(new).has_webhook
    if resource_of(old).has_webhook != has_webhook and versions > 1:
        strategies = ("None", "Webhook") if has_webhook else ("Webhook", "None")
        code = codes.WEBHOOK_ADDED if has_webhook else codes.WEBHOOK_REMOVED
        yield _changed(code, "The conversion strategy", *strategies, "conversion")


def _storage_losses(old: dict[str, Kind], new: dict[str, Kind]) -> Iterator[Change]:
    """With no webhook, an object is pruned by the storage version's schema too."""
    was, now = _stored(old), _stored(new)
    had_webhook = resource_of(was).has_webhook
    if resource_of(now).has_webhook or (was.version == now.version and not had_webhook):
        return
    for name, kind in old.items():
        if kind.served and name in new and name != now.version:
            known = _losses(kind, new[name]) | ({} if had_webhook else _losses(kind, was))
            for steps, delta in _losses(kind, now).items():
                if not any(steps[: len(each)] == each for each in known):
                    what = f"{now.version}, the storage version, does not keep it"
                    lost = replace(delta, code=codes.STORAGE_PRUNES, what=what)
                    yield Change(lost, (KindPath(kind, new[name], steps),))


def _losses(old: Kind, new: Kind) -> dict[tuple[str, ...], Delta]:
    changes = SchemaChanges([(old, new)]).changes()
    return {change.place.steps: change.delta for change in changes if change.code in _LOSSES}


def version_changes(old: Kind, new: Kind) -> Iterator[Change]:
    """Yields the changes to one version's subresources, columns and deprecation."""
    if old.format != "crd" or new.format != "crd":
        return
    deltas = [*_subresource_deltas(old, new), *_listing_deltas(old, new)]
    if new.deprecated and not old.deprecated:
        what, at = f"{new.api_version} is deprecated", _setting(new, "deprecated")[1]
        deltas.append(Delta(codes.VERSION_DEPRECATED, what, False, True, pointer=at))
    yield from (Change(delta, (KindPath(old, new, delta.steps),)) for delta in deltas)


def _subresource_deltas(old: Kind, new: Kind) -> Iterator[Delta]:
    (before, _), (after, at) = _setting(old, "subresources"), _setting(new, "subresources")
    for name in ("status", "scale"):
        was, now, effect = mapping(before).get(name), mapping(after).get(name), ""
        unbounded: list[tuple[str, ...]] = []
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
        elif not all(has_expected_type(SideSchema.of(new), *each) for each in fresh):
            code, verb = codes.SUBRESOURCE_CHANGED, "reads a field that may have another type"
        elif mapping(was).items() <= mapping(now).items():
            code, verb = codes.SUBRESOURCE_ADDED, "is new" if was is None else "gains a path"
            root = SideSchema.of(old)
            if unbounded := [steps_of(each[1]) for each in fresh if may_be_refused(root, *each)]:
                code = codes.SCALE_RESTRICTS
                verb += f" and checks {', '.join(map(path_of, unbounded))}"
        else:
            code, verb = codes.SUBRESOURCE_CHANGED, "reads other fields"
        what, steps = f"The {name} subresource {verb}", unbounded[0] if unbounded else ()
        yield Delta(code, what, was, now, effect, steps, (*at, name))


def _listing_deltas(old: Kind, new: Kind) -> Iterator[Delta]:
    def entries(kind: Kind, setting: str, key: str) -> list[str]:
        return [text(each.get(key)) for each in mappings(_setting(kind, setting)[0])]

    before, after = (set(entries(kind, "selectableFields", "jsonPath")) for kind in (old, new))
    yield from selectable_field_deltas(before, after, _setting(new, "selectableFields")[1])
    was, now = (entries(kind, "additionalPrinterColumns", "name") for kind in (old, new))
    if was != now:
        at = _setting(new, "additionalPrinterColumns")[1]
        yield Delta(codes.LISTING_CHANGED, "The printer columns change", was, now, pointer=at)


def _setting(kind: Kind, name: str) -> tuple[JsonValue, Pointer]:
    """A version's own setting, or else the one that a v1beta1 CRD gives all its versions."""
    spec = mapping(value_at(kind.document, ["spec"]))
    for index, version in enumerate(mappings(spec.get("versions"))):
        if version.get("name") == kind.version and (version.get(name) or name not in spec):
            return version.get(name), ("spec", "versions", index, name)
    return spec.get(name), ("spec", name)
