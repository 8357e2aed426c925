"""What the API server says of the CRD behind a kind, for the jobs that only use its schema."""

from collections.abc import Iterable
from dataclasses import replace
from threading import Lock

import orjson

from schemas.apiserver.crd import V1, codes
from schemas.apiserver.release import MODELLED_RELEASE, Release
from schemas.caching import FEWEST_BYTES, lent_cache
from schemas.documents import Document
from schemas.findings import Finding
from schemas.json_types import JsonObject, value_at
from schemas.model import Kind
from schemas.parallel import spread

_CACHED_CRDS = 256
_SECONDS_A_BYTE = 1e-7

# By a CRD's id. An entry holds its CRD, so no other can come to have the same id.
_checked: dict[tuple[int, Release], tuple[JsonObject, list[Finding]]] = {}
_lock = Lock()


def crd_refusals(kind: Kind, release: Release = MODELLED_RELEASE) -> list[Finding]:
    """The errors for which `kubectl apply` would fail on the kind's CRD. See `crd_findings`."""
    return [each for each in crd_findings(kind, release) if each.severity == "error"]


def crd_findings(kind: Kind, release: Release = MODELLED_RELEASE) -> list[Finding]:
    """The CRD's errors, and then its unknown fields that the server ignores, at its first line.

    Only a v1 CRD has any. A missing name and the conversion webhook are not held against it, as
    Helm or kustomize often supply them. Each CRD is checked once, whichever version asks.
    """
    return findings_of_crds([kind], release)[0]


def findings_of_crds(kinds: Iterable[Kind], release: Release) -> list[list[Finding]]:
    """`crd_findings` of each kind, from several cores where there are workers."""
    kinds = list(kinds)
    crds = {
        id(kind.document): kind.document
        for kind in kinds
        if kind.format == "crd" and kind.document.get("apiVersion", V1) == V1
    }
    if not crds:
        return [[] for _ in kinds]
    found = {key: known[1] for key in crds if (known := _checked.get((key, release)))}
    if new := [crd for key, crd in crds.items() if key not in found]:
        found |= _check_all(new, release)
        for crd in new:
            remember_findings(crd, release, found[id(crd)])
    return [
        [replace(x, file=kind.file, line=kind.line) for x in found.get(id(kind.document), ())]
        for kind in kinds
    ]


def remember_findings(crd: JsonObject, release: Release, findings: list[Finding]) -> None:
    """Keeps a CRD's `crd_findings`, which another process may have worked out."""
    with _lock:
        _checked[id(crd), release] = crd, findings
        if len(_checked) > _CACHED_CRDS:
            del _checked[next(iter(_checked))]


def _check_all(crds: list[JsonObject], release: Release) -> dict[int, list[Finding]]:
    """The cache holds only that a CRD has no findings, as is so for nearly all."""
    cache, purpose = lent_cache(), f"accepted by {release}"
    found: dict[int, list[Finding]] = {}
    missing: list[tuple[JsonObject, bytes]] = []
    for crd in crds:
        written = _as_json(crd) if cache else b""
        if cache and len(written) >= FEWEST_BYTES and cache.get(purpose, written):
            found[id(crd)] = []
        else:
            missing.append((crd, written))
    if not missing:
        return found
    # Imported here, and before any worker starts: the cache may spare all of it.
    from schemas.check.crds import check_crd

    def check(each: tuple[JsonObject, bytes]) -> list[Finding]:
        crd, written = each
        verdict = check_crd(
            Document(crd, ""), strict=True, lint="none", releases=(release,), warns_of_size=False
        )
        findings = [x for x in verdict.findings if _is_held_against(crd, x)]
        if cache and len(written) >= FEWEST_BYTES and not findings:
            cache.put(purpose, written, b"yes")
        return findings

    # The largest first, so that the workers end together.
    missing.sort(key=lambda each: -len(each[1]))
    results = spread(check, missing, lambda each: len(each[1]) * _SECONDS_A_BYTE)
    return found | {id(crd): result for (crd, _), result in zip(missing, results, strict=True)}


def _as_json(crd: JsonObject) -> bytes:
    try:
        return orjson.dumps(crd)
    except orjson.JSONEncodeError:
        return b""


def _is_held_against(crd: JsonObject, finding: Finding) -> bool:
    if finding.code is codes.METADATA and not value_at(crd, ("metadata", "name")):
        return False
    is_fault = finding.severity == "error" or finding.code is codes.UNKNOWN_FIELD
    return is_fault and finding.code is not codes.CONVERSION
