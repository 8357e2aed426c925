"""The CRD that an update replaces, as the server holds it."""

from functools import cached_property

from schemas.apiserver.crd.old_crd import OldCrd
from schemas.apiserver.crd.validation import CrdCheck
from schemas.apiserver.release import ByRelease, Release
from schemas.problems import Problem, refuses


class Installed(OldCrd):
    """An old CRD, which is itself checked only if an update has a fault that it might excuse."""

    def faults(self, release: Release) -> list[Problem]:
        return self._faults.at(release)

    @cached_property
    def _faults(self) -> ByRelease[list[Problem]]:
        unreadable = self._decoded.problems
        if refuses(unreadable):
            return ByRelease(lambda _: unreadable)
        return ByRelease(CrdCheck(self._decoded).problems)
