"""Whether the API server takes a side's CRDs at all."""

from collections.abc import Iterable, Iterator

from schemas.diff import codes
from schemas.diff.changes import Change, Delta, Place
from schemas.diff.sides import Side
from schemas.documents import Document
from schemas.findings import Finding
from schemas.loaders.codes import TEMPLATE_RECOVERED
from schemas.model import Kind, text
from schemas.reports import full_message


def refused_changes(old: list[Kind], new: list[Kind], side: Side) -> Iterator[Change]:
    """A change for each error of each new CRD. Between two v1beta1 CRDs there is none."""
    modern = {kind.name for kind in old if kind.format == "crd" and not _is_legacy(kind)}
    for kind in _one_of_each_crd(new):
        if _is_legacy(kind) and kind.name not in modern:
            continue
        for error in _errors(kind, side):
            what = f"The CRD is refused: {full_message(error.to_json()).removesuffix('.')}"
            delta = Delta(codes.CRD_REFUSED, what, error.path, error.code.name)
            yield Change(delta, (Place(kind, kind),), file=kind.file or None, line=error.line)


def refused_before(old: list[Kind], new: list[Kind], side: Side) -> Iterator[Finding]:
    """Only a warning, or the change that mends a CRD could never pass."""
    unchanged = {kind.key: kind.document for kind in new}
    for kind in _one_of_each_crd(old):
        if not _is_legacy(kind) and unchanged.get(kind.key) != kind.document:
            for error in _errors(kind, side)[:1]:
                message = f"The old CRD of {kind.name} is refused: {full_message(error.to_json())}"
                yield codes.OLD_CRD_REFUSED.at(message, file=kind.file or None, line=error.line)


def _one_of_each_crd(kinds: list[Kind]) -> Iterable[Kind]:
    stored_last = sorted(kinds, key=lambda kind: bool(kind.storage))
    return {(x.group, x.name, x.file, x.line): x for x in stored_last if x.format == "crd"}.values()


def _is_legacy(kind: Kind) -> bool:
    return text(kind.document.get("apiVersion")).endswith("/v1beta1")


def _errors(kind: Kind, side: Side) -> list[Finding]:
    if side.home is None:
        return []
    from schemas.check.crds import check_crd
    from schemas.check.kinds import crd_refusals

    if any(each.code is TEMPLATE_RECOVERED and each.file == kind.file for each in side.findings):
        return crd_refusals(kind)
    verdict = check_crd(Document(kind.document, kind.file), strict=True)
    # Only an error is worth reading the file again, for its line.
    if any(each.severity == "error" for each in verdict.findings) and (home := side.home(kind)):
        verdict = check_crd(*home, strict=True)
    return [each for each in verdict.findings if each.severity == "error"]
