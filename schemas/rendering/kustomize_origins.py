"""Tells which base, patch or field of a kustomization wrote a part of an object."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property

from schemas.documents import Pointer
from schemas.findings import Finding
from schemas.json_types import JsonValue, mapping, text, value_at
from schemas.kustomization.generators import GENERATED_KINDS
from schemas.loaders.items import items_in
from schemas.loaders.kustomizations.entries import InvalidEntry
from schemas.loaders.kustomizations.files import FileTree
from schemas.loaders.kustomizations.steps import Kustomization, Patch, Transform
from schemas.loaders.kustomizations.targets import matches
from schemas.problems import object_path
from schemas.rendering.kustomizations import included
from schemas.rendering.located import Located, Place, leaves, written_in
from schemas.rendering.patch_layers import MERGE_KEYS, Hit, followed, patch_hits, removal
from schemas.rendering.tasks import Change, Origin, Trace
from schemas.structural.values import identity

_NAME = ("metadata", "name")
_IDENTITY = ("apiVersion", "kind", *MERGE_KEYS)
_SOUND_NAME = re.compile(r"[a-z0-9.-]{0,63}")
_LABEL_HOLDERS = ("labels", "matchLabels", "selector")
_HOLDERS = {
    "labels": _LABEL_HOLDERS,
    "commonLabels": _LABEL_HOLDERS,
    "commonAnnotations": ("annotations",),
}


class KustomizeOrigin(Origin):
    """`source` is the file or the kustomization that kustomize names as the object's origin."""

    def __init__(self, tree: FileTree, closure: list[Kustomization], source: str) -> None:
        self._tree, self._closure, self._source = tree, closure, source
        self._bases: dict[tuple[str, str, str], Located] = {}

    def trace(self, value: JsonValue, pointer: Pointer, finding: Finding | None = None) -> Trace:
        base = self._base(value)
        if not pointer and not (finding and _absent_key(finding, pointer)):
            return Trace(base.place)
        steps = [x for x in self._steps if not isinstance(x, Patch) or _may_select(x, base, value)]
        patches = [Located.of_entry(x.entry) for x in steps if isinstance(x, Patch)]
        if finding and (key := _absent_key(finding, pointer)):
            for patch in reversed(patches):
                if removed := removal(patch, value, pointer, key):
                    return Trace(removed.place)
        hits = [followed(base, value, pointer, is_whole=True)]
        for step in steps:
            if isinstance(step, Patch):
                hits += patch_hits(Located.of_entry(step.entry), value, pointer)
            else:
                hits += _transform_hits(step, value, pointer)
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
    def _steps(self) -> list[Patch | Transform]:
        """Those of the kustomizations that the object passed through, and of their components."""
        holders = {self._source}
        for each in self._closure:
            if holders.intersection((*included(each), *each.named, *dict(each.remote))):
                holders.add(each.path)
        for each in reversed(self._closure):
            if each.path in holders:
                holders.update(each.components)
        chain = [each for each in self._closure if self._source and each.path in holders]
        steps = (x for each in chain or self._closure for x in (*each.generators, *each.steps))
        return [each for each in steps if isinstance(each, Patch | Transform)]

    def _base(self, value: JsonValue) -> Located:
        kind, name = mapping(value).get("kind"), text(value_at(value, _NAME))
        namespace = text(value_at(value, ("metadata", "namespace")))
        if (key := (text(kind), name, namespace)) not in self._bases:

            def likeness(each: Located) -> tuple[bool, bool, int, bool, bool]:
                own = each.at(*_NAME).text
                is_there = each.at("metadata", "namespace").text == namespace
                is_kind = each.at("kind").value == kind
                return is_kind, own in name, len(own), is_there, each.value == value

            found = list(self._candidates(self._source))
            # A patch that replaces the annotations takes the origin with them.
            if not (self._remote or any(each.at("kind").value == kind for each in found)):
                found += self._candidates("")
            self._bases[key] = max(found, key=likeness, default=self._unread())
        return self._bases[key]

    @property
    def _remote(self) -> Place | None:
        """The line that names the remote base that the object is from."""
        found = (at for each in self._closure for url, at in each.remote if url == self._source)
        return next((Place(*each) for each in found), None)

    def _candidates(self, source: str) -> Iterator[Located]:
        """The objects that a file or a kustomization's generators make, or with "" all of them."""
        makers = [each for each in self._closure if source in ("", each.path, *each.patch_files)]
        for step in (x for each in makers for x in each.generators):
            if isinstance(step, Transform) and step.name in GENERATED_KINDS:
                yield _generated(step)
        for path in [source] if source else (x for each in self._closure for x in each.files):
            for written in written_in(self._tree, path):
                yield from (written.at(*item.pointer) for item in items_in(written.value))

    def _unread(self) -> Located:
        place = self._remote or Place(self._tree.name(self._closure[-1].path), 1)
        return Located(None, lambda _: place)

    def _latest(self, *names: str) -> list[Located]:
        found = (x for x in reversed(self._steps) if isinstance(x, Transform) and x.name in names)
        return [Located.of_entry(each.entry) for each in found]

    def _rewriter(self, base: Located, pointer: Pointer) -> Located | None:
        """The affix or the replacement that made a scalar differ from all that is written."""
        if pointer == _NAME and _SOUND_NAME.fullmatch(base.at(*_NAME).text):
            affixes = self._latest("namePrefix", "nameSuffix")
            return min(affixes, key=lambda x: bool(_SOUND_NAME.fullmatch(x.text)), default=None)
        for each in self._latest("replacements"):
            for at, written in leaves(each.value):
                if "fieldPaths" in at and _is_field_path(text(written), pointer):
                    return each.at(*at)
        return None


def _is_field_path(written: str, pointer: Pointer) -> bool:
    keys = [step for step in pointer if isinstance(step, str)]
    return bool(keys) and written.startswith(keys[0]) and written.rstrip("]").endswith(keys[-1])


def _absent_key(finding: Finding, pointer: Pointer) -> str:
    """The first step of the finding's path that the object lacks."""
    start, path = f"{object_path(pointer)}." if pointer else "", finding.path or ""
    return re.split(r"[.\[]", path[len(start) :])[0] if path.startswith(start) else ""


def _may_select(patch: Patch, base: Located, value: JsonValue) -> bool:
    """Loosely, since the object may have had another name or other labels at the time."""
    kind, final = text(mapping(value).get("kind")), text(value_at(value, _NAME))
    first, own = base.at(*_NAME).text, patch.entry
    wanted = patch.target or {"kind": own["kind"].value, "name": own["metadata"]["name"].value}
    name = text(wanted.get("name"))
    is_between = bool(first) and first in name and name in final and first != final
    if patch.target is None:
        return wanted["kind"] == kind and (is_between or name in (first, final))
    with suppress(InvalidEntry):
        return matches(wanted.get("kind"), kind) and (is_between or matches(name, first, final))
    return False


def _generated(step: Transform) -> Located:
    entry = Located.of_entry(step.entry)
    sources = (*entry.at("literals").items(), *entry.at("files").items())
    data = {x.text.partition("=")[0].rpartition("/")[2]: x for x in sources}
    # A plugin's settings have the name in their metadata.
    metadata = {"name": entry.at("name"), **entry.at("metadata").entries()}
    parts = {
        "kind": Located(GENERATED_KINDS[step.name], entry.place_of),
        "metadata": Located.made_of(metadata | entry.at("options").entries(), entry.place),
        "data": Located.made_of(data, entry.place),
        "type": entry.at("type"),
    }
    return Located.made_of(parts, entry.place)


def _transform_hits(step: Transform, value: JsonValue, pointer: Pointer) -> Iterator[Hit]:
    """What a step that is no patch, such as `labels` or `images`, writes at a pointer."""
    holder, last = (None, None, *pointer)[-2:]
    entry, part, depth = Located.of_entry(step.entry), value_at(value, pointer), len(pointer)
    if holders := _HOLDERS.get(step.name):
        pairs = entry.field("pairs") if step.name == "labels" else entry
        if last in holders and mapping(pairs.value).keys() & mapping(part).keys():
            yield Hit(depth, pairs, is_inside=True)
        elif holder in holders and last in mapping(pairs.value):
            yield Hit(depth, pairs.at(str(last)))
    elif step.name == "namespace" and entry.value == part:
        # It also renames a Namespace.
        if last == "namespace" or (pointer, mapping(value).get("kind")) == (_NAME, "Namespace"):
            yield Hit(depth, entry)
    elif step.name == last == "replicas" and entry.at("count").value == part:
        yield Hit(depth, entry.at("count"))
    elif (step.name, last) == ("images", "image"):
        name = entry.at("newName").text or entry.at("name").text
        if name and text(part).startswith(name):
            yield Hit(depth, Located(part, entry.place_of))
    elif step.name in GENERATED_KINDS and pointer[:1] == ("data",):
        generated = _generated(step)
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
