"""Withholds a pass when the CRD that was read may not be the one that gets installed."""

from collections.abc import Iterable

from schemas.check.codes import UNCERTAIN
from schemas.findings import Finding

# By name, as kustomizations are built in a layer above this one.
_OF_ANY_CRD = ("kustomization-not-applied", "kustomizations-differ")
_OF_ITS_FILE = ("template-incomplete",)


class Doubts:
    """Notes which kustomizations and templates could not be followed when files were read."""

    def __init__(self, findings: Iterable[Finding]) -> None:
        self._causes: dict[str | None, Finding] = {}
        for each in findings:
            if each.code.name in _OF_ANY_CRD + _OF_ITS_FILE:
                self._causes.setdefault(each.file if each.code.name in _OF_ITS_FILE else None, each)

    def on(self, crd_file: str, file: str, line: int | None) -> list[Finding]:
        """The warning, if any, for a result at `file` and `line` that uses a CRD in `crd_file`."""
        cause = self._causes.get(crd_file) or self._causes.get(None)
        if cause is None:
            return []
        message = f"The CRD was used as it is written, since {cause.file} could not be followed."
        return [UNCERTAIN.at(message, file=file, line=line)]
