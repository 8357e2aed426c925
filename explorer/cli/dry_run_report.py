"""The report of a folder's dry run: like findings together, and then the summary."""

from collections import Counter
from collections.abc import Mapping

import click

from explorer.cli.output import print_findings, print_releases, safe_line
from schemas.findings import FindingJson
from schemas.json_types import mapping
from schemas.reports import full_message
from schemas.repository import overview
from schemas.repository.overview import Group
from schemas.words import first_few

_PLACES_SHOWN = {"error": 10, "warning": 1}
_REASONS_SHOWN = 6
_NOTES_SHOWN = 4


def print_report(answer: Mapping[str, object], is_verbose: bool) -> None:
    """Without `is_verbose`, notes are only counted, and so are a group's later places."""
    notes: Counter[str] = Counter()
    for group in overview.groups_of(answer):
        if is_verbose or group.first["severity"] != "info":
            _print_group(group, is_verbose)
        else:
            notes[group.first["code"]] += 1 + len(group.others)
    summary = mapping(answer["summary"])
    click.secho(overview.objects_in_words(summary), bold=True)
    print_releases(mapping(answer["releases"]))
    click.secho(overview.files_in_words(summary), bold=True)
    skipped = overview.skipped_by_reason(summary)
    for reason, files in skipped if is_verbose else skipped[:_REASONS_SHOWN]:
        click.echo(safe_line(f"  {len(files):>5,} skipped: {reason}"))
        if is_verbose:
            click.echo("\n".join(f"          {safe_line(each)}" for each in files))
    more = sum(len(files) for _, files in skipped[_REASONS_SHOWN:])
    if more and not is_verbose:
        click.echo(f"  {more:>5,} skipped for other reasons.")
    if missing := overview.missing_in_words(summary):
        click.echo(safe_line(f"{missing} Give --schema or --schema-location."))
    if builds := overview.builds_in_words(summary):
        click.echo(builds if summary["builds"] else f"{builds} Add --render.")
    if notes:
        counts = [f"{count:,} {code}" for code, count in notes.most_common()]
        click.echo(f"Notes: {first_few(counts, _NOTES_SHOWN)}. --verbose lists everything.")


def _print_group(group: Group, is_verbose: bool) -> None:
    first, others = group
    print_findings([first])
    shown = others if is_verbose else others[: _PLACES_SHOWN[first["severity"]]]
    lines = [f"    also {_place(each, first)}" for each in shown]
    if more := len(others) - len(shown):
        lines.append(f"    and {more:,} more")
    if lines:
        click.echo("\n".join(lines), err=True)


def _place(finding: FindingJson, first: FindingJson) -> str:
    """With its message, where that is not the first one's."""
    place = ":".join(str(x) for x in (finding["file"], finding["line"], finding["column"]) if x)
    own = "" if full_message(finding) == full_message(first) else full_message(finding)
    return safe_line(": ".join(filter(None, (place, own))))
