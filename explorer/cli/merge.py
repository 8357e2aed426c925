"""The `merge` command."""

import re
from collections.abc import Sequence
from textwrap import shorten

import click

from explorer.cli.dry_run import noted_text
from explorer.cli.inputs import input_files
from explorer.cli.jobs import job_command, lazy_catalog
from explorer.cli.output import print_findings, print_releases, print_table, safe_line
from explorer.cli.reporting import heeded, report, report_options
from explorer.services import merge as service
from explorer.services.merge import MergeRequest
from schemas.json_types import mapping
from schemas.merge.engines import ENGINES, Merge
from schemas.merge.inputs import title_of
from schemas.merge.listing import listing
from schemas.merge.managers import StepRequest, Steps
from schemas.merge.pairing import Difference
from schemas.merge.results import Result

_STEP = re.compile(r"(.+?)(?::(force|update))?=(.+)")


@job_command(MergeRequest)
@click.argument("base", required=False, metavar="BASE")
@click.argument("patch", required=False, metavar="PATCH")
@click.option(
    "--step",
    "steps",
    multiple=True,
    callback=lambda _context, _option, written: list(map(_step, written)),
    metavar="MANAGER[:force|:update]=FILE",
    help="In place of BASE and PATCH: one server-side apply of a sequence. Repeatable.",
)
@report_options
def merge(request: MergeRequest, form: str | None, as_json: bool) -> int:
    """Merge a patch into an object as each tool would, and say what is lost."""
    with lazy_catalog() as catalog:
        merged = service.merge(request, catalog)
    if not isinstance(merged, service.Merged):
        from explorer.cli.overlays import print_overlays

        kept = heeded(merged.to_json())
        return report(kept, form, as_json, lambda: print_overlays(kept))
    answer, run = merged.to_json(), merged.run

    def for_people() -> None:
        if isinstance(run, Steps):
            _print_steps(run)
        else:
            _print_merges(run)
        print_releases(mapping(answer["releases"]), of="The merge")
        if len(merged.standing.support) > 1:
            click.echo(f"The results shown are those of {answer['shown_release']}.", err=True)

    return report(answer, form, as_json, for_people)


def _step(written: str) -> StepRequest:
    found = _STEP.fullmatch(written)
    if not found:
        raise click.UsageError(f"A step is MANAGER=FILE, which {written} is not.")
    manager, mode, file = found.groups()
    files = input_files([file])
    return StepRequest(manager, files, mode == "force", "update" if mode == "update" else "apply")


def _print_merges(merged: Merge) -> None:
    if not merged.is_single:
        rows = [
            (_title(merged, each, each.engine), each.outcome, each.reason)
            for each in merged.results
        ]
        _print_summary("ENGINE", rows)
    print_findings(merged.account.findings)
    for each in merged.results:
        text = noted_text(each.lines(with_losses=False))
        if not merged.is_single:
            click.secho(f"\n# {safe_line(_title(merged, each, ENGINES[each.engine]))}", bold=True)
        click.echo((f"---\n{text}" if text and merged.results[1:] else text).encode(), nl=False)
        print_findings(each.findings)


def _title(merged: Merge, result: Result, engine: str) -> str:
    return f"{engine}, {title_of(result.subject.manifest)}" if merged.subjects[1:] else engine


def _print_steps(run: Steps) -> None:
    titles = [f"{number}. {each.title}" for number, each in enumerate(run.results, 1)]
    titled = list(zip(titles, run.results, strict=True))
    _print_summary("STEP", [(title, each.verdict, each.reason) for title, each in titled])
    print_findings(run.account.findings)
    for title, each in titled:
        click.secho(f"\n# {safe_line(title)}", bold=True)
        result = each.to_json()
        if result["object"] is not None:
            notes = dict.fromkeys(each.outcome.defaulted, "default")
            lines = listing(result["object"], Difference(), notes)
            click.echo(f"---\n{noted_text(lines)}".encode(), nl=False)
        print_findings(each.findings)
        _print_rows("OWNED BY", [(path, ", ".join(by)) for path, by in result["owners"].items()])
        _print_rows("TAKEN FROM", [(one["path"], one["manager"]) for one in result["taken"]])
        _print_rows("REMOVED, AS", list(result["removed_because"].items()))


def _print_summary(title: str, rows: Sequence[tuple[str, str, str]]) -> None:
    """The reasons are cut short, as each is given in full under its title."""
    short = [(*row[:2], shorten(row[2].replace("`", ""), 120, placeholder="…")) for row in rows]
    print_table((title, "OUTCOME", ""), short)


def _print_rows(title: str, rows: Sequence[tuple[str, str]]) -> None:
    if rows:
        click.echo()
        print_table(("FIELD", title), rows)
