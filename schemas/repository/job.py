"""A dry run of files: what the command, the API and the page all call."""

import posixpath
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from schemas.apiserver import codes
from schemas.apiserver.origins import StoredKind, schema_use
from schemas.apiserver.resource import resource_of
from schemas.check.doubts import Doubts
from schemas.coverage import Basis
from schemas.documents import Document
from schemas.dry_run.files import DryRun, old_objects
from schemas.dry_run.lookup import Schemas, schema_findings, with_kinds_defined_in
from schemas.dry_run.outcome import Outcome
from schemas.findings import Finding
from schemas.loaders import InputFile
from schemas.loaders.codes import SKIPPED
from schemas.loaders.items import CRD_KIND
from schemas.loaders.kustomizations.codes import NOT_APPLIED, OVERLAYS_DIFFER
from schemas.model import Kind
from schemas.repository.codes import KIND_REJECTED, OVERLAY_NOT_FOLLOWED
from schemas.repository.missing_kinds import FurtherKinds, Locator, with_missing_schema_ignored
from schemas.repository.reading import Contents, read_contents
from schemas.repository.trying import try_contents


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Choices:
    """How the objects are tried. The names are those of the request's options."""

    old: Sequence[InputFile] = ()
    strict: bool = True
    objects: bool = True
    ignore_missing_schemas: bool = False
    # Each as `Kind` or `group/version/Kind`.
    skip: frozenset[str] = frozenset()
    reject: frozenset[str] = frozenset()
    locator: Locator | None = None
    # Whether to say why the CRDs that judge would be refused. A review has said so already.
    checks_crds: bool = True


def dry_run_files(
    files: Iterable[InputFile], schemas: Schemas, old: Sequence[InputFile] = (), strict: bool = True
) -> DryRun:
    """Reads the files, and tries what they hold."""
    return dry_run_contents(read_contents(files), schemas, Choices(old=old, strict=strict))


def dry_run_contents(contents: Contents, schemas: Schemas, choices: Choices) -> DryRun:
    """The whole job on one release, with its account."""
    release, olds = schemas.release, old_objects(choices.old)
    kinds_for = FurtherKinds(
        with_kinds_defined_in(contents.documents, schemas), contents.spare_crds
    )
    if choices.locator:
        unwanted = choices.skip | choices.reject
        wanted = (
            x for x in contents.of_each_kind if not _is_among(x.api_version, x.kind, unwanted)
        )
        kinds_for.locate(wanted, choices.locator, release)
    results = try_contents(
        contents,
        kinds_for,
        release,
        choices.strict,
        olds,
        True,
        choices.objects,
        checks_crds=choices.checks_crds and not choices.skip,
    )
    found = [*contents.findings, *kinds_for.findings]
    if choices.skip or choices.reject:
        results = list(_by_kind(results, choices, found))
    if any(each.findings and each.refused for each in results):
        results = _as_meant(results, contents, kinds_for, schemas, choices, found)
    used = list(dict.fromkeys(each.schema for each in results if each.schema))
    read = dict.fromkeys([*contents.read, *(each.document.file for each in olds.all)])
    # A file among both the manifests and the schemas was not skipped.
    found += (x for x in schemas.given.findings if x.code is not SKIPPED or x.file not in read)
    if contents.is_of_a_folder and not contents.rendered:
        found = _less_idle_doubts(found, used, contents)
    results = _doubted(results, used, Doubts(found))
    found += olds.unmatched()
    found += schemas.unused(used)
    found += schema_findings(used, kinds_for, release, choices.checks_crds)
    found += _idle_transition_rules(results)
    if contents.rendered:
        from schemas.repository.rival_crds import at_sources

        placed = at_sources(contents)
        found, used = list(map(contents.rendered.at_source, found)), list(map(placed, used))
        results = [replace(x, schema=placed(x.schema)) if x.schema else x for x in results]
    is_answered = any(each.checked == "full" or each.kind == CRD_KIND for each in results)
    basis = Basis(
        [*read, *(kind.file for kind in schemas.given.kinds)],
        list(map(schema_use, used)),
        [
            *[release.server] * is_answered,
            *(contents.rendered.answers_as if contents.rendered else ()),
        ],
    )
    return DryRun(results, list(dict.fromkeys(found)), basis)


def _is_among(api_version: str, kind: str, names: frozenset[str]) -> bool:
    return kind in names or f"{api_version}/{kind}" in names


def _by_kind(results: list[Outcome], choices: Choices, found: list[Finding]) -> Iterator[Outcome]:
    for each in results:
        if _is_among(each.api_version, each.kind, choices.skip):
            found.append(
                SKIPPED.at(f"Each {each.kind} is skipped.", file=each.file, line=each.line)
            )
        elif _is_among(each.api_version, each.kind, choices.reject):
            message = f"{each.kind} in {each.api_version} is not allowed here."
            rejected = KIND_REJECTED.at(message, file=each.file, line=each.line)
            others = (x for x in each.findings if x.code is not codes.NO_SCHEMA)
            yield replace(each, findings=(rejected, *others))
        else:
            yield each


def _as_meant(
    results: list[Outcome],
    contents: Contents,
    kinds_for: FurtherKinds,
    schemas: Schemas,
    choices: Choices,
    found: list[Finding],
) -> list[Outcome]:
    """Less the errors in what is never sent as it is written: stray patches, and bases."""
    from schemas.repository.stray_patches import STRAY_PATCH, stray_patches

    strays = stray_patches(results, contents)
    found += (SKIPPED.at(STRAY_PATCH, file=name) for name in sorted(strays))
    results = [each for each in results if each.file not in strays]
    if (
        contents.is_of_a_folder
        and not contents.rendered
        and (contents.layout.listed or _has_flux(contents))
        and any(each.schema and each.refused for each in results)
    ):
        from schemas.repository.bases import with_bases_completed

        def try_(built: Sequence[Document]) -> list[Outcome]:
            release, strict = schemas.release, choices.strict
            return try_contents(contents, kinds_for, release, strict, instead=built)

        results = with_bases_completed(results, contents, try_)
    if choices.ignore_missing_schemas:
        results = [x if x.schema else with_missing_schema_ignored(x, kinds_for) for x in results]
    return results


def _has_flux(contents: Contents) -> bool:
    # By name, as the modules that follow Flux take long to import.
    return any(x.group == "kustomize.toolkit.fluxcd.io" for x in contents.of_each_kind)


def _less_idle_doubts(found: list[Finding], used: list[Kind], contents: Contents) -> list[Finding]:
    """That an overlay's CRDs cannot be worked out is no error while they judge no object."""
    doubts = {each for each in contents.findings if each.code in (NOT_APPLIED, OVERLAYS_DIFFER)}
    if not doubts:
        return found
    built = contents.layout.resources(contents.layout.kustomizations)
    if any(posixpath.normpath(kind.file) in built for kind in used):
        return found
    return [replace(x, code=OVERLAY_NOT_FOLLOWED) if x in doubts else x for x in found]


def _doubted(results: list[Outcome], used: list[Kind], doubts: Doubts) -> list[Outcome]:
    files = [x for x in used if x.format == "crd" and not isinstance(x, StoredKind)]
    if not (doubted := {kind for kind in files if doubts.on(kind.file, "", None)}):
        return results
    return [
        replace(x, findings=(*x.findings, *doubts.on(x.schema.file, x.file, x.line)))
        if x.schema and x.schema in doubted
        else x
        for x in results
    ]


def _idle_transition_rules(results: list[Outcome]) -> Iterator[Finding]:
    created: dict[Kind, None] = {
        each.schema: None for each in results if each.schema and not each.is_update
    }
    if names := [kind.name for kind in created if resource_of(kind).has_transition_rules]:
        yield codes.TRANSITION_RULES_IDLE.at(
            f"The rules of {', '.join(dict.fromkeys(names))} that compare with oldSelf do not run "
            "on a create. Give the stored object as the old one to try an update."
        )
