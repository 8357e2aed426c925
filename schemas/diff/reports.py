"""Writes a comparison as plain text, as Markdown, and as findings for CI systems."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TypeVar

from schemas.coverage import coverage_in_words
from schemas.diff import codes
from schemas.diff.accepted_changes import write_accepted
from schemas.diff.changes import STATUSES, Change, Comparison, Example, ManifestImpact
from schemas.diff.grouping import Difference, Row, Section, sections
from schemas.documents import write_yaml
from schemas.findings import Finding, FindingJson
from schemas.json_types import JsonObject, mapping
from schemas.reports import FORMATS, code_block, code_span, findings_in, full_message

REPORT_FORMATS = ("text", "markdown", *FORMATS, "accept")

# How much of each section is written out unless everything is asked for.
LINES_SHOWN = {"breaking": 10, "accepted": 3, "harmless": 3}
ROWS_SHOWN = {"breaking": 4, "accepted": 3, "harmless": 3}
# With more breaking sections than this, each gets half the room.
CROWDED = 5
# A result of more lines than this starts with its summary.
LONG = 24
PATHS_SHOWN, KINDS_SHOWN, WHAT_CHARACTERS = 3, 6, 240
FINDINGS_SHOWN = 20

Item = TypeVar("Item")
_PLAIN = re.compile(r"[A-Za-z0-9 ,'()→-]*")


def write_report(comparison: Comparison, form: str | None, everything: bool = False) -> str:
    """Writes the format `markdown` or `accept`, or else text. `everything` cuts no list short."""
    if form == "accept":
        return write_accepted(comparison.changes)
    return (MarkdownReport if form == "markdown" else TextReport)(everything).render(comparison)


class TextReport:
    """Writes plain text. Other forms change only how its parts are marked."""

    def __init__(self, everything: bool = False) -> None:
        self.everything = everything
        self._is_cut = False

    def heading(self, text: str) -> list[str]:
        return ["", text.upper()]

    def title(self, section: Section) -> list[str]:
        return ["", f"{section.code.name} ({section.count}): {section.effect}"]

    def item(self, text: str, depth: int) -> str:
        return "  " * depth + text

    def quoted(self, text: str, is_path: bool = False) -> str:
        return " ".join(text.splitlines())

    def block(self, yaml: str) -> list[str]:
        return [f"      {line}" for line in yaml.splitlines()]

    def lines(self, comparison: Comparison) -> Iterator[str]:
        """Where the manifests decide, the changes are only counted, unless all is asked for."""
        if is_brief := comparison.gate == "manifests" and not self.everything:
            self._is_cut |= bool(comparison.changes)
        else:
            yield from self._changes(comparison)
        if comparison.manifests:
            yield from self.heading("Manifests")
            yield from self._manifests(comparison.manifests, is_brief)
        if comparison.deprecations:
            yield from (*self.heading("Deprecated versions in use"), "")
        for words, impacts in comparison.deprecations.items():
            yield self.item(self.quoted(words), 1)
            yield from (self.item(self._object(each), 2) for each in impacts)

    def _changes(self, comparison: Comparison) -> Iterator[str]:
        status, found = None, sections(comparison.changes)
        harmless = [each for each in found if each.status == "harmless"]
        # Beside much that breaks, what does not is only counted, unless it was asked for.
        is_brief = len(found) - len(harmless) > CROWDED and not self.everything
        counted = [
            each for each in harmless if is_brief and each.code is not codes.DESCRIPTION_CHANGED
        ]
        for section in found:
            if section not in counted:
                if section.status != status:
                    yield from self.heading((status := section.status).title())
                yield from self.title(section)
                yield from self._section(section, is_brief)
        if counted:
            self._is_cut = True
            entries = (entry for each in counted for entry in each.entries)
            counts = Counter(change.code.name for entry in entries for change in entry.changes)
            yield from self.heading("Harmless") if status != "harmless" else ()
            yield from ("", ", ".join(f"{name} ({count})" for name, count in counts.items()))

    def render(self, comparison: Comparison) -> str:
        lines, summary = list(self.lines(comparison)), summary_line(comparison)
        if len(lines) > LONG:
            lines[:0] = (
                summary,
                *(_breaking_counts(comparison) if comparison.gate == "changes" else ()),
            )
        lines += "", summary + " --all lists what is left out." * self._is_cut
        return "\n".join(lines).lstrip("\n") + "\n"

    def _first(self, items: Sequence[Item], most: int) -> tuple[Sequence[Item], int]:
        """One item takes no more room than saying that it is left out."""
        shown = items if self.everything or len(items) <= most + 1 else items[:most]
        self._is_cut |= len(shown) < len(items)
        return shown, len(items) - len(shown)

    def _listed(self, texts: Sequence[str], most: int, is_path: bool = False) -> str:
        shown, more = self._first(texts, most)
        joined = ("; ", ", ")[is_path].join(self.quoted(each, is_path) for each in shown)
        return joined + f" and {more} more" * bool(more)

    def _section(self, section: Section, is_brief: bool) -> Iterator[str]:
        is_routine = section.code.category == "notation" or section.code is codes.DEFAULT_EMPTY
        is_asked_for = self.everything or section.code is codes.DESCRIPTION_CHANGED
        if is_routine and not is_asked_for and section.count > PATHS_SHOWN:
            self._is_cut = True
            return
        room, left = LINES_SHOWN[section.status] // (1 + is_brief), section.count
        for entry in section.entries:
            if room <= 0 and not is_asked_for and entry is not section.entries[-1]:
                self._is_cut = True
                yield self.item(f"and {left} more", 1)
                return
            lines = list(self._entry(entry, ROWS_SHOWN[section.status]))
            room, left = room - len(lines), left - len(entry.changes)
            yield from lines
            yield from self._example(entry.example) if entry.example else ()

    def _entry(self, entry: Difference, most: int) -> Iterator[str]:
        what = entry.what
        if len(what) > WHAT_CHARACTERS and not self.everything:
            what = f"{what[: WHAT_CHARACTERS // 2]} … {what[-WHAT_CHARACTERS // 2 :]}"
        rows, more = self._first(entry.rows, most)
        if len(rows) == 1:
            yield self.item(f"{self.quoted(what)}: {self._row(rows[0])}", 1)
        else:
            yield self.item(f"{self.quoted(what)}:", 1)
            yield from (self.item(self._row(row), 2) for row in rows)
            yield from [self.item(f"and in {more} more kinds or versions", 2)] * bool(more)

    def _row(self, row: Row) -> str:
        text = self._listed(row.kinds, KINDS_SHOWN * (1 if row.paths else 5))
        if row.paths:
            text += f" at {self._listed(row.paths, PATHS_SHOWN, is_path=True)}"
        return text + (f" (also in {self._listed(row.also, PATHS_SHOWN)})" if row.also else "")

    def _example(self, example: Example) -> Iterator[str]:
        if example.stored:
            yield self.item("Stored:", 2)
            yield from self.block(write_yaml(example.stored))
        title = "Update" if example.stored else "Example"
        yield self.item(f"{title}, {example.outcome}: {self.quoted(example.message)}", 2)
        yield from self.block(write_yaml(example.object))

    def _manifests(self, impacts: list[ManifestImpact], is_brief: bool) -> Iterator[str]:
        unaffected = ("invalid",) if is_brief else ("invalid", "skipped")
        yield from ("", manifests_line(impacts))
        # What the upgrade does not affect is listed only as far as there is room.
        aside = [each for each in impacts if each.outcome in unaffected]
        listed = set(map(id, self._first(aside, KINDS_SHOWN)[0]))
        for impact in impacts:
            if impact.outcome in ("refused", "pruned", "changed") or id(impact) in listed:
                yield self.item(f"{self._object(impact)}: {outcome_in_words(impact)}", 1)
                most = FINDINGS_SHOWN if impact.is_harmed else PATHS_SHOWN
                findings, more = self._first(impact.findings, most)
                for each in findings:
                    is_apart = each.line and (each.file, each.line) != (impact.file, impact.line)
                    place = f"{each.file}:{each.line}: " if is_apart else ""
                    yield self.item(self.quoted(place + each.message), 2)
                yield from [self.item(f"and {more} more", 2)] * bool(more)

    def _object(self, impact: ManifestImpact) -> str:
        place = self.quoted(f"{impact.file}:{impact.line}", is_path=True)
        return f"{place}: {self.quoted(f'{impact.kind} {impact.name}'.strip())}"


_OUTCOMES = {"invalid": "refused by both sides", "skipped": "not tried"}


def outcome_in_words(impact: ManifestImpact) -> str:
    return "newly taken" if impact.is_mended else _OUTCOMES.get(impact.outcome, impact.outcome)


class MarkdownReport(TextReport):
    """Writes for a pull request. Users' text is set as code, to make no link, tag or mention."""

    def heading(self, text: str) -> list[str]:
        return ["", f"### {text}"]

    def title(self, section: Section) -> list[str]:
        return ["", f"**{section.code.name}** ({section.count}): {section.effect}", ""]

    def item(self, text: str, depth: int) -> str:
        return f"{'  ' * (depth - 1)}- {text}"

    def quoted(self, text: str, is_path: bool = False) -> str:
        is_plain = not is_path and text[:1].isalpha() and _PLAIN.fullmatch(text)
        return text if is_plain else code_span(text)

    def block(self, yaml: str) -> list[str]:
        return [f"    {line}" for line in code_block(yaml, "yaml")]

    def render(self, comparison: Comparison) -> str:
        account = code_span(coverage_in_words(mapping(comparison.conclusion["coverage"])))
        lines = [f"**{summary_line(comparison)}**", "", account]
        lines += self._findings(comparison.listed_findings)
        lines += self.lines(comparison)
        breaking = [each for each in comparison.changes if each.status == "breaking"]
        is_shared = any(len(change.places) > 1 for change in breaking)
        if breaking and comparison.gate == "changes" and (self._is_cut or is_shared):
            lines += self._every(breaking)
        lines += ["", "`--all` lists the other changes that are left out."] * self._is_cut
        return "\n".join(lines) + "\n"

    def _findings(self, findings: list[FindingJson]) -> Iterator[str]:
        yield from (*self.heading("Findings"), "") if findings else ()
        for each in findings:
            place = ":".join(map(str, filter(None, (each["file"], each["line"]))))
            text = ": ".join(filter(None, (place, full_message(each))))
            yield self.item(f"{each['severity']}: {code_span(text)}", 1)

    def _every(self, changes: list[Change]) -> Iterator[str]:
        """Folded away, as a reader of a pull request cannot ask for more."""
        title = f"Every breaking change ({len(changes):,}), at each of its places"
        yield from ("", f"<details><summary>{title}</summary>")
        for section in sections(changes):
            yield from self.title(section)
            for entry in section.entries:
                yield self.item(f"{self.quoted(entry.what)}:", 1)
                for kinds, paths in entry.all_paths:
                    at = f" at {', '.join(map(code_span, paths))}" if paths else ""
                    yield self.item("; ".join(map(self.quoted, kinds)) + at, 2)
        yield from ("", "</details>")


def headline(comparison: Comparison) -> str:
    """Sums up a comparison. It says "No changes" only of whole sides, with no change hidden."""
    summary = comparison.summary
    counts = [f"{summary[word]:,} {word}" for word in STATUSES]
    found = ", ".join(each for each in counts if each not in ("0 accepted", "0 harmless"))
    if comparison.gate == "manifests":
        return f"{_gate_verdict(comparison)}. Changes to the API: {found}"
    if comparison.fails and not summary["breaking"]:
        found = f"No verdict, as not all was read and judged; {found} in the rest"
    elif not comparison.changes and summary["hidden"]:
        found = "Nothing is shown"
    elif not comparison.changes and not summary["compared"]:
        found = "Nothing to compare yet"
    elif not comparison.changes:
        is_narrowed = any(each.code is codes.KINDS_LEFT_OUT for each in comparison.findings)
        found = "No changes" + " in what was asked for" * is_narrowed
    if summary["hidden_breaking"]:
        return f"{found}. The filter hides {summary['hidden_breaking']:,} breaking"
    is_all_hidden = summary["hidden"] and not comparison.changes
    return f"{found}. The filter hides {summary['hidden']:,} that pass" if is_all_hidden else found


def _gate_verdict(comparison: Comparison) -> str:
    tried = sum(each.outcome != "skipped" for each in comparison.manifests or ())
    objects = f"{tried:,} object{'s' * (tried != 1)} tried"
    if skipped := len(comparison.manifests or ()) - tried:
        objects += f" ({skipped:,} not tried)"
    if comparison.harmed:
        return f"The upgrade harms {len(comparison.harmed):,} of {objects}"
    if comparison.fails:
        return f"No verdict, as not all was read and judged; no harm to the {objects}"
    return f"The upgrade harms none of {objects}" if tried else "No object is of a compared kind"


def summary_line(comparison: Comparison) -> str:
    prose = f" Changed descriptions: {comparison.descriptions}." if comparison.descriptions else ""
    return f"{headline(comparison)}. Schemas compared: {comparison.compared}.{prose}"


def manifests_line(impacts: Sequence[ManifestImpact]) -> str:
    """Counts the manifests by their outcome, in one sentence."""
    counts = Counter(map(outcome_in_words, impacts))
    counted = ", ".join(f"{count:,} {words}" for words, count in counts.items())
    return f"Of {len(impacts):,}: {counted}."


def _breaking_counts(comparison: Comparison) -> Iterator[str]:
    changes = (each for each in comparison.changes if each.status == "breaking")
    if counts := Counter(change.code.name for change in changes):
        yield ", ".join(f"{name} ({count:,})" for name, count in counts.items())
    if comparison.manifests:
        yield f"Manifests: {manifests_line(comparison.manifests)}"


def as_findings(comparison: Comparison) -> list[FindingJson]:
    """Gives a finding for each breaking difference in each file, and for affected manifests."""
    found: list[JsonObject] = []
    is_gate = comparison.gate == "manifests"
    for section in sections(change for change in comparison.changes if change.breaking):
        for entry in section.entries:
            for file in dict.fromkeys(change.file for change in entry.changes):
                first, *others = (change for change in entry.changes if change.file == file)
                kind, path = first.place.new, first.place.path
                title = " ".join(filter(None, (kind.name, kind.version, path.strip("."))))
                more = f" The same goes for {len(others)} more{' in this file' * bool(file)}."
                notes = more * bool(others) + " Accepted." * first.accepted
                message = f"{title}: {first.message}{notes}"
                finding = first.code.at(message, file=file, line=first.line, path=path)
                severity = "info" if first.accepted or is_gate else "error"
                found.append(finding.to_json() | {"severity": severity, "side": first.side})
    severities: dict[Finding, str] = {}
    for impact in comparison.manifests or ():
        if impact.outcome not in ("invalid", "skipped"):
            severity = "error" if is_gate and impact.is_harmed else "warning"
            severities |= dict.fromkeys(impact.findings, severity)
        if impact.deprecation:
            severities[impact.deprecation] = "warning"
    found += (each.to_json() | {"severity": severity} for each, severity in severities.items())
    return comparison.listed_findings + findings_in({"findings": found})
