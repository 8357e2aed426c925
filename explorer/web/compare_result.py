"""A comparison as the Compare page shows it. Every breaking change is there, at every place."""

from typing import Any

from explorer.models import Release
from explorer.web.base import by_severity
from schemas.diff import Change, Comparison, accepting, codes, sections
from schemas.diff.accepted import extended
from schemas.diff.examples import PLACES_PER_DIFFERENCE, may_have_example
from schemas.diff.folding import Entry, Section
from schemas.diff.writing import OUTCOMES, Markdown, as_findings, headline, manifests_line

# Of what does not break.
_ENTRIES_SHOWN = 100
_CHANGES_SHOWN = 20
# With more sections than this, a summary leads to each that breaks.
_SHORT = 2
_ONLY_IN_OLD = (codes.FIELD_REMOVED, codes.FIELD_UNDECLARED, codes.STORAGE_PRUNES)


def result_context(
    comparison: Comparison, old: Release | None, new: Release | None, accepted: str
) -> dict[str, Any]:
    numbers = {id(change): number for number, change in enumerate(comparison.changes)}
    groups: list[dict[str, Any]] = []
    for number, section in enumerate(sections(comparison.changes)):
        is_whole = section.code.breaking
        entries = section.entries if is_whole else section.entries[:_ENTRIES_SHOWN]
        shown = [_entry(each, is_whole, numbers, old, new) for each in entries]
        more = len(section.entries) - len(entries)
        groups.append({"id": f"c{number}", "section": section, "entries": shown, "more": more})
    conclusion, summary = comparison.conclusion, comparison.summary
    findings = [with_editor(each) for each in conclusion["findings"] if each["code"] != "skipped"]
    is_green = conclusion["passed"] and not summary["hidden_breaking"]
    return {
        "in_editor": True,
        "verdict": headline(comparison),
        "tone": "accepted" if is_green else "refused" if comparison.fails else "",
        "summary": summary,
        "coverage": conclusion["coverage"],
        "leads": _leads(comparison, [(each["id"], each["section"]) for each in groups]),
        "groups": groups,
        "findings": by_severity(findings),
        "manifests": [
            each.to_json() | {"words": OUTCOMES[each.outcome]}
            for each in comparison.manifests or ()
        ],
        "manifests_line": comparison.manifests and manifests_line(comparison.manifests),
        "outcome": {
            "findings": as_findings(comparison),
            "changes.md": Markdown().written(comparison),
            "accepted.yaml": extended(accepted, accepting(comparison.changes)),
        },
    }


def with_editor(finding: dict[str, Any]) -> dict[str, Any]:
    """Both sides may have a file of one name."""
    return finding | {"editor": finding.get("side") and f"{finding['side']}-"}


def _leads(comparison: Comparison, groups: list[tuple[Any, Section]]) -> list[dict[str, Any]]:
    leads = [
        {"id": name, "title": section.code.name, "verdict": f"{section.count:,}", "tone": "error"}
        for name, section in groups
        if section.standing == "breaking"
    ]
    hurt = [each for each in comparison.manifests or () if each.outcome in ("refused", "pruned")]
    if hurt:
        verdict = f"{len(hurt):,} refused or pruned"
        leads.append({"id": "tried", "title": "Manifests", "verdict": verdict, "tone": "error"})
    return leads if len(leads) > _SHORT else []


def _entry(
    entry: Entry, is_whole: bool, numbers: dict[int, int], old: Release | None, new: Release | None
) -> dict[str, Any]:
    changes = entry.changes if is_whole else entry.changes[:_CHANGES_SHOWN]
    provable = [numbers[id(change)] for change in filter(may_have_example, entry.changes)]
    return {
        "what": entry.what,
        "changes": [_change(change, old, new) for change in changes],
        "more": len(entry.changes) - len(changes),
        "provable": ",".join(map(str, provable[:PLACES_PER_DIFFERENCE])),
    }


def _change(change: Change, old: Release | None, new: Release | None) -> dict[str, Any]:
    """Each place links to the side that has the field, by that side's group and version."""
    is_old = change.code in _ONLY_IN_OLD or change.side == "old"
    release = old if is_old else new
    source = {"source": str(release.source), "release": release.name} if release else {}
    places = []
    for place in change.places if change.breaking else change.places[:1]:
        kind = place.old if is_old else place.new
        own = {"group": kind.group, "version": kind.version, "kind": kind.name}
        places.append(place.to_json() | {"link": source and place.to_json() | own | source})
    is_in_editor = change.line and not (old if change.side == "old" else new)
    return {
        "place": places[0],
        "others": places[1:],
        "unlisted": len(change.places) - len(places),
        "definition": change.definition,
        "file": change.file,
        "line": change.line if is_in_editor else None,
        "editor": f"{change.side}-",
    }
