"""The dry run job, and how it and the merge find each object's kind."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import chain, groupby
from operator import attrgetter
from typing import TYPE_CHECKING, Annotated

from explorer.services.across_releases import Standing, folded, takes
from explorer.services.catalog import Catalog
from explorer.services.kubernetes import ReleasesRequest
from explorer.services.options import Files, Option, Texts
from explorer.services.schemas import SchemasRequest
from explorer.services.strictness import STRICT
from schemas.apiserver.release import Release
from schemas.coverage import Basis, concluded
from schemas.dry_run.files import DryRun
from schemas.dry_run.kinds import KindsFor, load_ahead_of_use
from schemas.dry_run.lookup import Schemas
from schemas.dry_run.outcome import Outcome
from schemas.index.server_rules import is_of_another_release
from schemas.json_types import JsonObject, mappings
from schemas.model import Kind
from schemas.parallel import meanwhile
from schemas.repository.account import summary_of
from schemas.repository.job import Choices, dry_run_contents
from schemas.repository.layout import Layout
from schemas.repository.missing_kinds import Locator
from schemas.repository.reading import Contents, read_contents

if TYPE_CHECKING:
    from schemas.rendering import Rendered, Renderer

CHECKED_IN_WORDS = {
    "full": "checked in full",
    "schema": "checked by its schema only",
    "none": "not checked",
}


def checked_in_words(checked: str, unknown: Collection[object]) -> str:
    return "checked but for its unknown values" if unknown else CHECKED_IN_WORDS[checked]


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class ObjectsRequest(ReleasesRequest, SchemasRequest):
    """A request whose objects are judged by SCHEMAS, or else by Kubernetes' own kinds."""

    all_sources: Annotated[
        bool, Option("Where no source is named, look in every source of the catalog.")
    ] = False

    def schemas(
        self, catalog: Catalog, wanted: Collection[str] | None = None
    ) -> dict[Release, Schemas]:
        """For each release, finds a kind in the `schema` files, and then in the sources."""
        releases, loaded = self.releases, self.load_schema(wanted)
        if not (self.source or self.all_sources):
            return {each: Schemas(loaded, None, each) for each in releases}
        stored = cache(catalog.kinds_for(self.source))
        return {x: Schemas(loaded, partial(self._stored, stored, x), x) for x in releases}

    def _stored(self, stored: KindsFor, release: Release, group: str, name: str) -> list[Kind]:
        """What merely happens to be in the catalog does not stand in for a release's own kinds."""
        return [
            kind
            for kind in stored(group, name)
            if self.source or not is_of_another_release(kind, release, bool(self.kubernetes))
        ]


_EXCLUDE = Option(
    "Leave out the files and folders that match, such as tests or **/*.sops.yaml.",
    "GLOB",
    label="Exclude",
    placeholder="tests/**",
)
_IGNORE_MISSING = Option(
    "Pass though a kind has no schema. Its objects are counted, and not called valid.",
    label="Ignore missing schemas",
)
_ALLOW_VARIABLES = Option(
    "Take each ${VARIABLE} for an unknown value, as a tool that is not in the files fills it in.",
    label="Allow variables",
)
_KINDS = "these kinds, with commas between them. Each is KIND or GROUP/VERSION/KIND."
_LOCATION = Option(
    "Where to find JSON Schemas for the kinds that are still missing: a path or an https URL, as "
    "kubeconform's templates have it.",
    "TEMPLATE",
)


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class DryRunRequest(ObjectsRequest):
    """Manifests to create, or to update stored objects with."""

    files: Annotated[Files, Option("The manifests, or a repository's files.")] = ()
    old: Annotated[Files, Option("The stored objects, to try an update.", "FILE")] = ()
    strict: Annotated[bool, STRICT] = True
    exclude: Annotated[Texts, _EXCLUDE] = ()
    ignore_missing_schemas: Annotated[bool, _IGNORE_MISSING] = False
    allow_variables: Annotated[bool, _ALLOW_VARIABLES] = False
    skip: Annotated[Texts, Option(f"Do not try {_KINDS}", "KINDS", label="Skip kinds")] = ()
    reject: Annotated[Texts, Option(f"Refuse {_KINDS}", "KINDS", label="Reject kinds")] = ()
    objects: Annotated[bool, Option("Give each object as it would be stored.")] = True
    # What the folders hold and `files` lacks, for being hidden. A folder's name ends with a slash.
    hidden: Texts = ()

    @property
    def is_of_a_folder(self) -> bool:
        return any(file.is_in_folder for file in self.files)

    def is_excluded(self, name: str) -> bool:
        from schemas.repository.excluding import excluding_glob

        return excluding_glob(name, self.exclude) is not None


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class LocalDryRunRequest(DryRunRequest):
    """With what only the command may do, as a server reads no path and fetches no URL for it."""

    schema_location: Annotated[Texts, _LOCATION] = ()


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class DryRuns(DryRun):
    """A dry run on each release, as one. An object has the findings of them all."""

    # One for each of `results`.
    standings: list[Standing]
    # Of all the input together.
    standing: Standing
    summary: JsonObject
    has_objects: bool
    layout: Layout

    def to_json(self) -> JsonObject:
        answer = super().to_json()
        for result, standing in zip(mappings(answer["results"]), self.standings, strict=True):
            result.update(standing.to_json())
            if not self.has_objects:
                result["object"] = None
        return answer | self._overall()

    def to_short_json(self) -> JsonObject:
        """For a short report: each result is a kind, with the findings of a run of its objects."""
        told = (each for each in self.results if each.findings)
        results: list[JsonObject] = [
            {"kind": kind, "findings": [x.to_json() for each in row for x in each.findings]}
            for kind, row in groupby(told, attrgetter("kind"))
        ]
        # An ignore for a kind that is not there is reported.
        results += ({"kind": x, "findings": []} for x in {each.kind for each in self.results})
        answer = {"results": results, "findings": [each.to_json() for each in self.findings]}
        return concluded(answer, self.basis) | self._overall()

    def _overall(self) -> JsonObject:
        return {
            "kubernetes": [str(each) for each in self.standing.support],
            "releases": self.standing.to_json()["releases"],
            "summary": self.summary,
        }


def dry_run(
    request: DryRunRequest,
    catalog: Catalog,
    render: "Renderer | None" = None,
    locator: Locator | None = None,
) -> DryRuns:
    """Prunes, defaults and validates each object, on each release.

    `render` runs programs, and `locator` reads paths and URLs. Only the command gives them.
    """
    choices = Choices(
        old=request.old,
        strict=request.strict,
        objects=request.objects,
        ignore_missing_schemas=request.ignore_missing_schemas,
        skip=_kinds(request.skip),
        reject=_kinds(request.reject),
        locator=locator,
    )
    contents = _contents(request, render)
    wanted = {x.kind for each in contents.values() for x in each.of_each_kind}
    first = request.releases[0]
    with meanwhile(partial(load_ahead_of_use, contents[first].of_each_kind, first)):
        by_release = request.schemas(catalog, wanted)
    runs = {x: dry_run_contents(contents[x], schemas, choices) for x, schemas in by_release.items()}
    results, standings = _across(runs)
    bases = [run.basis for run in runs.values()]
    basis = Basis(
        bases[0].inputs,
        [use for each in bases for use in each.schemas],
        [tool for each in bases for tool in each.answers_as],
    )
    every = {x: chain(run.findings, *(y.findings for y in run.results)) for x, run in runs.items()}
    own = folded({release: run.findings for release, run in runs.items()})
    return DryRuns(
        results,
        own,
        basis,
        standings=standings,
        standing=Standing.of(every),
        summary=summary_of(contents[request.releases[-1]], results, own),
        has_objects=request.objects,
        layout=contents[request.releases[-1]].layout,
    )


def _kinds(written: Texts) -> frozenset[str]:
    return frozenset(",".join(written).replace(",", " ").split())


def _contents(request: DryRunRequest, render: "Renderer | None") -> dict[Release, Contents]:
    files = request.files

    def read(rendered: "Rendered | None" = None) -> Contents:
        contents = read_contents(files, request.exclude, request.beside, rendered, request.hidden)
        contents.allows_variables = request.allow_variables
        return contents

    if render is None:
        return dict.fromkeys(request.releases, read())
    # A chart may make other objects for another release.
    if any(file.name.endswith("Chart.yaml") for file in files):
        return {x: read(render(files, x, request.is_excluded)) for x in request.releases}
    rendered = render(files, request.releases[-1], request.is_excluded)
    return dict.fromkeys(request.releases, read(rendered))


def _across(runs: dict[Release, DryRun]) -> tuple[list[Outcome], list[Standing]]:
    """One outcome for each object, with its standing on the releases that have it."""
    if len(runs) == 1:
        ((release, run),) = runs.items()
        alone = {each: Standing({release: each}) for each in (True, False, None)}
        return run.results, [alone[_is_taken(each)] for each in run.results]
    objects: dict[tuple[object, ...], dict[Release, Outcome]] = {}
    for release, run in runs.items():
        seen: Counter[tuple[object, ...]] = Counter()
        for each in run.results:
            seen[key := (each.file, each.line, each.kind, each.name)] += 1
            objects.setdefault((*key, seen[key]), {})[release] = each
    results, standings = [], []
    for by_release in objects.values():
        standings.append(standing := Standing({x: _is_taken(y) for x, y in by_release.items()}))
        found = folded({release: each.findings for release, each in by_release.items()})
        results.append(replace(by_release[standing.shown], findings=tuple(found)))
    return results, standings


def _is_taken(outcome: Outcome) -> bool | None:
    """An object whose lack of a schema is ignored has no error, and is still not judged."""
    return outcome.valid or (False if takes(outcome.findings) is False else None)
