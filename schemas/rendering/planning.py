"""Decides what to build: what is deployed, and not the parts that are whole only inside that."""

from __future__ import annotations

import posixpath
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from schemas.apiserver.release import Release
from schemas.findings import Finding
from schemas.json_types import mapping, text
from schemas.kustomization.inclusions import inner_overlays
from schemas.loaders import InputFile
from schemas.loaders.kustomizations.files import NAMES
from schemas.loaders.kustomizations.flux import (
    HELM_RELEASE,
    KUSTOMIZATION,
    FluxObject,
    FluxSources,
)
from schemas.loaders.kustomizations.steps import Kustomization
from schemas.rendering import codes
from schemas.rendering.charts import CHART_FILE, Chart
from schemas.rendering.disk import Disk, names_of, real_path
from schemas.rendering.helm_tasks import Settings, chart_task, release_settings
from schemas.rendering.kustomizations import Kustomizations, files_read, included
from schemas.rendering.kustomize_tasks import KustomizeTask, flux_task, kustomization_task
from schemas.rendering.located import Located, written_in
from schemas.rendering.outputs import Outputs, Result, rendered_of
from schemas.rendering.rendered import Rendered
from schemas.rendering.tasks import Run, Task

_MOST_ROUNDS = 20


class _Owner(NamedTuple):
    """A Flux Kustomization or a HelmRelease, as it reaches the cluster."""

    flux: FluxObject
    written: Located
    # The build that gave it, if any.
    result: Result | None = None

    @property
    def key(self) -> tuple[str, str, str]:
        return self.written.place.file, self.flux.name, repr(self.flux.spec)


def rendered(
    files: Sequence[InputFile], release: Release, run: Run, is_excluded: Callable[[str], bool]
) -> Rendered:
    """Builds each kustomization, Flux Kustomization and chart that starts among the files."""
    return _Planner(Disk(files), Outputs(run), is_excluded).rendered(release)


class _Planner:
    def __init__(self, disk: Disk, outputs: Outputs, is_excluded: Callable[[str], bool]) -> None:
        self._disk, self._tree, self._outputs = disk, disk.tree, outputs
        self._is_excluded = is_excluded
        self._reader = Kustomizations(disk.tree)
        self._sources = FluxSources(disk.tree, disk)
        self._findings: list[Finding] = []
        self._unbuilt: set[str] = set()
        # The excluded overlays, with their bases, which may not be whole by themselves.
        self._left_out: list[Kustomization] = []

    def rendered(self, release: Release) -> Rendered:
        tops = list(map(self._task, self._tops()))
        results = self._flux_results(tops)
        built = _consumed(results)
        tops = [each for each in tops if _name(each) not in built]
        results += self._outputs.of(tops)
        results += self._parts_of_failures(results)
        results += self._inner_overlays(tops, built.union(_name(x.task) for x in results))
        self._note_unbuilt(_consumed(results))
        results += self._outputs.of(self._chart_tasks(results, release))
        return rendered_of(results, self._findings, frozenset(self._unbuilt))

    def _task(self, path: str) -> KustomizeTask:
        return kustomization_task(self._reader, path, bool(self._sources.objects))

    def _tops(self) -> list[str]:
        given = list(map(self._reader.at, self._disk.given_named(*NAMES)))
        # Flux's Kustomization is an object, and often lives in a file of that name.
        given = [x for x in given if "fluxcd.io" not in text(x.fields.get("apiVersion"))]
        used = {path for each in given for x in self._reader.closure(each) for path in included(x)}
        unused = [each for each in given if each.path not in used]
        # Those in a cycle are used, though by no top. kustomize then says what is wrong.
        reached = {x.path for each in unused for x in self._reader.closure(each)}
        pending = [*unused, *(each for each in given if each.path not in reached)]
        tops: dict[str, None] = {}
        seen = set()
        for each in pending:
            if each.path in seen or each.is_component:
                continue
            seen.add(each.path)
            if not self._is_excluded(self._tree.name(each.path)):
                tops[each.path] = None
            elif each.only_gathers:
                pending += map(self._reader.at, each.bases)
            else:
                self._left_out += self._reader.closure(each)
        return list(tops)

    def _flux_results(self, tops: list[KustomizeTask]) -> list[Result]:
        """A Flux Kustomization counts as its own build gives it, since that can patch it."""
        written = {posixpath.normpath(x.document.file) for x in self._sources.kustomizations}
        starts = self._outputs.of([each for each in tops if each.consumed & written])
        loose = self._written(KUSTOMIZATION, _consumed(starts))
        built: dict[tuple[str, str, str], Result | Finding | None] = {}
        pending = [*loose, *_owners(starts, KUSTOMIZATION)]
        for _ in range(_MOST_ROUNDS):
            tasks = {x.key: self._flux_task(x) for x in pending if x.key not in built}
            runnable = {key: task for key, task in tasks.items() if isinstance(task, Task)}
            results = self._outputs.of(list(runnable.values()))
            built |= {key: task for key, task in tasks.items() if not isinstance(task, Task)}
            built |= dict(zip(runnable, results, strict=True))
            pending = _owners(results, KUSTOMIZATION)
        for each in pending:
            message = f"Flux Kustomizations nest more than {_MOST_ROUNDS} deep."
            built.setdefault(each.key, each.written.place.finding(codes.FAILED, message))
        return self._applied(starts, loose, built)

    def _applied(
        self,
        starts: list[Result],
        loose: list[_Owner],
        built: dict[tuple[str, str, str], Result | Finding | None],
    ) -> list[Result]:
        """Leaves out the builds that were needed only to find those that Flux makes."""
        results = {key: each for key, each in built.items() if isinstance(each, Result)}
        gives = {
            key: [x.key for x in _owners([each], KUSTOMIZATION)] for key, each in results.items()
        }
        covered = _consumed(each for each in results.values() if each.ending == "built")
        kept = [each for each in starts if _name(each.task) not in covered]
        pending = [x.key for x in loose if posixpath.normpath(x.written.place.file) not in covered]
        pending += (each.key for each in _owners(kept, KUSTOMIZATION))
        pending += (key for key in gives if key in gives[key])
        applied = dict.fromkeys(pending)
        while pending:
            fresh = [key for key in gives.get(pending.pop(), ()) if key not in applied]
            applied |= dict.fromkeys(fresh)
            pending += fresh
        self._findings += (x for key in applied if isinstance(x := built[key], Finding))
        return [*kept, *(results[key] for key in applied if key in results)]

    def _written(self, group_kind: tuple[str, str], consumed: frozenset[str]) -> list[_Owner]:
        """The objects in files that no build reads."""
        unsent = consumed | names_of(self._tree, files_read(self._left_out))
        return [
            _Owner(each, Located.of(each.document).at(*each.pointer))
            for each in self._sources.objects
            if each.group_kind == group_kind
            and posixpath.normpath(each.document.file) not in unsent
            and not self._is_excluded(each.document.file)
        ]

    def _flux_task(self, owner: _Owner) -> Task | Finding | None:
        flux, written = owner.flux, owner.written
        target = self._sources.path_of(flux, flux.spec, "path", written.place.file)
        path = written.at("spec", "path")
        if target is None:
            message = (
                f"{flux.name} applies {path.text or './'} of a source that is not these files."
            )
            return path.place.finding(codes.SOURCE_ELSEWHERE, message)
        if not target.below:
            return path.place.finding(codes.FAILED, f"The repository has no files in {path.text}.")
        own = [x for x in target.below if posixpath.relpath(x, target.path) in NAMES]
        if all(self._is_excluded(self._tree.name(target.files[x])) for x in own or target.below):
            return None
        return flux_task(written, flux.as_document(), target, self._tree, self._is_excluded)

    def _parts_of_failures(self, results: list[Result]) -> list[Result]:
        """Where a build that only gathers others fails, those others are still checked."""
        found: list[Result] = []
        seen = {_name(each.task) for each in results}
        while results:
            failed = [each.task for each in results if each.ending == "refused"]
            paths = [path for task in failed for path in _gathered(task)]
            fresh = [x for x in dict.fromkeys(paths) if x not in seen and not self._is_excluded(x)]
            seen.update(fresh)
            tasks = [
                self._task(f"{real_path(posixpath.dirname(x))}/{posixpath.basename(x)}")
                for x in fresh
            ]
            results = self._outputs.of(tasks)
            for each in results:
                # One part may need another, so only the whole's refusal is sure.
                each.findings = [x for x in each.findings if x.code is not codes.FAILED]
            found += (each for each in results if each.ending == "built" or each.findings)
        return found

    def _inner_overlays(self, tops: list[KustomizeTask], built: frozenset[str]) -> list[Result]:
        """One that cannot be built by itself is only a part."""
        paths = inner_overlays([each for top in tops for each in top.closure])
        given = set(self._disk.given_named(*NAMES))
        tasks = (self._task(path) for path in paths if path in given)
        fresh = [x for x in tasks if not (_name(x) in built or self._is_excluded(x.place.file))]
        return [each for each in self._outputs.of(fresh) if each.ending in ("built", "limit")]

    def _note_unbuilt(self, consumed: frozenset[str]) -> None:
        for each in map(self._reader.at, self._disk.given_named(*NAMES)):
            if each.is_component and not names_of(self._tree, [each.path]) <= consumed:
                paths = set(files_read([each])).difference(each.files)
                self._skip(paths, consumed, "No kustomization that was built uses this component.")
        self._skip(files_read(self._left_out), consumed, "Only an excluded overlay uses it.")

    def _skip(self, paths: Iterable[str], consumed: frozenset[str], message: str) -> None:
        given = {posixpath.normpath(file.name): file.name for file in self._tree.given}
        for path in sorted(names_of(self._tree, paths) - consumed - self._unbuilt):
            if path in given and not self._is_excluded(given[path]):
                self._unbuilt.add(path)
                self._findings.append(codes.NOT_BUILT.at(message, file=given[path]))

    def _chart_tasks(self, results: list[Result], release: Release) -> list[Task]:
        """A chart that a HelmRelease installs may be whole only with that one's values."""
        owners = [*self._written(HELM_RELEASE, _consumed(results)), *_owners(results, HELM_RELEASE)]
        found = (self._release_task(each, results, release) for each in owners)
        tasks = [each for each in found if each]
        folders = map(posixpath.dirname, self._disk.given_named(CHART_FILE))
        kept = (x for x in folders if not self._is_excluded(self._tree.name(f"{x}/{CHART_FILE}")))
        charts = [Chart(self._disk, folder) for folder in kept]
        used = frozenset().union(*(task.consumed for task in tasks))
        for chart in charts:
            inner = (x for x in chart.paths() if x.endswith(f"/{CHART_FILE}"))
            own = f"{chart.folder}/{CHART_FILE}"
            parts = (x for x in inner if x != own and _is_dependency(x, chart.folder))
            used |= names_of(self._tree, parts)
        for chart in charts:
            if names_of(self._tree, [f"{chart.folder}/{CHART_FILE}"]) <= used:
                continue
            if chart.is_library:
                self._skip(chart.paths_read(), frozenset(), "No chart uses this library.")
            else:
                tasks.append(chart_task(chart, release, Settings()))
        return tasks

    def _release_task(self, owner: _Owner, results: list[Result], release: Release) -> Task | None:
        flux, written = owner.flux, owner.written
        spec, reference = written.at("spec", "chart", "spec"), written.at("spec", "chartRef")
        if reference.at("kind").value == "ExternalArtifact":
            spec = Located.made_of({"sourceRef": reference}, reference.place)
        elif reference.at("kind").value == "HelmChart":
            named = self._sources.named(reference.value, flux.namespace)
            spec = Located.of(named.document).at(*named.pointer, "spec") if named else spec
        target = self._sources.path_of(flux, mapping(spec.value), "chart", written.place.file)
        if target is None or target.path in target.files:
            return None
        if not (path := target.files.get(posixpath.normpath(f"{target.path}/{CHART_FILE}"))):
            message = f"The repository has no chart in {spec.at('chart').text or './'}."
            self._findings.append(spec.at("chart").place.finding(codes.FAILED, message))
            return None
        if self._is_excluded(self._tree.name(path)):
            return None
        defaults = []
        for entry in spec.at("valuesFiles").items():
            if file := target.files.get(posixpath.normpath(entry.text)):
                defaults += written_in(self._tree, file)[:1]
            elif spec.at("ignoreMissingValuesFiles").value is not True:
                message = f"The repository has no {entry.text}."
                self._findings.append(entry.place.finding(codes.FAILED, message))
                return None
        near = [owner.result, *results] if owner.result else results
        settings = release_settings(written, defaults, lambda *key: self._holder(near, owner, *key))
        chart = Chart(self._disk, real_path(posixpath.dirname(path)))
        task = chart_task(chart, release, settings, written)
        task.flux = owner.result.task.flux if owner.result else None
        return task

    def _holder(self, results: list[Result], owner: _Owner, kind: str, name: str) -> Located | None:
        """A ConfigMap or a Secret in a build, or else in a file beside the HelmRelease."""
        folder = posixpath.dirname(owner.flux.document.file)
        beside = (x.name for x in self._tree.given if posixpath.dirname(x.name) == folder)
        loose = (x for file in beside for x in written_in(self._tree, posixpath.normpath(file)))
        for candidates in ((x for each in results for _, x in each.written()), loose):
            for each in candidates:
                metadata = each.at("metadata")
                is_near = metadata.at("namespace").text in ("", owner.flux.namespace)
                if is_near and (each.at("kind").value, metadata.at("name").value) == (kind, name):
                    return each
        return None


def _is_dependency(path: str, folder: str) -> bool:
    return path.startswith(f"{folder}/charts/") or not path.startswith(f"{folder}/")


def _name(task: Task) -> str:
    return posixpath.normpath(task.place.file)


def _consumed(results: Iterable[Result]) -> frozenset[str]:
    return frozenset().union(*(each.task.consumed for each in results))


def _owners(results: Iterable[Result], group_kind: tuple[str, str]) -> list[_Owner]:
    found = (
        _Owner(FluxObject(each.document), written, result)
        for result in results
        for each, written in result.written()
    )
    return [each for each in found if each.flux.group_kind == group_kind]


def _gathered(task: Task) -> Iterator[str]:
    """The names of the bases of a kustomization that changes nothing in them."""
    if isinstance(task, KustomizeTask) and task.tool == "kustomize":
        top = task.closure[-1]
        if top.only_gathers:
            yield from (posixpath.normpath(task.tree.name(x)) for x in top.bases)
