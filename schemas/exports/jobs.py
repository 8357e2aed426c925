"""Each export from its sources to its file and account: what the command, API and pages call."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from schemas.apiserver.codes import SCHEMA_FAULTY
from schemas.codes import NOT_FOUND
from schemas.exports import patch_table as tables
from schemas.exports import selection
from schemas.exports.codes import NOT_SERVED
from schemas.exports.kustomize import FILE_NAME, KustomizeExport, kustomize_export
from schemas.exports.sources import Source, accounted, crd_errors, strongest
from schemas.findings import InputError, NotFound
from schemas.loaders import InputFile
from schemas.model import Kind


@dataclass(frozen=True)
class Chosen:
    """The kinds for samples or JSON Schemas."""

    kinds: list[Kind]
    result: dict[str, Any]


def table_export(
    sources: Sequence[Source],
    options: tables.Options,
    verifies: bool = False,
    earlier: InputFile | None = None,
) -> tuple[tables.PatchTable, dict[str, Any]]:
    """An `earlier` table is verified in place of the one that is made."""
    _require_kinds(sources)
    made = tables.patch_table(sources, options)
    kinds = [kind for source in made.sources for kind in source.kinds if options.covers(kind)]
    summary, findings = made.summary(), crd_errors(kinds)
    if verifies or earlier:
        table = tables.read_table(earlier.read(), earlier.name) if earlier else made.document
        checked = tables.verify(table, sources, options, earlier.name if earlier else None)
        summary, findings = checked.to_json() | summary, findings + checked.findings
    return made, accounted(summary, sources, kinds, findings)


def kustomize_file(
    sources: Sequence[Source], merge_keys: Iterable[str], file_name: str = FILE_NAME
) -> tuple[KustomizeExport, dict[str, Any]]:
    kinds, rivals = strongest(sources)
    made = kustomize_export(kinds, merge_keys)
    summary, findings = made.summary(file_name), [*crd_errors(kinds), *rivals]
    return made, accounted(summary, sources, made.kinds, findings, ["kustomize 5.8"])


def chosen_kinds(sources: Sequence[Source], name: str, api_version: str) -> Chosen:
    """Served versions only. A CRD's faults are warnings, as no merge depends on these exports."""
    _require_kinds(sources)
    known, rivals = strongest(sources)
    kinds = selection.chosen_kinds(known, name, api_version)
    served = [kind for kind in kinds if kind.served]
    if not served:
        message = f"{kinds[0].name} in {kinds[0].api_version} is not served, so it is not exported."
        raise NotFound(NOT_FOUND.at(message, file=kinds[0].file, line=kinds[0].line))
    findings = [replace(each, code=SCHEMA_FAULTY) for each in crd_errors(served)] + [
        NOT_SERVED.at(f"{each.name} in {each.api_version} is not served, so it is left out.")
        for each in kinds
        if not each.served
    ]
    return Chosen(served, accounted({}, sources, served, findings + rivals))


def _require_kinds(sources: Sequence[Source]) -> None:
    """Where no file could be read, says why, and not merely that there is no kind."""
    findings = [each for source in sources for each in source.findings]
    if findings and not any(source.kinds for source in sources):
        raise InputError(*findings)
