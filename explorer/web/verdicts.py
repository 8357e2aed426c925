"""What the Check and Dry run pages show of a result alike."""

from collections import Counter
from typing import Any

from explorer.web.base import by_severity
from schemas.dry_run.summary import headline, verdict_of, worst_first


def shown_results(answer: dict[str, Any], noun: str) -> dict[str, Any]:
    """The context for the summary, the account and the `results`, each of which has an `id`."""
    results = []
    for number, result in enumerate(answer["results"], 1):
        findings = by_severity(result["findings"])
        severities = Counter(finding["severity"] for finding in findings).items()
        own = {"id": f"result-{number}", "findings": findings, "severities": severities}
        results.append(result | verdict_of(result) | own)
    if not answer["passed"] and all(each["tone"] == "good" for each in results):
        # No green where something that could change the verdict was left out.
        results = [each | {"is_doubted": True} for each in results]
    return {
        "results": results,
        "headline": headline(results, noun) if results[1:] else "",
        "leads": [
            {**each, "verdict": f"is {each['verdict']}"}
            for each in worst_first(results)
            if each["tone"] != "good"
        ],
        "coverage": answer["coverage"],
        "findings": by_severity(each for each in answer["findings"] if each["severity"] != "info"),
        # The notes on what was left out are in the account.
        "notes": [
            each for each in answer["findings"] if each["severity"] == "info" and "gap" not in each
        ],
    }
