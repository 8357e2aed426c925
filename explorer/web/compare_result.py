"""A comparison as the Compare page shows it, and the reports that the page downloads."""

import json
from collections.abc import Mapping

from django.http import HttpResponse

from explorer.models import Release
from explorer.services.ci_reports import ci_report
from explorer.services.options import Files, bad_argument
from explorer.web.base import by_severity
from schemas.diff import codes
from schemas.diff.accepted_changes import with_entries_added
from schemas.diff.changes import Change, Comparison
from schemas.diff.examples import PLACES_PER_DIFFERENCE, may_have_example
from schemas.diff.grouping import Difference, Section, sections
from schemas.diff.reports import (
    as_findings,
    headline,
    manifests_line,
    outcome_in_words,
    write_report,
)
from schemas.documents import decode, write_yaml
from schemas.reports import sarif_log

# For `old` and `new`, the release in the catalog that the side is, if it is one.
_Stored = dict[str, Release | None]
# Of what does not break.
_ENTRIES_SHOWN = 100
_CHANGES_SHOWN = 20
# With more sections than this, a summary leads to each that breaks.
_SHORT = 2
_FILE_NAMES = {"markdown": "changes.md", "accept": "accepted.yaml"}
_FILE_NAMES |= {"json": "changes.json", "sarif": "changes.sarif", "junit": "changes.xml"}
_ONLY_IN_OLD = (codes.FIELD_REMOVED, codes.FIELD_UNDECLARED, codes.STORAGE_PRUNES)


def result_context(comparison: Comparison, stored: _Stored) -> dict[str, object]:
    """The context of compare/result.html, which has every breaking change at every path."""
    numbers = {id(change): number for number, change in enumerate(comparison.changes)}
    groups, found = [], sections(comparison.changes)
    for number, section in enumerate(found):
        entries = section.entries if section.code.breaking else section.entries[:_ENTRIES_SHOWN]
        shown = [_entry(each, numbers, stored) for each in entries]
        more = len(section.entries) - len(entries)
        groups.append({"id": f"c{number}", "section": section, "entries": shown, "more": more})
    conclusion, summary = comparison.conclusion, comparison.summary
    findings = map(with_editor, comparison.listed_findings)
    is_green = conclusion["passed"] and (
        comparison.gate != "changes" or not summary["hidden_breaking"]
    )
    return {
        "in_editor": True,
        "verdict": headline(comparison),
        "tone": "accepted" if is_green else "refused" if comparison.fails else "",
        "summary": summary,
        "coverage": conclusion["coverage"],
        "leads": _leads(comparison, found) if comparison.gate == "changes" else [],
        "groups": groups,
        "findings": by_severity(findings),
        "manifests": [
            each.to_json() | {"words": outcome_in_words(each)}
            for each in comparison.manifests or ()
            if comparison.gate == "changes" or each.outcome not in ("unchanged", "skipped")
        ],
        "manifests_line": comparison.manifests and manifests_line(comparison.manifests),
        "deprecations": comparison.deprecations.items(),
        "is_harmed": comparison.gate == "manifests" and bool(comparison.harmed),
        "is_gate": comparison.gate == "manifests",
        "outcome": {"findings": as_findings(comparison)},
    }


def download(comparison: Comparison, form: str, accepted: Files) -> HttpResponse:
    """A report as a file. That of the changes to accept starts with those accepted so far."""
    if form not in _FILE_NAMES:
        raise bad_argument(f"format must be one of {', '.join(_FILE_NAMES)}.")
    if form in ("json", "sarif"):
        whole = comparison.to_json() if form == "json" else sarif_log(as_findings(comparison))
        report = json.dumps(whole, indent=2)
    elif form == "junit":
        report = ci_report({"findings": as_findings(comparison)}, form).content
    else:
        report = write_report(comparison, form)
    if form == "accept":
        earlier = "\n---\n".join(decode(file.read(), file.name) for file in accepted)
        report = with_entries_added(earlier, report)
    headers = {"Content-Disposition": f'attachment; filename="{_FILE_NAMES[form]}"'}
    return HttpResponse(report, "text/plain; charset=utf-8", headers=headers)


def with_editor(finding: Mapping[str, object]) -> dict[str, object]:
    """Adds the editor of a finding's side, since both sides may have a file of one name."""
    return {**finding, "editor": finding.get("side") and f"{finding['side']}-"}


def _leads(comparison: Comparison, found: list[Section]) -> list[dict[str, str]]:
    leads = [
        {"id": f"c{n}", "title": each.code.name, "verdict": f"{each.count:,}", "tone": "error"}
        for n, each in enumerate(found)
        if each.status == "breaking"
    ]
    hurt = [each for each in comparison.manifests or () if each.outcome in ("refused", "pruned")]
    if hurt:
        verdict = f"{len(hurt):,} refused or pruned"
        leads.append({"id": "tried", "title": "Manifests", "verdict": verdict, "tone": "error"})
    return leads if len(leads) > _SHORT else []


def _entry(entry: Difference, numbers: dict[int, int], stored: _Stored) -> dict[str, object]:
    example, is_whole = entry.example, entry.changes[0].breaking
    changes = entry.changes if is_whole else entry.changes[:_CHANGES_SHOWN]
    provable = [numbers[id(change)] for change in filter(may_have_example, entry.changes)]
    return {
        "what": entry.what,
        "changes": [_change(change, stored) for change in changes],
        "more": len(entry.changes) - len(changes),
        "example": example,
        "object": example and write_yaml(example.object),
        "stored": example and example.stored and write_yaml(example.stored),
        "provable": ",".join(map(str, provable[:PLACES_PER_DIFFERENCE])),
    }


def _change(change: Change, stored: _Stored) -> dict[str, object]:
    """Each place links to the side that has the field, by that side's group and version."""
    is_old = change.code in _ONLY_IN_OLD or change.side == "old"
    release = stored["old" if is_old else "new"]
    source = {"source": str(release.source), "release": release.name} if release else {}
    places = []
    for place in change.places if change.breaking else change.places[:1]:
        kind = place.old if is_old else place.new
        own = {"group": kind.group, "version": kind.version, "kind": kind.name}
        link = place.to_json() | own | source if source else None
        places.append(place.to_json() | {"link": link})
    is_in_editor = change.line and not stored[change.side]
    return {
        "place": places[0],
        "others": places[1:],
        "unlisted": len(change.places) - len(places),
        "definition": change.definition,
        "file": change.file,
        "line": change.line if is_in_editor else None,
        "editor": f"{change.side}-",
    }
