"""The dry run job, and how it and the merge find each object's kind."""

from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import chain
from typing import Annotated

from explorer.services.across_releases import Standing, folded
from explorer.services.catalog import Catalog
from explorer.services.check import STRICT
from explorer.services.kubernetes import ReleasesRequest
from explorer.services.options import Files, Option
from explorer.services.schemas import SchemasRequest
from schemas.apiserver.release import Release
from schemas.coverage import Basis
from schemas.dry_run.files import DryRun, dry_run_files
from schemas.dry_run.kinds import KindsFor
from schemas.dry_run.lookup import Schemas
from schemas.index.server_rules import is_of_another_release
from schemas.json_types import JsonObject, mappings
from schemas.model import Kind

CHECKED_IN_WORDS = {
    "full": "checked in full",
    "schema": "checked by its schema only",
    "none": "not checked",
}


@dataclass(frozen=True, kw_only=True)
class ObjectsRequest(ReleasesRequest, SchemasRequest):
    """A request whose objects are judged by SCHEMAS, or else by Kubernetes' own kinds."""

    all_sources: Annotated[
        bool, Option("Where no source is named, look in every source of the catalog.")
    ] = False

    def schemas(self, catalog: Catalog) -> dict[Release, Schemas]:
        """For each release, finds a kind in the `schema` files, and then in the sources."""
        releases, loaded = self.releases, self.load_schema()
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


@dataclass(frozen=True, kw_only=True)
class DryRunRequest(ObjectsRequest):
    """Manifests to create, or to update stored objects with."""

    files: Annotated[Files, Option("The manifests.")] = ()
    old: Annotated[Files, Option("The stored objects, to try an update.", "FILE")] = ()
    strict: Annotated[bool, STRICT] = True


@dataclass(frozen=True, kw_only=True)
class DryRuns(DryRun):
    """A dry run on each release, as one. An object has the findings of them all."""

    # One for each of `results`.
    standings: list[Standing]
    # Of all the input together.
    standing: Standing

    def to_json(self) -> JsonObject:
        answer = super().to_json()
        for result, standing in zip(mappings(answer["results"]), self.standings, strict=True):
            result.update(standing.to_json())
        return answer | {
            "kubernetes": [str(each) for each in self.standing.support],
            "releases": self.standing.to_json()["releases"],
        }


def dry_run(request: DryRunRequest, catalog: Catalog) -> DryRuns:
    """Prunes, defaults and validates each object, on each release."""
    files, findings = request.patched(request.files)
    runs = {
        release: dry_run_files(files, schemas, request.old, request.strict, findings)
        for release, schemas in request.schemas(catalog).items()
    }
    results, standings = [], []
    for outcomes in zip(*(run.results for run in runs.values()), strict=True):
        by_release = dict(zip(runs, outcomes, strict=True))
        found = {release: each.findings for release, each in by_release.items()}
        standings.append(standing := Standing.of(found))
        shown = by_release[standing.shown]
        results.append(replace(shown, findings=tuple(folded(found))))
    bases = [run.basis for run in runs.values()]
    basis = Basis(
        bases[0].inputs,
        [use for each in bases for use in each.schemas],
        [tool for each in bases for tool in each.answers_as],
    )
    every = {x: chain(run.findings, *(y.findings for y in run.results)) for x, run in runs.items()}
    own = folded({release: run.findings for release, run in runs.items()})
    return DryRuns(results, own, basis, standings=standings, standing=Standing.of(every))
