"""The `dry-run` command."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

import click

from explorer.cli.check import print_summary, verdict_word
from explorer.cli.jobs import job_command, lazy_catalog
from explorer.cli.output import print_findings, print_releases, safe_line
from explorer.cli.reporting import report, report_options
from explorer.services import dry_run as service
from explorer.services.dry_run import CHECKED_IN_WORDS, DryRunRequest, DryRuns
from schemas.apiserver.codes import SCHEMA_ONLY
from schemas.apiserver.origins import origin_of
from schemas.builtin.resources import is_builtin
from schemas.check.releases import support_json
from schemas.documents import write_yaml_documents
from schemas.dry_run.outcome import Outcome
from schemas.dry_run.summary import verdict_of
from schemas.json_types import JsonObject, mappings
from schemas.reports import findings_in

if TYPE_CHECKING:
    from schemas.merge.listing import Line

# Past this many, the notes on kinds that have only a schema are one line.
_NOTES_SHOWN = 2


@job_command(DryRunRequest, "dry-run")
@click.argument("files", nargs=-1, required=True, metavar="MANIFEST...")
@click.option("--quiet", "-q", is_flag=True, help="Print verdicts and findings, but no objects.")
@report_options
def dry_run(request: DryRunRequest, quiet: bool, form: str | None, as_json: bool) -> int:
    """Print what the API server would store of each manifest.

    It is pruned, defaulted and validated. A kind that the schemas lack is looked for among the
    manifests' own CRDs, and then in Kubernetes' own kinds.
    """
    with lazy_catalog() as catalog:
        result = service.dry_run(request, catalog)
    answer = result.to_json()
    return report(answer, form, as_json, lambda: _print_results(result, answer, quiet))


def _print_results(result: DryRuns, answer: JsonObject, quiet: bool) -> None:
    verdicts = list(map(verdict_of, mappings(answer["results"])))
    print_summary(verdicts, "object", err=True)
    print_findings(mappings(answer["findings"]))
    notes = [each for each in findings_in(answer) if each["code"] == SCHEMA_ONLY.name]
    folded = SCHEMA_ONLY if len(notes) > _NOTES_SHOWN else None
    for outcome, standing, verdict in zip(result.results, result.standings, verdicts, strict=True):
        if outcome.valid and not quiet:
            click.echo(_stored_text(outcome).encode(), nl=False)
        print_findings(each for each in outcome.findings if each.code is not folded)
        line = f"{safe_line(verdict['title'])}: {verdict_word(verdict)}"
        for paths, word in ((outcome.pruned, "pruned"), (outcome.defaulted_pointers, "defaulted")):
            line += f", {len(paths)} {word}" if paths else ""
        if outcome.schema:
            operation = "update" if outcome.is_update else "create"
            line += f" ({operation}, by {safe_line(origin_of(outcome.schema))})"
            line += f", {CHECKED_IN_WORDS[outcome.checked]}"
        click.echo(line, err=True)
        print_releases(support_json(standing.support))
    if folded:
        message = (
            f"{len(notes):,} objects were checked by their schemas only. "
            "The API server may set more defaults and refuse more."
        )
        print_findings([SCHEMA_ONLY.at(message)])


def _stored_text(outcome: Outcome) -> str:
    """A built-in kind gets so many defaults that each is marked, apart from the user's lines."""
    if not (outcome.defaulted_pointers and outcome.schema and is_builtin(outcome.schema)):
        return write_yaml_documents([outcome.object])
    from schemas.merge.listing import listing
    from schemas.merge.pairing import Difference

    notes = dict.fromkeys(outcome.defaulted_pointers, "default")
    return f"---\n{noted_text(listing(outcome.object, Difference(), notes))}"


def noted_text(lines: Iterable[Line]) -> str:
    """YAML with each line's note as a comment."""
    return "".join(f"{x.text}  # {x.note}\n" if x.note else f"{x.text}\n" for x in lines)
