"""Builds a kustomization, step by step, as `kustomize build` does, and records what each did.

Upstream: sigs.k8s.io/kustomize/api/internal/target
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Literal, NamedTuple

from schemas.codes import LIMIT_EXCEEDED
from schemas.findings import InputError
from schemas.json_types import JsonValue, mapping, text, value_at
from schemas.kustomization.generators import GENERATED_KINDS, generate, with_hash
from schemas.kustomization.inclusions import Inclusions
from schemas.kustomization.name_references import rewrite_references
from schemas.kustomization.patching import Patcher
from schemas.kustomization.replacements import apply_replacement
from schemas.kustomization.resources import Resource, require_distinct
from schemas.kustomization.state import Build
from schemas.kustomization.transformers import TRANSFORMERS
from schemas.kustomization.trees import Copier, NotFollowed, read_tree
from schemas.kustomization.variables import add_variables, declare_variable, expand_variables
from schemas.loaders.items import items_in
from schemas.loaders.kustomizations.entries import InvalidEntry
from schemas.loaders.kustomizations.files import FileTree, Location, path_from
from schemas.loaders.kustomizations.steps import FileLine, Kustomization, Patch, Step, Unsupported
from schemas.merge.kustomize.build import local_config_mark
from schemas.merge.kustomize.openapi import OpenApi, stock
from schemas.merge.outcome import Refused
from schemas.problems import LimitReached

MAX_OBJECTS = 20_000


class _SchemaState(NamedTuple):
    """kustomize has one schema for a whole build: that of the first `openapi` that it meets."""

    path: str | None = None
    # Before that, a merge loads its own schema first, and a kind that it does not know makes it
    # load that schema after the file. Otherwise the file is all that it has.
    stock: Literal["first", "last"] | None = None


class Builder:
    """Builds kustomizations. A base that several include is built once."""

    def __init__(
        self,
        tree: FileTree,
        kustomization_at: Callable[[str], Kustomization],
        objects_in: Callable[[str], list[Location]] | None = None,
    ) -> None:
        """`objects_in` narrows a build to some of each file's objects."""
        self._tree, self._objects_in = tree, objects_in or self._all_objects
        self.inclusions = Inclusions(tree, kustomization_at)
        self._bases: dict[tuple[str, _SchemaState, bool], tuple[Build, _SchemaState]] = {}
        self._files: dict[str, list[Resource]] = {}
        self._schemas = dict[_SchemaState, OpenApi]()
        self._state, self._copier, self._annotates = _SchemaState(), Copier(), False

    def patched(self, root: Kustomization) -> Build:
        """The objects after the last step. Raises `InputError` for a cycle, or past a limit."""
        self.inclusions.require_bounded(root)
        self._state, self._copier = _SchemaState(), Copier()
        self._annotates = root.has_build_metadata
        try:
            return self._build_onto(Build(), root)
        except RecursionError:
            message = "The kustomization's steps nest values too deeply."
            raise InputError(LIMIT_EXCEEDED.at(message, file=self._tree.name(root.path))) from None

    def built(self, root: Kustomization) -> Build:
        """As `patched`, and then with the hashes, references and `vars` that end a build."""
        build = self.patched(root)
        with self._step_of(build, FileLine(self._tree.name(root.path), 1)):
            schema = self._schema()
            build.resources = [with_hash(each, schema) for each in build.resources]
            rewrite_references(build, schema)
            expand_variables(build)
            require_distinct(build.resources, schema)
        build.resources = [each for each in build.resources if not local_config_mark(each.tree)]
        return build

    def _build_onto(self, build: Build, kustomization: Kustomization) -> Build:
        own = FileLine(self._tree.name(kustomization.path), 1)
        if kustomization.openapi and not self._state.path:
            self._state = self._state._replace(path=kustomization.openapi)
            with self._step_of(build, kustomization.named[kustomization.openapi]):
                self._schema()
        for each in kustomization.missing:
            build.leave_out(each)
        for path in kustomization.resources:
            self._include(build, kustomization, path)
        with self._step_of(build, own, is_certain=True):
            require_distinct(build.resources, self._schema())
        for step in kustomization.generators:
            self._run(build, kustomization, step)
        for path in kustomization.listed_components:
            component = self.inclusions.kustomization_at(path)
            if not component.is_component:
                message = "An entry of `components` must have `kind: Component`."
                build.leave_out(Unsupported(kustomization.components[path], message, target=None))
            self._build_onto(build, component)
            with self._step_of(build, kustomization.components[path]):
                require_distinct(build.resources, self._schema())
        if kustomization.has_plugins:
            self._meet(("builtin", ""))
        for step in kustomization.steps:
            self._run(build, kustomization, step)
        return build

    def _include(self, build: Build, kustomization: Kustomization, path: str) -> None:
        place = kustomization.files.get(path) or kustomization.bases[path]
        if path in kustomization.files:
            with self._step_of(build, place, is_certain=True):
                build.resources += (added := self._resources_in(path))
                self._meet(*((each.id.api_version, each.id.kind) for each in added))
        else:
            base = self._base(path)
            build.resources += base.resources
            build.events += base.events
            build.is_partial |= base.is_partial
            for name, specs in base.specs.items():
                if specs is not build.specs[name]:
                    build.add_specs(name, specs)
            with self._step_of(build, place, is_certain=True):
                add_variables(build, base.variables)
            if self.inclusions.kustomization_at(path).is_component:
                message = "A Component belongs in `components`, and not in `resources`."
                build.leave_out(Unsupported(place, message, target=None))
        if len(build.resources) > MAX_OBJECTS:
            message = f"The kustomization includes more than {MAX_OBJECTS:,} objects."
            raise InputError(place.finding(LIMIT_EXCEEDED, message))

    def _meet(self, *kinds: tuple[str, str]) -> None:
        if self._state == _SchemaState() and not all(stock().has_scope(*each) for each in kinds):
            self._state = _SchemaState(None, "last")

    def _base(self, path: str) -> Build:
        if (key := (path, self._state, self._annotates)) not in self._bases:
            built = self._build_onto(Build(), self.inclusions.kustomization_at(path))
            self._bases[key] = built, self._state
        built, self._state = self._bases[key]
        return built

    def _run(self, build: Build, kustomization: Kustomization, step: Step) -> None:
        if isinstance(step, Unsupported):
            build.leave_out(step)
            return
        with self._step_of(build, step.place):
            self._copier.spend(len(build.resources) // 10 + 100)
            schema = self._schema()
            if isinstance(step, Patch):
                has_merged = Patcher(step, schema, self._copier, self._annotates).apply(build)
                if has_merged and not (step.is_json or self._state.path):
                    self._state = _SchemaState(None, "first")
            elif step.name in GENERATED_KINDS:
                generate(build, step, schema, partial(self._read, kustomization.path))
            elif step.name == "replacements":
                apply_replacement(build, step.entry, self._copier)
            elif step.name == "vars":
                declare_variable(build, step.entry, schema)
            else:
                TRANSFORMERS[step.name](build, step, schema)

    @contextmanager
    def _step_of(self, build: Build, place: FileLine, is_certain: bool = False) -> Iterator[None]:
        """A step that fails is left out. After a gap, kustomize itself may not fail on it."""
        try:
            yield
        except LimitReached as limit:
            raise InputError(place.finding(LIMIT_EXCEEDED, str(limit))) from None
        except NotFollowed as error:
            build.leave_out(Unsupported(place, str(error), fails=False))
        except (InvalidEntry, Refused) as error:
            build.leave_out(Unsupported(place, str(error), is_certain or not build.is_partial))
        except InputError as error:
            first = error.findings[0]
            if first.code is LIMIT_EXCEEDED:
                raise
            at = FileLine(first.file, first.line or 1) if first.file else place
            build.leave_out(Unsupported(at, first.message))

    def _schema(self) -> OpenApi:
        if not (state := self._state).path:
            return stock()
        if state not in self._schemas:
            # A file that cannot be used is reported once, and the build goes on without it.
            self._schemas[state] = stock()
            documents = self._tree.whole_documents(state.path)
            if not documents:
                raise InvalidEntry(f"The `openapi` file {state.path} is missing or empty.")
            schema = OpenApi(documents[0].value)
            if state.stock:
                own, given = (mapping(x.document.get("definitions")) for x in (stock(), schema))
                definitions = own | given if state.stock == "first" else given | own
                schema = OpenApi(schema.document | {"definitions": definitions})
            self._schemas[state] = schema
        return self._schemas[state]

    def _read(self, kustomization: str, written: str) -> bytes:
        file = self._tree.file(path_from(kustomization, written))
        # The kustomization's reader has reported one that is missing.
        return file.read() if file and not written.startswith("/") else b""

    def _all_objects(self, path: str) -> list[Location]:
        return [
            Location(path, number, item.pointer)
            for number, document in enumerate(self._tree.whole_documents(path))
            for item in items_in(document.value)
            if not _is_empty(value_at(document.value, item.pointer))
        ]

    def resource_at(self, at: Location) -> Resource:
        document = self._tree.documents(at.path)[at.document]
        return Resource(read_tree(document, at.pointer, document.text, "base"), at)

    def _resources_in(self, path: str) -> list[Resource]:
        if path not in self._files:
            resources = list(map(self.resource_at, self._objects_in(path)))
            for each in resources:
                if not (each.id.kind and each.id.name):
                    line = self._tree.documents(path)[each.origin.document].line
                    message = "has no `kind` or no `metadata.name`."
                    raise InvalidEntry(f"The object at {self._tree.name(path)}:{line} {message}")
            self._files[path] = resources
        return self._files[path]


def _is_empty(value: JsonValue) -> bool:
    """An empty document, or a List whose `items` are null."""
    fields = mapping(value)
    return value in (None, {}) or (text(fields.get("kind")).endswith("List") and "items" in fields)
