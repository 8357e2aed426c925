"""Reports the CRDs of either side that the API server refuses."""

from collections.abc import Iterable, Iterator

from schemas.diff import codes
from schemas.diff.changes import Change, Delta, KindPath
from schemas.diff.kind_pairing import Pairing
from schemas.diff.sides import Side
from schemas.documents import Document
from schemas.findings import Finding, has_errors
from schemas.json_types import text, value_at
from schemas.loaders.codes import TEMPLATE_RECOVERED
from schemas.model import Kind
from schemas.reports import full_message


def refused_changes(pairing: Pairing, side: Side) -> Iterator[Change]:
    """Yields a change for each error of each new CRD, unless it and the old one are v1beta1."""
    modern = {kind.name for kind in pairing.old if kind.format == "crd" and not _is_legacy(kind)}
    for kind in _one_of_each_crd(pairing.new):
        if _is_legacy(kind) and kind.name not in modern:
            continue
        for error in _errors(kind, side):
            what = f"The CRD is refused: {full_message(error.to_json()).removesuffix('.')}"
            delta = Delta(codes.CRD_REFUSED, what, error.path, error.code.name)
            yield Change(delta, (KindPath(kind, kind),), file=kind.file or None, line=error.line)


def refused_before(pairing: Pairing, side: Side) -> Iterator[Finding]:
    """Warns of refused old CRDs. An error would fail the change that fixes them."""
    unchanged = {kind.key: kind.document for kind in pairing.new}
    for kind in _one_of_each_crd(pairing.old):
        if not _is_legacy(kind) and unchanged.get(kind.key) != kind.document:
            for error in _errors(kind, side)[:1]:
                message = f"The old CRD of {kind.name} is refused: {full_message(error.to_json())}"
                yield codes.OLD_CRD_REFUSED.at(message, file=kind.file or None, line=error.line)


def _one_of_each_crd(kinds: list[Kind]) -> Iterable[Kind]:
    stored_last = sorted(kinds, key=lambda kind: bool(kind.storage))
    return {(x.group, x.name, x.file, x.line): x for x in stored_last if x.format == "crd"}.values()


def _is_legacy(kind: Kind) -> bool:
    return text(value_at(kind.document, ["apiVersion"])).endswith("/v1beta1")


def _errors(kind: Kind, side: Side) -> list[Finding]:
    if side.document_of is None:
        return []
    from schemas.check.crds import check_crd
    from schemas.check.kinds import crd_refusals

    if any(each.code is TEMPLATE_RECOVERED and each.file == kind.file for each in side.findings):
        return crd_refusals(kind)
    verdict = check_crd(Document(kind.document, kind.file), strict=True)
    # Only an error is worth reading the file again, for its line.
    if has_errors(verdict.findings) and (written := side.document_of(kind)):
        verdict = check_crd(*written, strict=True)
    return [each for each in verdict.findings if each.severity == "error"]
