"""What heads a check's or a dry run's results, on the pages and in the commands."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import TypeVar

from schemas.json_types import JsonValue, mapping, sequence, text
from schemas.reports import full_message

NOT_JUDGED = "not judged"
_TONES = {"refused": "error", "not valid": "error", NOT_JUDGED: "warning"}

Verdict = TypeVar("Verdict", bound=Mapping[str, object])


def verdict_of(result: Mapping[str, JsonValue]) -> dict[str, str]:
    """The `title`, `verdict` and `tone` of one CRD's or object's JSON, and its chief `detail`."""
    is_crd = "accepted" in result
    place = ":".join(str(result[key]) for key in ("file", "line") if result[key])
    title = text(result["name"]) if is_crd else f"{result['kind']} {result['name']}".strip()
    findings = list(map(mapping, sequence(result["findings"])))
    unjudged = [each for each in findings if each.get("gap") in ("unread", "unjudged")]
    errors = [each for each in findings if each["severity"] == "error" and "gap" not in each]
    if errors:
        verdict = "refused" if is_crd else "not valid"
    elif result.get("checked") == "none" or result.get("valid") is False:
        verdict = NOT_JUDGED
    else:
        verdict = NOT_JUDGED if unjudged else "accepted" if is_crd else "valid"
    return {
        "title": title or place,
        "place": place,
        "verdict": verdict,
        "tone": _TONES.get(verdict, "good"),
        "detail": next(map(full_message, errors or unjudged), ""),
    }


def headline(verdicts: Sequence[Mapping[str, object]], noun: str) -> str:
    """A count of verdicts, as "15 CRDs: 1 refused, 14 accepted"."""
    counts = Counter(each["verdict"] for each in worst_first(verdicts))
    parts = ", ".join(f"{count:,} {word}" for word, count in counts.items())
    return f"{len(verdicts):,} {noun}{'' if len(verdicts) == 1 else 's'}: {parts}"


def worst_first(verdicts: Sequence[Verdict]) -> list[Verdict]:
    """The verdicts with errors first and passes last."""
    return sorted(verdicts, key=lambda each: ("error", "warning", "good").index(each["tone"]))
