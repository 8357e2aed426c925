"""What a review answers."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace

from schemas.coverage import concluded
from schemas.findings import BLOCKING_GAPS, Finding
from schemas.generators.codes import CRD_FILE_EXTRA, CRD_FILE_MISSING, CRD_STALE
from schemas.json_types import JsonObject
from schemas.linting import Placed
from schemas.project_file.ignores import Ignores
from schemas.review.examining import Examined

_STALE = (CRD_STALE, CRD_FILE_MISSING, CRD_FILE_EXTRA)


@dataclass(frozen=True)
class Reviewed:
    """The findings that count, and how many others there were."""

    findings: list[Placed]
    examined: Examined
    has_base: bool
    # The errors and warnings that the base has too.
    known: int
    ignores: Ignores
    # The least severity that does not pass.
    fail_on: str = "error"

    def noting(self, findings: Iterable[Finding]) -> "Reviewed":
        return replace(self, findings=[*self.findings, *(Placed(each, []) for each in findings)])

    def to_json(self) -> JsonObject:
        examined = self.examined
        findings = [each.finding for each in self.findings]
        severities = Counter[str](each.severity for each in findings)
        summary: JsonObject = {
            "crds": len(examined.names),
            "samples": examined.samples,
            "errors": severities["error"],
            "warnings": severities["warning"],
            "notes": severities["info"],
            "stale": sum(each.code in _STALE for each in findings),
            "breaking": sum(map(_is_breaking, findings)) if self.has_base else None,
            "in_base": self.known if self.has_base else None,
            "ignored": len(self.ignores.ignored),
            "in_other_types": dict(sorted(examined.in_other_types.items())),
            "fixable": sum(any(x.is_safe and x.edits for x in each.fixes) for each in findings),
        }
        result: JsonObject = {
            "kubernetes": [str(each) for each in examined.releases],
            "findings": [
                finding.to_json() | {"places": [each._asdict() for each in places]}
                for finding, places in sorted(self.findings, key=lambda each: _order(each.finding))
            ],
            "summary": summary,
            "reviewed": [
                *({"name": name, "file": None} for name in examined.names),
                *({"name": file, "file": file} for file in dict.fromkeys(examined.tried.files)),
            ],
            "ignored": self.ignores.ignored,
        }
        return concluded(result, examined.basis, failed=bool(severities[self.fail_on]))


def _is_breaking(finding: Finding) -> bool:
    # The comparison is loaded only for a review that has a base.
    from schemas.diff.codes import ChangeCode

    return isinstance(finding.code, ChangeCode)


def _order(finding: Finding) -> tuple[int, str, str, int]:
    """What to mend first. Stale files come after the errors, as mending those changes them."""
    code = finding.code
    if code.gap in BLOCKING_GAPS:
        rank = 0
    elif code.severity == "error":
        rank = 2 if code in _STALE else 1
    elif code.severity == "warning":
        rank = 3 if finding.proof else 4
    else:
        rank = 5
    return rank, code.name, finding.file or "", finding.line or 0
