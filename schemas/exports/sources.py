"""The sources that an export is made from, the kinds that it covers, and its report on them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from schemas.apiserver.codes import SCHEMA_FAULTY, SCHEMA_RIVAL
from schemas.apiserver.crd.codes import PATCH_MARKER
from schemas.apiserver.release import MODELLED_RELEASE
from schemas.builtin.releases import DEFAULT_RELEASE, release_name
from schemas.check.kinds import findings_of_crds
from schemas.codes import NOT_FOUND
from schemas.coverage import Basis, SchemaUse, concluded
from schemas.exports.codes import NOT_SERVED
from schemas.findings import Finding, InputError, NotFound
from schemas.index.query import FieldQuery
from schemas.json_types import JsonObject, sequence
from schemas.loaders import default_kinds, kubernetes_file, load
from schemas.model import Kind
from schemas.spelling import did_you_mean


@dataclass(frozen=True)
class Source:
    """The kinds of one release of Kubernetes, one stored release, or one set of files."""

    name: str
    kinds: Sequence[Kind]
    # A supplied definition overrides those of a built-in source, and is not united with them.
    builtin: bool = False
    # For a built-in source: whether it decides where releases differ, though it is not the newest.
    is_followed: bool = False
    # If it is read from files: their names, and what was found on the way.
    files: Sequence[str] = ()
    findings: Sequence[Finding] = ()

    @classmethod
    def kubernetes(cls, release: str) -> Source:
        name = release_name(release)
        kinds = default_kinds() if name == DEFAULT_RELEASE else load([kubernetes_file(name)]).kinds
        return cls(f"Kubernetes {name}", kinds, builtin=True)


def releases(written: Iterable[str], follow: str = "") -> list[Source]:
    """A source for each release of Kubernetes, the one to `follow` among them."""
    names = dict.fromkeys(map(release_name, filter(None, (*written, follow))))
    followed = follow and release_name(follow)
    return [replace(Source.kubernetes(name), is_followed=name == followed) for name in names]


def in_order(sources: Iterable[Source]) -> list[Source]:
    """Each source once, the one that wins last: releases by age, then the others as given."""
    distinct: dict[str, Source] = {}
    for each in sources:
        distinct.setdefault(each.name, each)
    return sorted(distinct.values(), key=_strength)


def _strength(source: Source) -> tuple[object, ...]:
    release = [int(number) for number in re.findall(r"\d{1,9}", source.name)]
    return (0, source.is_followed, release) if source.builtin else (1,)


def require_kinds(sources: Sequence[Source]) -> None:
    """Raises `InputError` with the reasons if no file of the sources could be read."""
    findings = [each for source in sources for each in source.findings]
    if findings and not any(source.kinds for source in sources):
        raise InputError(*findings)


def crd_errors(kinds: Iterable[Kind]) -> list[Finding]:
    """Why the API server refuses the kinds' CRDs. Patch markers pass, as kustomize uses them."""
    crds = {id(kind.document): kind for kind in kinds}.values()
    return [
        replace(each, message=f"The API server refuses the CRD of {kind.name}. {each.message}")
        for kind, findings in zip(crds, findings_of_crds(crds, MODELLED_RELEASE), strict=True)
        for each in findings
        if each.severity == "error" and each.code.name != PATCH_MARKER.name
    ]


def winning_kinds(sources: Sequence[Source]) -> tuple[list[Kind], list[Finding]]:
    """Each kind as the last source has it, and a finding where another of the user's differs."""
    kinds: dict[object, tuple[Kind, Source]] = {}
    findings = []
    for source in in_order(sources):
        for kind in source.kinds:
            rival, earlier = kinds.get(kind.key, (kind, source))
            is_rival = earlier is not source and not earlier.builtin
            if is_rival and rival.node.written != kind.node.written:
                message = f"{kind.name} in {kind.api_version} is taken from {source.name}."
                findings.append(SCHEMA_RIVAL.at(f"{message} {earlier.name} defines it otherwise."))
            if earlier is not source or rival is kind:
                kinds[kind.key] = kind, source
    return sorted((kind for kind, _ in kinds.values()), key=lambda kind: kind.sort_key), findings


def with_coverage(
    summary: JsonObject,
    sources: Sequence[Source],
    used: Iterable[Kind],
    findings: Iterable[Finding],
    answers_as: Iterable[str] = (),
) -> JsonObject:
    """An export's report: its `summary`, with all findings, `coverage` and `passed`."""
    sources = in_order(sources)
    earlier = dict.fromkeys((*(each for one in sources for each in one.findings), *findings))
    every = [*(each.to_json() for each in earlier), *sequence(summary.get("findings"))]
    names = [name for source in sources for name in source.files or [source.name]]
    origins = {kind: kind.file if one.files else one.name for one in sources for kind in one.kinds}
    default = f"Kubernetes {DEFAULT_RELEASE}"
    uses = (SchemaUse(kind.name, kind.api_version, origins.get(kind, default)) for kind in used)
    return concluded(summary | {"findings": every}, Basis(names, uses, answers_as))


def served_kinds(
    sources: Sequence[Source], name: str, api_version: str
) -> tuple[list[Kind], list[Finding]]:
    """The served versions of the kinds that match, and findings on them and on those left out.

    A CRD that the server refuses gets only warnings, as no merge depends on these exports.
    """
    require_kinds(sources)
    known, rivals = winning_kinds(sources)
    kinds = _matching(known, name, api_version)
    served = [kind for kind in kinds if kind.served]
    if not served:
        message = f"{kinds[0].name} in {kinds[0].api_version} is not served, so it is not exported."
        raise NotFound(NOT_FOUND.at(message, file=kinds[0].file, line=kinds[0].line))
    findings = [replace(each, code=SCHEMA_FAULTY) for each in crd_errors(served)] + [
        NOT_SERVED.at(f"{each.name} in {each.api_version} is not served, so it is left out.")
        for each in kinds
        if not each.served
    ]
    return served, findings + rivals


def _matching(kinds: list[Kind], name: str, api_version: str) -> list[Kind]:
    """A named kind that `kinds` lacks is taken from Kubernetes' default release."""
    query = FieldQuery(kind=name, api_version=api_version)
    chosen = [kind for kind in kinds if query.matches_kind(kind) and (name or not kind.auxiliary)]
    if name and not chosen:
        chosen = list(filter(query.matches_kind, default_kinds()))
    if not chosen:
        wanted = " in ".join(filter(None, (name, api_version))) or "kind"
        nearest = did_you_mean(name, (kind.name for kind in kinds if kind.name != name))
        raise NotFound(NOT_FOUND.at(f"There is no {wanted} to export.{nearest}"))
    return chosen


def preferred_versions(kinds: list[Kind]) -> list[Kind]:
    """The first of each kind's versions. `kinds` are in kubectl's order."""
    return list({(kind.group, kind.name): kind for kind in kinds[::-1]}.values())[::-1]
