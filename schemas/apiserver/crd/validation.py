"""Runs the API server's checks on a decoded v1 CRD."""

from typing import TYPE_CHECKING

from schemas.apiserver.crd import codes
from schemas.apiserver.crd.conversion import conversion_problems
from schemas.apiserver.crd.decoding import Decoded
from schemas.apiserver.crd.identity import identity_problems
from schemas.apiserver.crd.messages import refusal
from schemas.apiserver.crd.versions import VersionsCheck
from schemas.apiserver.release import Release
from schemas.json_types import mapping
from schemas.problems import Problem

if TYPE_CHECKING:
    from schemas.apiserver.crd.old_crd import OldCrd

_NO_PRESERVING = (
    "v1 does not allow `preserveUnknownFields: true`. Remove it, and set "
    "`x-kubernetes-preserve-unknown-fields: true` in the schema where it is needed."
)


class CrdCheck:
    """What the server objects to in a CRD, as a create, or as an update of `old`."""

    def __init__(self, decoded: Decoded, old: "OldCrd | None" = None) -> None:
        self._crd, self._old = decoded.crd, old
        self._versions = VersionsCheck(decoded, old)
        # By its index, each version's schemas, root first.
        self.schemas = {index: each.nodes for index, each in self._versions.schemas.items()}

    def problems(self, release: Release) -> list[Problem]:
        spec = mapping(self._crd.get("spec"))
        problems = list(identity_problems(self._crd, release))
        if spec.get("preserveUnknownFields"):
            problems += [refusal(codes.VERSIONS, _NO_PRESERVING, "spec", "preserveUnknownFields")]
        problems += [*self._versions.problems(release), *conversion_problems(spec)]
        if "conversion" in spec:
            from schemas.apiserver.crd.ca_bundle import ca_bundle_problems

            problems += ca_bundle_problems(self._crd, self._old, release)
        if self._old is None:
            return problems
        from schemas.apiserver.crd.update import as_update

        return list(as_update(problems, self._crd, self._old, release))
