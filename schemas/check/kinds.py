"""What the API server says of the CRD behind a kind, for the jobs that only use its schema."""

from dataclasses import replace
from functools import lru_cache

from schemas.apiserver.crd import V1, codes
from schemas.apiserver.release import MODELLED_RELEASE, Release
from schemas.check.crds import check_crd
from schemas.documents import Document
from schemas.findings import Finding
from schemas.json_types import JsonObject, value_at
from schemas.model import Kind

_CACHED_CRDS = 256


def crd_refusals(kind: Kind, release: Release = MODELLED_RELEASE) -> list[Finding]:
    """The errors for which `kubectl apply` would fail on the kind's CRD. See `crd_findings`."""
    return [each for each in crd_findings(kind, release) if each.severity == "error"]


def crd_findings(kind: Kind, release: Release = MODELLED_RELEASE) -> list[Finding]:
    """The CRD's errors, and then its unknown fields that the server ignores, at its first line.

    Only a v1 CRD has any. A missing name and the conversion webhook are not held against it, as
    Helm or kustomize often supply them. Each CRD is checked once, whichever version asks.
    """
    if kind.format != "crd" or kind.document.get("apiVersion", V1) != V1:
        return []
    return [
        replace(each, file=kind.file, line=kind.line)
        for each in _cached(_ByIdentity(kind.document), release)
    ]


class _ByIdentity:
    """A cache's key that stands for one very object, and keeps it alive."""

    def __init__(self, crd: JsonObject) -> None:
        self.crd = crd

    def __hash__(self) -> int:
        return id(self.crd)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _ByIdentity) and other.crd is self.crd


@lru_cache(maxsize=_CACHED_CRDS)
def _cached(key: _ByIdentity, release: Release) -> list[Finding]:
    is_named = value_at(key.crd, ("metadata", "name"))
    verdict = check_crd(Document(key.crd, ""), strict=True, lint="none", releases=(release,))
    return [
        each
        for each in verdict.findings
        if (each.severity == "error" or each.code is codes.UNKNOWN_FIELD)
        and each.code is not codes.CONVERSION
        and (is_named or each.code is not codes.METADATA)
    ]
