"""What the Check and Dry run pages show of a result alike."""

from collections import Counter
from collections.abc import Mapping, Sequence

from explorer.web.base import Context, by_severity
from schemas.dry_run.summary import headline, verdict_of, worst_first
from schemas.json_types import JsonObject, mappings


def shown_results(
    answer: JsonObject, noun: str, extras: Sequence[Mapping[str, object]] = ()
) -> Context:
    """The context for the summary, the account and the `results`, each with its `extras`."""
    results: list[Context] = []
    for index, result in enumerate(mappings(answer["results"])):
        findings = by_severity(mappings(result["findings"]))
        severities = Counter(finding["severity"] for finding in findings).items()
        own = {"id": f"result-{index + 1}", "findings": findings, "severities": severities}
        results.append({**result, **verdict_of(result), **own, **(extras[index] if extras else {})})
    if not answer["passed"] and all(each["tone"] == "good" for each in results):
        # No green where something that could change the verdict was left out.
        results = [each | {"is_doubted": True} for each in results]
    findings = mappings(answer["findings"])
    return {
        "results": results,
        "headline": headline(results, noun) if results[1:] else "",
        "leads": [
            {**each, "verdict": f"is {each['verdict']}"}
            for each in worst_first(results)
            if each["tone"] != "good"
        ],
        "coverage": answer["coverage"],
        "findings": by_severity(each for each in findings if each["severity"] != "info"),
        # The notes on what was left out are in the account.
        "notes": [each for each in findings if each["severity"] == "info" and "gap" not in each],
    }
