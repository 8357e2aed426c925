"""Chooses the kinds that an export covers."""

from collections.abc import Sequence
from dataclasses import replace

from schemas.apiserver.codes import SCHEMA_FAULTY
from schemas.codes import NOT_FOUND
from schemas.exports.codes import NOT_SERVED
from schemas.exports.sources import Source, crd_errors, require_kinds, winning_kinds
from schemas.findings import Finding, NotFound
from schemas.index.query import FieldQuery
from schemas.loaders import default_kinds
from schemas.model import Kind
from schemas.spelling import did_you_mean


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


chosen_kinds = _matching
