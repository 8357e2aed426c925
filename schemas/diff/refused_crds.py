"""Reports the CRDs of either side that the API server refuses."""

from collections.abc import Iterable, Iterator, Sequence

from schemas.apiserver.crd import codes as crd_codes
from schemas.apiserver.release import Release
from schemas.diff import codes
from schemas.diff.changes import Change, Delta, KindPath
from schemas.diff.kind_pairing import Pairing
from schemas.diff.sides import Side
from schemas.documents import Document, Pointer
from schemas.findings import Finding
from schemas.json_types import text, value_at
from schemas.loaders.codes import TEMPLATE_RECOVERED
from schemas.model import Kind
from schemas.reports import full_message

# These have changes of their own, such as scope-changed and version-removed.
_REPORTED_AS_CHANGES = (crd_codes.IMMUTABLE, crd_codes.STORED_VERSION)


def update_refusals(
    pairing: Pairing, side: Side, releases: Sequence[Release]
) -> tuple[list[Change], list[Finding]]:
    """A change for each error of each new CRD as an update, and the names that it will not get.

    A v1beta1 CRD is passed over if the old one is v1beta1 too.
    """
    modern = [kind for kind in pairing.old if kind.format == "crd" and not _is_legacy(kind)]
    installed, kinds = {_name(kind): kind for kind in modern}, {kind.name for kind in modern}
    changes, findings = [], []
    for kind in _one_of_each_crd(pairing.new):
        if _is_legacy(kind) and kind.name not in kinds:
            continue
        old = installed.get(_name(kind)) if _name(kind) else None
        for each in _objections(kind, side, releases, old):
            if each.severity != "error":
                findings.append(each)
                continue
            what = f"The CRD is refused: {full_message(each.to_json()).removesuffix('.')}"
            delta = Delta(codes.CRD_REFUSED, what, each.path, each.code.name)
            changes += [
                Change(delta, (KindPath(kind, kind),), file=kind.file or None, line=each.line)
            ]
    return changes, findings


def refused_before(pairing: Pairing, side: Side, releases: Sequence[Release]) -> Iterator[Finding]:
    """Warns of refused old CRDs. An error would fail the change that fixes them."""
    unchanged = {kind.key: kind.document for kind in pairing.new}
    for kind in _one_of_each_crd(pairing.old):
        if not _is_legacy(kind) and unchanged.get(kind.key) != kind.document:
            for error in _objections(kind, side, releases)[:1]:
                message = f"The old CRD of {kind.name} is refused: {full_message(error.to_json())}"
                yield codes.OLD_CRD_REFUSED.at(message, file=kind.file or None, line=error.line)


def _one_of_each_crd(kinds: list[Kind]) -> Iterable[Kind]:
    stored_last = sorted(kinds, key=lambda kind: bool(kind.storage))
    return {(x.group, x.name, x.file, x.line): x for x in stored_last if x.format == "crd"}.values()


def _is_legacy(kind: Kind) -> bool:
    return text(value_at(kind.document, ["apiVersion"])).endswith("/v1beta1")


def _name(kind: Kind) -> str:
    return text(value_at(kind.document, ("metadata", "name")))


def _objections(
    kind: Kind, side: Side, releases: Sequence[Release], old: Kind | None = None
) -> list[Finding]:
    if side.document_of is None:
        return []
    from schemas.apiserver.crd.installed import Installed
    from schemas.check.crds import check_crd
    from schemas.check.kinds import crd_refusals

    if any(each.code is TEMPLATE_RECOVERED and each.file == kind.file for each in side.findings):
        return list(dict.fromkeys(x for each in releases for x in crd_refusals(kind, each)))
    installed = Installed(old.document) if old else None

    def found_in(document: Document, base: Pointer = ()) -> list[Finding]:
        return [
            each
            for each in check_crd(document, base, True, None, "none", releases, installed).findings
            if each.severity == "error" or each.code is crd_codes.NAMES_NOT_ACCEPTED
            if each.code not in _REPORTED_AS_CHANGES
        ]

    found = found_in(Document(kind.document, kind.file))
    # Only an objection is worth reading the file again, for its line.
    return found_in(*written) if found and (written := side.document_of(kind)) else found
