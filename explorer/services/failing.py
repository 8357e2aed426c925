"""The severity from which a finding fails a job, for the programs that run it in CI."""

from collections.abc import Mapping

from schemas.reports import findings_in

FAIL_ON = ("error", "warning")


def failing_on(severity: str, answer: Mapping[str, object]) -> dict[str, object]:
    """A job's JSON, which has not `passed` if it has a finding of that severity."""
    fails = any(finding["severity"] == severity for finding in findings_in(answer))
    return {**answer, "passed": answer["passed"] and not fails}
