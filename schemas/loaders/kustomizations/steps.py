"""Reads one kustomization: what it includes, and what it does to that, in kustomize's order.

Upstream: sigs.k8s.io/kustomize/api/types
"""

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Literal, NamedTuple

from schemas.documents import Document, Pointer
from schemas.findings import Code, Finding, InputError
from schemas.json_types import JsonObject, mapping, sequence, text
from schemas.loaders.items import items_in
from schemas.loaders.kustomizations import codes
from schemas.loaders.kustomizations.entries import Entry, InvalidEntry
from schemas.loaders.kustomizations.files import NAMES, FileTree, path_from
from schemas.loaders.kustomizations.flux_changes import changed_by_flux
from schemas.spelling import did_you_mean

_FIELDS = (
    "apiVersion kind metadata openapi namePrefix nameSuffix namespace commonLabels labels "
    "commonAnnotations patchesStrategicMerge patchesJson6902 patches images imageTags replacements "
    "replicas vars sortOptions resources components crds bases configMapGenerator secretGenerator "
    "helmGlobals helmCharts helmChartInflationGenerator generatorOptions configurations generators "
    "transformers validators buildMetadata"
)
_GENERATORS = {"ConfigMapGenerator": "configMapGenerator", "SecretGenerator": "secretGenerator"}
# For each built-in transformer, its settings that stand for a field of a kustomization.
_TRANSFORMERS = {
    "Prefix": {"prefix": "namePrefix"},
    "Suffix": {"suffix": "nameSuffix"},
    "PrefixSuffix": {"prefix": "namePrefix", "suffix": "nameSuffix"},
    "Label": {"labels": "commonLabels"},
    "Annotations": {"annotations": "commonAnnotations"},
    "ImageTag": {"imageTag": "images"},
    "ReplicaCount": {"replica": "replicas"},
}
# Before v1 of Flux's API, where these hold objects and not text.
OLD_FLUX_PATCHES = ("patchesStrategicMerge", "patchesJson6902")
_REMOTE = re.compile(r"://|^git(::|@)|^[\w.-]+@[\w.-]+:|^github\.com[/:]|\?(ref|version)=")
_MANIFEST_URL = re.compile(r"\.(ya?ml|json)([?#].*)?$")

# Some objects, a remote kustomization with whatever patches it has, the content of a generator's
# file, or else whatever a step may do.
_LeftOut = Literal["objects", "base", "input", "step"]


class FileLine(NamedTuple):
    file: str
    line: int

    @classmethod
    def of(cls, entry: Entry) -> "FileLine":
        return cls(entry.written.document.file, entry.written.line)

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"

    def finding(self, code: Code, message: str) -> Finding:
        return code.at(message, file=self.file, line=self.line)


@dataclass(frozen=True, eq=False)
class Patch:
    """A strategic merge patch, or a list of operations."""

    place: FileLine
    document: Document
    # The document's own text, and where the patch is in it: a List holds several.
    text: str
    pointer: Pointer
    target: JsonObject | None
    # patches, patchesStrategicMerge or patchesJson6902, which differ in small ways.
    listed_in: str
    options: JsonObject

    @property
    def entry(self) -> Entry:
        return Entry.of(self.document, self.pointer)

    @property
    def is_json(self) -> bool:
        return isinstance(self.document.value, list)


@dataclass(frozen=True)
class Transform:
    """A built-in generator or transformer, other than a patch."""

    # The field of a kustomization that asks for it, and that field's value or one of its items.
    name: str
    entry: Entry
    # A plugin's whole settings, or the kustomization's `generatorOptions`.
    settings: Entry | None = None

    @property
    def place(self) -> FileLine:
        return FileLine.of(self.entry)


@dataclass(frozen=True)
class Unsupported:
    """A step whose effect cannot be worked out."""

    place: FileLine
    message: str
    # Whether kustomize itself fails on it. If not, it needs a program or the network.
    fails: bool = True
    # What it may change: an empty selector for any object, and None for no object's content.
    target: JsonObject | None = field(default_factory=dict)
    left_out: _LeftOut = "step"


Step = Patch | Transform | Unsupported


@dataclass
class Kustomization:
    """What one kustomization file includes, and its steps."""

    path: str = ""
    # As kustomize is given them, so with Flux's changes.
    fields: JsonObject = field(default_factory=dict)
    # The paths of its files and bases, and of its components, in order and as often as listed.
    resources: list[str] = field(default_factory=list)
    listed_components: list[str] = field(default_factory=list)
    # The paths of files, and of other kustomizations, each with the place that names it.
    files: dict[str, FileLine] = field(default_factory=dict)
    bases: dict[str, FileLine] = field(default_factory=dict)
    components: dict[str, FileLine] = field(default_factory=dict)
    # The resources and components that are not among the files, and the charts and plugins.
    missing: list[Unsupported] = field(default_factory=list)
    # The generators run before the components, and the other steps after them.
    generators: list[Step] = field(default_factory=list)
    steps: list[Step] = field(default_factory=list)
    # The paths of the files that it reads patches, replacements and plugins' settings from.
    patch_files: set[str] = field(default_factory=set)
    # Those of the generators' inputs, charts' values, `configurations`, `crds` and `openapi`.
    other_files: set[str] = field(default_factory=set)
    # Every file that it reads, which kustomize wants in or below its folder.
    named: dict[str, FileLine] = field(default_factory=dict)
    # Each URL, in whichever field.
    remote: list[tuple[str, FileLine]] = field(default_factory=list)
    # Each step that would run a program, in words.
    programs: list[tuple[str, FileLine]] = field(default_factory=list)
    # The kustomizations that give it plugins' settings.
    plugin_folders: list[str] = field(default_factory=list)
    openapi: str | None = None
    is_component: bool = False
    has_build_metadata: bool = False
    has_plugins: bool = False

    @property
    def only_gathers(self) -> bool:
        """Whether it leaves its bases' objects as they are."""
        return not (self.steps or self.generators or self.components)

    @property
    def absent(self) -> list[Finding]:
        """A finding for each resource that may hold CRDs and is not among the files."""
        ending = " Any CRD in it is left out."
        return [x.place.finding(codes.RESOURCE_NOT_READ, x.message + ending) for x in self.missing]


def read_kustomization(path: str, tree: FileTree) -> Kustomization:
    """Raises `InputError` if its own file cannot be read."""
    return _Reader(path, tree, _own_entry(path, tree)).read()


def read_or_empty(path: str, tree: FileTree) -> Kustomization:
    """One that cannot be read includes nothing, and `missing` says why."""
    try:
        return read_kustomization(path, tree)
    except InputError as error:
        place = FileLine(tree.name(path), error.findings[0].line or 1)
        return Kustomization(path, missing=[Unsupported(place, str(error))])


def read_as_flux(folder: str, spec: Entry, found: Sequence[str], tree: FileTree) -> Kustomization:
    """A folder's kustomization with what a Flux Kustomization adds to it.

    Where the folder has none, Flux writes one that lists `found`, which are paths from there.
    """

    def kustomization_in(inner: str) -> str | None:
        return tree.kustomization_in(posixpath.join(folder, inner))

    if path := kustomization_in("."):
        own = _own_entry(path, tree)
    else:
        path = posixpath.normpath(posixpath.join(folder, NAMES[0]))
        own = Entry({"resources": [f"./{x}" for x in found]}, (), lambda _: spec["path"].written)
    try:
        changed = changed_by_flux(own, spec, lambda inner: bool(kustomization_in(inner)))
    except InvalidEntry as error:
        raise InputError(FileLine.of(spec).finding(codes.NOT_APPLIED, str(error))) from None
    result = _Reader(path, tree, changed).read()
    for name in OLD_FLUX_PATCHES:
        if spec[name].value:
            message = f"Flux's old `{name}` is not followed. Move this to `patches`."
            result.steps.insert(0, _not_run(spec[name], message))
    return result


def _own_entry(path: str, tree: FileTree) -> Entry:
    documents = tree.whole_documents(path)
    return Entry.of(documents[0] if documents else Document(None, tree.name(path)))


class _Reader:
    def __init__(self, path: str, tree: FileTree, own: Entry) -> None:
        self._tree, self._own = tree, own
        is_component = own["kind"].value == "Component"
        self._result = Kustomization(path, mapping(own.value), is_component=is_component)

    def read(self) -> Kustomization:
        own, result = self._own, self._result
        result.has_build_metadata = bool(own["buildMetadata"].value)
        result.has_plugins = bool(own["transformers"].value or own["generators"].value)
        result.generators += self._faults()
        for entry in self._items(own["resources"], own["bases"]):
            self._include(entry, result.bases)
        for entry in self._items(own["components"]):
            self._include(entry, result.components)
        for entry in self._items(own["helmCharts"], own["helmChartInflationGenerator"]):
            result.missing.append(_not_run(entry, "This Helm chart is not rendered.", "objects"))
            result.programs.append((f"`{entry.pointer[-2]}`", FileLine.of(entry)))
            values = (entry["valuesFile"].value, *sequence(entry["additionalValuesFiles"].value))
            result.other_files.update(path_from(result.path, text(x)) for x in values if text(x))
        self._read_generators()
        self._add(self._strategic_patches, own["patchesStrategicMerge"])
        self._add(partial(self._patches, "patches"), own["patches"])
        for name in ("namespace", "namePrefix", "nameSuffix"):
            self._set(name, own[name])
        result.steps += (Transform("labels", each) for each in self._items(own["labels"]))
        self._set("commonLabels", own["commonLabels"])
        self._set("commonAnnotations", own["commonAnnotations"])
        self._add(partial(self._patches, "patchesJson6902"), own["patchesJson6902"])
        result.steps += (Transform("replicas", each) for each in self._items(own["replicas"]))
        result.steps += (
            Transform("images", x) for x in self._items(own["images"], own["imageTags"])
        )
        self._add(self._replacements, own["replacements"])
        self._add(self._transformers, own["transformers"])
        self._add(self._validators, own["validators"])
        result.steps += (Transform("vars", each) for each in self._items(own["vars"]))
        return result

    def _faults(self) -> Iterator[Unsupported]:
        own, known = self._own, _FIELDS.split()
        if not mapping(own.value):
            message = "The kustomization is empty, or is not a map."
            yield Unsupported(FileLine.of(own), message, target=None)
        for name in mapping(own.value):
            if name.lower() not in map(str.lower, known):
                message = f"A kustomization has no field `{name}`.{did_you_mean(name, known)}"
                yield Unsupported(FileLine.of(own[name]), message, target=None)

    def _items(self, *lists: Entry) -> Iterator[Entry]:
        for each in lists:
            try:
                yield from each.items()
            except InvalidEntry as error:
                finding = FileLine.of(each).finding(codes.NOT_APPLIED, str(error))
                raise InputError(finding) from None

    def _set(self, name: str, entry: Entry) -> None:
        if entry.value:
            self._result.steps.append(Transform(name, entry))

    def _add(
        self,
        steps_of: Callable[[Entry], Iterable[Step]],
        *lists: Entry,
        to: list[Step] | None = None,
    ) -> None:
        steps = self._result.steps if to is None else to
        entries = list(self._items(*lists))
        if steps_of in (self._transformers, self._generator_plugins):
            # kustomize runs the plugins that are written inline before those in files.
            entries.sort(key=_is_inline, reverse=True)
        for entry in entries:
            remote_before = len(self._result.remote)
            try:
                steps += steps_of(entry)
            except (InputError, InvalidEntry) as error:
                message = f"This entry of `{entry.pointer[-2]}` cannot be used. {error}"
                fails = len(self._result.remote) == remote_before
                # Only patches, replacements and transformers change what is there already.
                target = mapping(entry["target"].value) if to is None else None
                steps.append(Unsupported(FileLine.of(entry), message, fails, target))

    def _is_remote(self, entry: Entry) -> bool:
        if is_remote := not _is_inline(entry) and bool(_REMOTE.search(text(entry.value))):
            self._result.remote.append((text(entry.value), FileLine.of(entry)))
        return is_remote

    def _include(self, entry: Entry, kustomizations: dict[str, FileLine]) -> None:
        result, written, place = self._result, text(entry.value), FileLine.of(entry)
        path, is_resource = path_from(result.path, written), kustomizations is result.bases
        is_local = written and not posixpath.isabs(written) and "://" not in written
        if is_local and is_resource and self._tree.file(path):
            result.files[path] = result.named[path] = place
        elif is_local and (found := self._tree.kustomization_in(path)):
            path, kustomizations[found] = found, place
        elif self._is_remote(entry):
            message = f"{shown_url(written)} is remote, and is not among the files."
            what: _LeftOut = "objects" if _MANIFEST_URL.search(written) else "base"
            result.missing.append(_not_run(entry, message, what if is_resource else "step"))
            return
        else:
            result.named[path] = place
            result.missing.append(Unsupported(place, f"{written} is not among the files."))
            return
        (result.resources if is_resource else result.listed_components).append(path)

    def _file(self, entry: Entry, paths: set[str], written: str | None = None) -> str:
        """Notes a file that is read, and returns its path."""
        written = entry.text() if written is None else written
        if self._is_remote(entry):
            raise InvalidEntry(f"{shown_url(written)} is remote, and is not among the files.")
        path = path_from(self._result.path, written)
        self._result.named[path] = FileLine.of(entry)
        if posixpath.isabs(written) or not self._tree.file(path):
            raise InvalidEntry(f"{written} is not among the files.")
        paths.add(path)
        return path

    def _documents(self, path: str) -> list[Document]:
        try:
            return self._tree.whole_documents(path)
        except InputError as error:
            line = f":{error.findings[0].line}" if error.findings[0].line else ""
            raise InvalidEntry(f"{self._tree.name(path)}{line}: {error}") from None

    def _loaded(self, entry: Entry, paths: set[str] | None = None) -> list[Document]:
        paths = self._result.patch_files if paths is None else paths
        return self._documents(self._file(entry, paths))

    def _read_generators(self) -> None:
        own, result = self._own, self._result
        if (path := own["openapi"]["path"]).value:
            result.openapi = path_from(result.path, text(path.value))
            result.named[result.openapi] = FileLine.of(path)
            result.other_files.add(result.openapi)
            self._is_remote(path)
        self._add(self._configurations, own["configurations"], to=result.generators)
        self._add(self._crds, own["crds"], to=result.generators)
        for name in _GENERATORS.values():
            steps_of = partial(self._generator, name, own["generatorOptions"])
            self._add(steps_of, own[name], to=result.generators)
        self._add(self._generator_plugins, own["generators"], to=result.generators)

    def _configurations(self, entry: Entry) -> Iterator[Step]:
        for document in self._loaded(entry, self._result.other_files)[:1]:
            yield Transform("configurations", Entry.of(document))

    def _crds(self, entry: Entry) -> Iterator[Step]:
        self._file(entry, self._result.other_files)
        yield _not_run(entry, "The references that a `crds` file declares are not followed.")

    def _generator(self, name: str, options: Entry | None, entry: Entry) -> Iterator[Step]:
        for each in (*entry["files"].items(), *entry["envs"].items(), entry["env"]):
            if each.value:
                written = each.text().split("=", 1)[-1] if "files" in each.pointer else None
                try:
                    self._file(each, self._result.other_files, written)
                except InvalidEntry as error:
                    fails = (each.value, FileLine.of(each)) not in self._result.remote
                    yield Unsupported(FileLine.of(each), str(error), fails, None, "input")
        yield Transform(name, entry, options)

    def _generator_plugins(self, entry: Entry) -> Iterator[Step]:
        for settings in self._plugins(entry):
            kind = text(settings["kind"].value)
            if settings["apiVersion"].value == "builtin" and kind in _GENERATORS:
                yield from self._generator(_GENERATORS[kind], None, settings)
            else:
                self._result.missing.append(
                    _not_run(entry, f"The generator {kind} is not run.", "objects")
                )

    def _validators(self, entry: Entry) -> Iterator[Step]:
        self._plugins(entry)
        yield _not_run(entry, "This validator is not run.")

    def _strategic_patches(self, entry: Entry) -> Iterator[Step]:
        """In this field an entry is a path, or the patch itself."""
        found = entry.inline_documents() if _is_inline(entry) else _with_texts(self._loaded(entry))
        return _as_patches(entry, "patchesStrategicMerge", found)

    def _patches(self, listed_in: str, entry: Entry) -> Iterator[Step]:
        if isinstance(entry.value, str):
            message = "Since kustomize 5, an entry of `patches` is a map. Write `- path: FILE`."
            yield Unsupported(FileLine.of(entry), message, target=None)
            yield from self._strategic_patches(entry)
            return
        inline = entry["jsonOp"] if entry["jsonOp"].value else entry["patch"]
        is_inline = bool(inline.text().strip())
        if is_inline == bool(entry["path"].text()):
            raise InvalidEntry("A patch needs one of `path` and `patch`.")
        if listed_in == "patchesJson6902" and not entry["target"]["name"].value:
            raise InvalidEntry("Its `target` needs a `name`.")
        if is_inline:
            found = inline.inline_documents(is_trimmed=listed_in == "patches")
        else:
            found = _with_texts(self._loaded(entry["path"]))
        yield from _as_patches(entry, listed_in, found)

    def _replacements(self, entry: Entry) -> Iterator[Step]:
        found = [entry]
        if entry["path"].value:
            files = [Entry.of(each) for each in self._loaded(entry["path"])[:1]]
            found = [
                x for file in files for x in (file.items() if sequence(file.value) else [file])
            ]
        return (Transform("replacements", each) for each in found)

    def _plugins(self, entry: Entry) -> list[Entry]:
        found = self._plugin_settings(entry)
        for each in found:
            kind, api_version = text(each["kind"].value), each["apiVersion"].value
            if kind.startswith("HelmChart") or api_version not in (None, "builtin"):
                self._result.programs.append((f"The plugin {kind}", FileLine.of(entry)))
        return found

    def _plugin_settings(self, entry: Entry) -> list[Entry]:
        """The settings that an entry holds or names: inline, in a file, or in a folder's files."""
        if _is_inline(entry):
            return [Entry.of(document) for document, _ in entry.inline_documents()]
        path = self._tree.kustomization_in(path_from(self._result.path, entry.text()))
        if path is None:
            return list(map(Entry.of, self._loaded(entry)))
        self._result.plugin_folders.append(path)
        listing = _own_entry(path, self._tree)
        paths = [path_from(path, each.text()) for each in listing["resources"].items()]
        is_plain = set(listing.fields()) <= {"apiVersion", "kind", "metadata", "resources"}
        if not (
            is_plain and all(self._tree.file(x) and self._tree.is_beside(x, path) for x in paths)
        ):
            return [Entry({"kind": f"in {entry.text()}"}, entry.pointer, entry.locate)]
        self._result.patch_files.update((path, *paths))
        return [Entry.of(document) for each in paths for document in self._documents(each)]

    def _transformers(self, entry: Entry) -> Iterator[Step]:
        for settings in self._plugins(entry):
            kind = text(settings["kind"].value)
            is_builtin = settings["apiVersion"].value == "builtin"
            name = kind.removesuffix("Transformer") if is_builtin else ""
            if name in ("Patch", "PatchJson6902"):
                yield from self._patches(name.replace("Patch", "patches"), settings)
            elif name == "PatchStrategicMerge":
                for each in (*settings["paths"].items(), settings["patches"]):
                    yield from self._strategic_patches(each) if each.value else ()
            elif name == "Replacement":
                for each in settings["replacements"].items():
                    yield from self._replacements(each)
            elif name == "Namespace":
                yield Transform("namespace", settings["metadata"]["namespace"], settings)
            elif name in _TRANSFORMERS:
                for own, usual in _TRANSFORMERS[name].items():
                    if settings[own].value:
                        yield Transform(usual, settings[own], settings)
            else:
                target = None if name == "Hash" else JsonObject()
                message = f"The transformer {kind} is not run."
                yield Unsupported(FileLine.of(entry), message, fails=False, target=target)


def _not_run(entry: Entry, message: str, what: _LeftOut = "step") -> Unsupported:
    return Unsupported(FileLine.of(entry), message, fails=False, target=None, left_out=what)


def _is_inline(entry: Entry) -> bool:
    return "\n" in text(entry.value) or text(entry.value).startswith("{")


def shown_url(url: str) -> str:
    """What follows a URL's path, or precedes its host, can be a token."""
    return url.partition("?")[0].rpartition("@")[2]


def _with_texts(documents: list[Document]) -> list[tuple[Document, str]]:
    return [(each, each.text) for each in documents]


def _as_patches(entry: Entry, listed_in: str, found: list[tuple[Document, str]]) -> Iterator[Patch]:
    target = None if entry["target"].value is None else entry["target"].fields()
    options = entry["options"].fields()
    patches = [
        (document, source, pointer)
        for document, source in found
        for pointer in _pointers_in(document)
    ]
    if target is not None and len(patches) > 1:
        raise InvalidEntry("A patch with a `target` must be one document.")
    for document, source, pointer in patches:
        is_json = isinstance(document.value, list)
        if is_json and target is None:
            raise InvalidEntry("A JSON patch needs a `target`.")
        if listed_in == "patchesJson6902" and not is_json:
            raise InvalidEntry("It must be a list of operations.")
        place = FileLine.of(Entry.of(document, pointer))
        yield Patch(place, document, source, pointer, target, listed_in, options)


def _pointers_in(document: Document) -> list[Pointer]:
    if isinstance(document.value, list):
        return [()]
    return [item.pointer for item in items_in(document.value)]
