"""The merge job: what each tool makes of a base and a patch, or the server of several applies."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import TYPE_CHECKING, Annotated

from explorer.services.across_releases import Standing, folded
from explorer.services.catalog import Catalog
from explorer.services.dry_run import ObjectsRequest
from explorer.services.options import Files, Option, Texts, bad_argument
from schemas.apiserver.origins import schema_use
from schemas.coverage import SchemaUse
from schemas.dry_run.lookup import Schemas
from schemas.findings import InputError
from schemas.json_types import JsonObject, mapping, mappings, names
from schemas.loaders import InputFile
from schemas.merge import engines
from schemas.merge.engines import ENGINES, Merge
from schemas.merge.managers import StepRequest, Steps

if TYPE_CHECKING:
    from schemas.overlays.report import Report

_ROOT_ONLY = "LoadRestrictionsRootOnly"


@dataclass(frozen=True, kw_only=True)
class MergeRequest(ObjectsRequest):
    """A base and a patch, a sequence of steps, or a folder with kustomizations."""

    base: Annotated[Files, Option("The object.")] = ()
    patch: Annotated[Files, Option("The patch.")] = ()
    engine: Annotated[
        Texts,
        Option(
            "The tool to answer as. Default: each that suits the input.",
            choices=tuple(ENGINES),
            label="Engine",
            placeholder="each that suits",
        ),
    ] = ()
    openapi: Annotated[
        Files, Option("A kustomization's `openapi:` file, for kustomize.", "FILE", most=1)
    ] = ()
    merge_key: Annotated[
        Texts,
        Option(
            "For kustomize-export: Kind:path=name gives a list a key, and Kind:path unites its "
            "scalars.",
            "KIND:PATH[=KEY[,KEY]]",
            most=2000,
        ),
    ] = ()
    last_applied: Annotated[
        Files,
        Option("For client-apply, whose base is the live object. Default: its annotation.", "FILE"),
    ] = ()
    object: Annotated[
        str, Option("Merge only this object. Default: each that has a patch.", "KIND[/NAME]")
    ] = ""
    kustomization: Annotated[
        Files,
        Option(
            "In place of base and patch: a folder whose kustomizations, and Flux's, are followed "
            "to find what their patches drop.",
            "DIR",
        ),
    ] = ()
    exclude: Annotated[
        Texts, Option("Kustomizations not to follow, unless another includes them.", "GLOB")
    ] = ()
    load_restrictor: Annotated[
        str,
        Option(
            "As kustomize's: whether a kustomization may read files outside its folder.",
            choices=(_ROOT_ONLY, "LoadRestrictionsNone"),
        ),
    ] = _ROOT_ONLY
    objects: Annotated[
        bool, Option("Add to the JSON the objects that each kustomization builds.")
    ] = False
    # A sequence of server-side applies and updates.
    steps: Sequence[StepRequest] = ()

    def __post_init__(self) -> None:
        if sum(map(bool, (self.steps, self.base or self.patch, self.kustomization))) != 1:
            raise bad_argument("Give base and patch, or else steps, or a folder of kustomizations.")
        of_a_patch = self.last_applied, self.openapi, self.merge_key, self.object
        if self.steps and (any(of_a_patch) or set(self.engine) - {"apply"}):
            raise bad_argument("Steps are for server-side apply, with no other input.")
        if self.kustomization and (any(of_a_patch) or set(self.engine) - {"kustomize"}):
            raise bad_argument("A kustomization names its own patches and openapi file.")

    def given_files(self) -> list[InputFile]:
        return [*super().given_files(), *(file for step in self.steps for file in step.files)]


@dataclass(frozen=True)
class Merged:
    """The run on one release, which has the findings of all that were asked for."""

    run: Merge | Steps
    # One for each of the run's results.
    standings: list[Standing]
    # Of all the results together.
    standing: Standing
    # The schemas that judged, on any release.
    schemas: list[SchemaUse]

    def to_json(self) -> JsonObject:
        answer, releases = self.run.to_json(), self.standing.support
        # With one engine, the answer is its first result.
        results = answer["results"] if "results" in answer else [{}, *mappings(answer["others"])]
        for result, standing in zip(mappings(results), self.standings, strict=True):
            result["releases"] = standing.to_json()["releases"]
        coverage, shown = mapping(answer["coverage"]), self.run.account.release
        coverage["schemas"] = [use._asdict() for use in self.schemas]
        coverage["answers_as"] = [
            each
            for tool in names(coverage["answers_as"])
            for each in ([x.server for x in releases] if tool == shown.server else [tool])
        ]
        asked: JsonObject = {"kubernetes": [str(x) for x in releases], "shown_release": str(shown)}
        return answer | self.standing.to_json() | asked


def merge(
    request: MergeRequest, catalog: Catalog, skip_bad_keys: bool = False
) -> "Merged | Report":
    """Follows the kustomizations, or runs the engines or the steps on each release.

    A page skips the bad merge keys, which may be half typed.
    """
    if request.kustomization:
        from explorer.services.overlays import follow

        # kustomize's answer is the same for every release.
        return follow(
            request.kustomization,
            request.beside,
            request.schemas(catalog)[request.releases[-1]],
            is_restricted=request.load_restrictor == _ROOT_ONLY,
            exclude=request.exclude,
            with_objects=request.objects,
        )
    runs, own = {}, {}
    for release, schemas in request.schemas(catalog).items():
        try:
            runs[release] = _run(request, schemas, skip_bad_keys)
            own[release] = runs[release].account.findings
        except InputError as refusal:
            # As when only this release lacks the kind.
            own[release] = list(refusal.findings)
    if not runs:
        raise InputError(*folded(own))
    found = [
        {x: runs[x].results[index].findings if x in runs else own[x] for x in own}
        for index in range(len(runs[max(runs)].results))
    ]
    standings = list(map(Standing.of, found))
    standing = Standing.of({x: chain(own[x], *(each[x] for each in found)) for x in own})
    run = runs[Standing({each: standing.support[each] for each in runs}).shown]
    run.account.findings = folded(own)
    for index, each in enumerate(found):
        run.results[index].findings[:] = folded({x: each[x] if x in runs else () for x in own})
    uses = (schema_use(kind) for each in runs.values() for kind in each.account.kinds)
    return Merged(run, standings, standing, list(dict.fromkeys(uses)))


def _run(request: MergeRequest, schemas: Schemas, skip_bad_keys: bool) -> Merge | Steps:
    if request.steps:
        return Steps(request.steps, schemas)
    inputs = engines.Request(
        request.base,
        request.patch,
        request.engine,
        request.last_applied,
        request.openapi,
        request.merge_key,
        request.object,
    )
    merged = Merge(inputs, schemas)
    if not skip_bad_keys:
        merged.require_good_keys()
    return merged
