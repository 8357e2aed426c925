"""A review's JSON in words, for the command and the page."""

from collections.abc import Mapping
from typing import NamedTuple

from schemas.json_types import JsonObject, mapping, mappings, text
from schemas.words import first_few


class Verdict(NamedTuple):
    word: str
    sentence: str

    @property
    def tone(self) -> str:
        return {"Ready": "good", "Not ready": "error"}.get(self.word, "warning")


def verdict_of(answer: Mapping[str, object]) -> Verdict:
    """Follows `passed`, which `--fail-on` may have changed."""
    summary = mapping(answer["summary"])
    new = "new " * (summary["in_base"] is not None)
    faults = _counted(summary, errors=f"{new}error", warnings=f"{new}warning")
    read = _counted(summary, crds="CRD", samples="sample")
    sentence = f"{' and '.join(faults) or f'No {new}error or warning'} in {' and '.join(read)}."
    if not read:
        sentence = f"{' and '.join(faults) or 'No error'}, and no CRD is left."
    if breaking := _counted(summary, breaking="breaking change"):
        sentence += f" The errors include {breaking[0]}."
    if summary["stale"]:
        sentence += " The committed CRDs are stale."
    if not mapping(answer["coverage"])["complete"]:
        return Verdict("Not ready", f"{sentence} Not all of it could be judged.")
    if not answer["passed"]:
        return Verdict("Not ready", sentence)
    return Verdict("Ready, with warnings" if summary["warnings"] else "Ready", sentence)


def not_listed(answer: Mapping[str, object]) -> str:
    """A sentence on the findings that were only counted, if there were any."""
    summary = mapping(answer["summary"])
    others = sum(x for x in mapping(summary["in_other_types"]).values() if isinstance(x, int))
    counts = (
        (summary["in_base"], "that the base has too"),
        (summary["ignored"], "ignored"),
        (others, "inside other people's types"),
    )
    parts = ", ".join(f"{count:,} {what}" for count, what in counts if count)
    return parts and f"Not listed: {parts}."


def by_code(answer: Mapping[str, object]) -> list[list[JsonObject]]:
    """The findings of each code, with what to mend first at the start."""
    groups: dict[object, list[JsonObject]] = {}
    for each in mappings(answer["findings"]):
        groups.setdefault((each["code"], each["severity"]), []).append(each)
    return list(groups.values())


def reach_of(finding: Mapping[str, object]) -> str:
    """The kinds that have a finding, and at how many paths."""
    places = mappings(finding.get("places"))
    kinds = first_few(dict.fromkeys(filter(None, (text(each["kind"]) for each in places))), 2)
    paths = len({text(each["path"]) for each in places})
    return kinds + f", at {paths:,} paths" * (paths > 1)


def _counted(summary: JsonObject, **nouns: str) -> list[str]:
    counts = ((summary[key], noun) for key, noun in nouns.items())
    return [f"{count:,} {noun}{'s' * (count != 1)}" for count, noun in counts if count]
