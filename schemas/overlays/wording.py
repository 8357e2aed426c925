"""An answer about overlays, arranged for people. It reads the JSON, less what is ignored."""

from collections.abc import Mapping
from itertools import groupby
from typing import NamedTuple

from schemas.json_types import JsonObject, mapping, mappings, names, text
from schemas.merge.codes import DATA_LOST
from schemas.overlays.codes import REPLACED
from schemas.reports import findings_in

_OF_A_LOSS = (DATA_LOST.name, REPLACED.name)


class Group(NamedTuple):
    """The losses that one line of a patch causes in one object."""

    target: str
    kustomizations: list[str]
    # That of the first loss, for its place, severity and code.
    finding: JsonObject
    losses: list[JsonObject]
    why: str
    fixes: list[str]


def groups_in(answer: Mapping[str, object]) -> list[Group]:
    """Warnings come first."""
    groups = []
    for result in mappings(answer["results"]):
        told = (each for each in mappings(result["findings"]) if each["code"] in _OF_A_LOSS)
        findings = {(text(each["path"]), str(each["line"])): each for each in told}
        kept = [
            (finding, each)
            for each in mappings(result["losses"])
            if (finding := findings.get((text(each["path"]), str(each["patch_line"]))))
        ]
        for (_, why), run in groupby(kept, lambda x: (x[1]["patch_line"], text(x[1]["why"]))):
            pairs = list(run)
            losses = [loss for _, loss in pairs]
            fixes = dict.fromkeys(text(x["title"]) for y in losses for x in mappings(y["fixes"]))
            target, built_by = text(result["target"]), names(result["kustomizations"])
            groups.append(Group(target, built_by, pairs[0][0], losses, why, list(fixes)))
    return sorted(groups, key=lambda each: each.finding["severity"] != "warning")


def other_findings(answer: Mapping[str, object]) -> list[Mapping[str, object]]:
    """Those that are no loss. What one line of a patch does to many objects is said once."""
    others = (each for each in findings_in(answer) if each["code"] not in _OF_A_LOSS)
    return list({(x["file"], x["line"], x["message"]): x for x in others}.values())


def headline(answer: Mapping[str, object], groups: list[Group]) -> str:
    summary = mapping(answer["summary"])
    silent, asked = (
        sum(len(each.losses) for each in groups if each.finding["code"] == code)
        for code in _OF_A_LOSS
    )
    if silent:
        verdict = f"{_counted(silent, 'item or field is', 'items or fields are')} silently dropped."
    elif mapping(answer["coverage"])["complete"]:
        verdict = f"Nothing {'else ' * bool(answer.get('ignored'))}is silently dropped."
    else:
        verdict = "Not all could be followed, so more may be dropped."
    replaced = f" An explicit replace drops {asked:,}{' more' * bool(silent)}." * bool(asked)
    builds = _counted(summary["kustomizations"], "kustomization", "kustomizations")
    patches = _counted(summary["patches"], "patch", "patches")
    return f"{verdict}{replaced} Followed {builds} and {patches}."


def _counted(count: object, one: str, many: str) -> str:
    return f"{count:,} {one if count == 1 else many}"
