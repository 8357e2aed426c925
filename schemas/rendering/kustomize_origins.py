"""Tells which base, patch or field of a kustomization wrote a part of an object."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property

from schemas.documents import Pointer
from schemas.findings import Finding
from schemas.formats import compile_pattern
from schemas.json_types import JsonValue, mapping, text, value_at
from schemas.loaders.items import items_in
from schemas.loaders.kustomizations.files import path_from
from schemas.problems import object_path
from schemas.rendering.located import Located, leaves, written_in
from schemas.rendering.patch_layers import MERGE_KEYS, Hit, followed, patch_hits, removal
from schemas.rendering.references import (
    GENERATOR_FIELDS,
    PATCH_FIELDS,
    RESOURCE_FIELDS,
    Kustomization,
    Kustomizations,
)
from schemas.rendering.tasks import Change, Origin, Trace
from schemas.structural.values import identity

_NAME = ("metadata", "name")
_IDENTITY = ("apiVersion", "kind", *MERGE_KEYS)
_SOUND_NAME = re.compile(r"[a-z0-9.-]{0,63}")
_TRANSFORMER_FIELDS = {
    "labels": "commonLabels",
    "annotations": "commonAnnotations",
    "prefix": "namePrefix",
    "suffix": "nameSuffix",
}
_LABEL_HOLDERS = ("labels", "matchLabels", "selector")


class KustomizeOrigin(Origin):
    """`source` is the file or the kustomization that kustomize names as the object's origin."""

    def __init__(self, reader: Kustomizations, closure: list[Kustomization], source: str) -> None:
        self._reader, self._closure, self._source = reader, closure, source
        self._bases: dict[tuple[JsonValue, str], Located] = {}

    def trace(self, value: JsonValue, pointer: Pointer, finding: Finding | None = None) -> Trace:
        base = self._base(value)
        if not pointer and not (finding and _absent_key(finding, pointer)):
            return Trace(base.place)
        patches = [x for each in self._chain for x in self._patches(each, base, value)]
        if finding and (key := _absent_key(finding, pointer)):
            for patch in reversed(patches):
                if removed := removal(patch, value, pointer, key):
                    return Trace(removed.place)
        hits = [followed(base, value, pointer, is_whole=True)]
        for each in self._chain:
            for patch in self._patches(each, base, value):
                hits += patch_hits(patch, value, pointer)
            for fields in self._fields(each):
                hits += _field_hits(fields, value, pointer)
        part = value_at(value, pointer)
        whole = [hit for hit in hits if hit.depth == len(pointer)]
        same = [x for x in whole if not x.is_inside and identity(x.part.value) == identity(part)]
        if same:
            return Trace(same[0 if pointer and pointer[-1] in _IDENTITY else -1].part.place)
        if not isinstance(part, dict | list) and (writer := self._rewriter(base, pointer)):
            return Trace(writer.place)
        start = max((count for count, hit in enumerate(whole) if hit.replaces), default=0)
        if not whole:
            return Trace(max(hits, key=lambda hit: hit.depth).part.place)
        message = finding.message.replace(finding.path or "", "", 1) if finding else ""
        changes = (_change(hit.part, message) for hit in whole[start + 1 :])
        return Trace(whole[start].part.place, tuple(changes))

    @cached_property
    def _chain(self) -> list[Kustomization]:
        """The kustomizations that the object passed through, with their components."""
        holders = {self._source}
        for each in self._closure:
            if holders.intersection(reference.path for reference in each.references):
                holders.add(each.path)
        if not self._source or holders.isdisjoint(each.path for each in self._closure):
            return self._closure
        for each in reversed(self._closure):
            if each.path in holders:
                holders.update(each.named("components"))
        return [each for each in self._closure if each.path in holders]

    def _base(self, value: JsonValue) -> Located:
        kind, name = mapping(value).get("kind"), text(value_at(value, _NAME))
        if (key := (text(kind), name)) not in self._bases:
            namespace = value_at(value, ("metadata", "namespace"))

            def likeness(each: Located) -> tuple[bool, bool, int, bool, bool]:
                own = each.at(*_NAME).text
                is_there = each.at("metadata", "namespace").value == namespace
                is_kind = each.at("kind").value == kind
                return is_kind, own in name, len(own), is_there, each.value == value

            found = list(self._candidates(self._source))
            # A patch that replaces the annotations takes the origin with them.
            if not (self._is_remote or any(each.at("kind").value == kind for each in found)):
                found += self._candidates("")
            self._bases[key] = max(found, key=likeness, default=self._unread())
        return self._bases[key]

    @property
    def _is_remote(self) -> bool:
        return any(self._source in each.named(leads_to="remote") for each in self._closure)

    def _candidates(self, source: str) -> Iterator[Located]:
        """The objects that a file or a kustomization's generators make, or with "" all of them."""
        paths = [source]
        if not source:
            named = (each.named(*RESOURCE_FIELDS, leads_to="file") for each in self._closure)
            paths = [path for each in named for path in each]
        for each in self._closure:
            if source and each.path == source:
                paths = each.named("generators", leads_to="file")
            if each.path == source or not source:
                yield from _generated(each.written)
        for path in paths:
            for written in written_in(self._reader.tree, path):
                yield from (written.at(*item.pointer) for item in items_in(written.value))

    def _unread(self) -> Located:
        """For an object from a remote base, the line that names that base."""
        entries = (x for each in self._closure for x in each.references if x.path == self._source)
        place = next((each.entry.place for each in entries), self._closure[-1].written.place)
        return Located(None, lambda _: place)

    def _patches(self, each: Kustomization, base: Located, value: JsonValue) -> Iterator[Located]:
        entries = [x for field in PATCH_FIELDS for x in each.written.field(field).items()]
        for _, settings in self._reader.plugins(each):
            entries += (settings, *settings.at("paths").items())
        for entry in entries:
            target = entry.at("target").value
            for written in (entry, *(entry.at(key) for key in ("path", "patch", "jsonOp"))):
                path = path_from(each.path, written.text)
                is_file = written.text and self._reader.tree.file(path)
                for patch in written_in(self._reader.tree, path) if is_file else written.inline():
                    own = {"kind": patch.at("kind").text, "name": patch.at(*_NAME).text}
                    if _may_select(target or own, base, value, is_pattern=bool(target)):
                        yield patch

    def _fields(self, each: Kustomization) -> Iterator[Located]:
        """Its own, and each built-in transformer's settings under the names of those."""
        yield each.written
        for _, settings in self._reader.plugins(each):
            fields = {name: settings.at(key) for key, name in _TRANSFORMER_FIELDS.items()}
            for key, name in (("imageTag", "images"), ("replica", "replicas")):
                fields[name] = Located.made_of([settings.at(key)], settings.place)
            fields["namespace"] = settings.at("metadata", "namespace")
            yield Located.made_of(fields, settings.place)

    def _rewriter(self, base: Located, pointer: Pointer) -> Located | None:
        """The affix or the replacement that made a scalar differ from all that is written."""
        fields = [x for each in self._chain for x in self._fields(each)][::-1]
        if pointer == _NAME and _SOUND_NAME.fullmatch(base.at(*_NAME).text):
            affixes = [x.field(name) for x in fields for name in ("namePrefix", "nameSuffix")]
            given = [each for each in affixes if each.text]
            return min(given, key=lambda x: bool(_SOUND_NAME.fullmatch(x.text)), default=None)
        for each in reversed(self._chain):
            for entry in each.written.field("replacements").items():
                path = entry.at("path").text
                held = written_in(self._reader.tree, path_from(each.path, path)) if path else []
                for holder in held or [entry]:
                    for at, written in leaves(holder.value):
                        if "fieldPaths" in at and _is_field_path(text(written), pointer):
                            return holder.at(*at)
        return None


def _is_field_path(written: str, pointer: Pointer) -> bool:
    keys = [step for step in pointer if isinstance(step, str)]
    return bool(keys) and written.startswith(keys[0]) and written.rstrip("]").endswith(keys[-1])


def _absent_key(finding: Finding, pointer: Pointer) -> str:
    """The first step of the finding's path that the object lacks."""
    start, path = f"{object_path(pointer)}." if pointer else "", finding.path or ""
    return re.split(r"[.\[]", path[len(start) :])[0] if path.startswith(start) else ""


def _may_select(target: JsonValue, base: Located, value: JsonValue, is_pattern: bool) -> bool:
    """Loosely, since the object may have had another name or other labels at the time."""
    wanted, final, first = mapping(target), text(value_at(value, _NAME)), base.at(*_NAME).text

    def matches(key: str, *values: str) -> bool:
        written = text(wanted.get(key))
        pattern = compile_pattern(f"^(?:{written})$") if is_pattern and written else None
        return not written or any(pattern.search(x) if pattern else x == written for x in values)

    name = text(wanted.get("name"))
    is_between = bool(first) and first in name and name in final and first != final
    is_named = is_between or matches("name", first, final)
    return is_named and matches("kind", text(mapping(value).get("kind")))


def _generated(kustomization: Located) -> Iterator[Located]:
    for field, kind in zip(GENERATOR_FIELDS, ("ConfigMap", "Secret"), strict=True):
        for entry in kustomization.field(field).items():
            place = entry.place
            sources = (*entry.at("literals").items(), *entry.at("files").items())
            data = {x.text.partition("=")[0].rpartition("/")[2]: x for x in sources}
            metadata = {"name": entry.at("name"), **entry.at("options").entries()}
            parts = {
                "kind": Located(kind, entry.place_of),
                "metadata": Located.made_of(metadata, place),
                "data": Located.made_of(data, place),
                "type": entry.at("type"),
            }
            yield Located.made_of(parts, place)


def _field_hits(kustomization: Located, value: JsonValue, pointer: Pointer) -> Iterator[Hit]:
    """What a kustomization's own fields, such as `labels` and `images`, write at a pointer."""
    last, holder = (None, None, *pointer)[-1], (None, None, *pointer)[-2]
    part, depth = value_at(value, pointer), len(pointer)
    labels = [each.at("pairs") for each in kustomization.field("labels").items()]
    common = [(_LABEL_HOLDERS, each) for each in (*labels, kustomization.field("commonLabels"))]
    for holders, pairs in (*common, (("annotations",), kustomization.field("commonAnnotations"))):
        if last in holders and mapping(pairs.value).keys() & mapping(part).keys():
            yield Hit(depth, pairs, is_inside=True)
        elif holder in holders and last in mapping(pairs.value):
            yield Hit(depth, pairs.at(str(last)))
    if last == "namespace" and kustomization.field("namespace").value == part:
        yield Hit(depth, kustomization.field("namespace"))
    for entry in kustomization.field("replicas").items() if last == "replicas" else ():
        if entry.at("count").value == part:
            yield Hit(depth, entry.at("count"))
    for entry in kustomization.field("images").items() if last == "image" else ():
        name = entry.at("newName").text or entry.at("name").text
        if name and text(part).startswith(name):
            yield Hit(depth, Located(part, entry.place_of))
    for generated in _generated(kustomization) if pointer[:1] == ("data",) else ():
        if generated.at(*_NAME).text in text(value_at(value, _NAME)):
            yield followed(generated, value, pointer, is_whole=False)


def _change(part: Located, message: str) -> Change:
    """At the first key or value that the message names, if there is one."""
    for pointer, value in leaves(part.value):
        if pointer and pointer[-1] in MERGE_KEYS:
            continue
        words = [*(step for step in pointer if isinstance(step, str)), text(value)]
        if any(word and re.search(rf"(?<!\w){re.escape(word)}(?!\w)", message) for word in words):
            return Change(part.place_of(pointer), True)
    return Change(part.place, False)
