"""The `dry-run` command."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

import click
from click.core import ParameterSource

from explorer.cli.dry_run_flags import AS_KUBECONFORM, as_kubeconform_too
from explorer.cli.inputs import hidden_in
from explorer.cli.jobs import job_command, lazy_catalog
from explorer.cli.output import print_findings, print_releases, safe_line
from explorer.cli.reporting import files_in, heeded, report, report_options
from explorer.cli.verdicts import print_summary, verdict_word
from explorer.services import dry_run as service
from explorer.services.dry_run import DryRuns, LocalDryRunRequest, checked_in_words
from explorer.workers import every_core
from schemas.apiserver.codes import SCHEMA_ONLY
from schemas.apiserver.origins import origin_of
from schemas.builtin.resources import is_builtin
from schemas.check.releases import support_json
from schemas.documents import write_yaml_documents
from schemas.dry_run.outcome import Outcome
from schemas.dry_run.summary import verdict_of
from schemas.json_types import mappings
from schemas.reports import findings_in

if TYPE_CHECKING:
    from schemas.merge.listing import Line

# Past this many, the notes on kinds that have only a schema are one line.
_NOTES_SHOWN = 2


@as_kubeconform_too
@job_command(LocalDryRunRequest, "dry-run", repository="files")
@click.argument("files", nargs=-1, required=True, metavar="PATH...")
@click.option("--render", is_flag=True, help="Try what kustomize and helm build. It runs them.")
@click.option("--cache", metavar="DIR", help="Where to keep the schemas that are fetched.")
@click.option("--location-version", hidden=True)
@click.option("--quiet", "-q", is_flag=True, help="Print verdicts and findings, but no objects.")
@click.option("--summary", is_flag=True, help="Report on files as on a folder.")
@click.option("--verbose", is_flag=True, help="In a folder's report, list every note and file.")
@report_options
def dry_run(
    request: LocalDryRunRequest,
    render: bool,
    cache: str | None,
    location_version: str | None,
    quiet: bool,
    summary: bool,
    verbose: bool,
    form: str | None,
    as_json: bool,
) -> int:
    """Print what the API server would store of each manifest, or a folder's findings and summary.

    Each object is pruned, defaulted and validated. A kind that the schemas lack is looked for among
    the files' own CRDs, and then in Kubernetes' own kinds. kubeconform's flags are taken too.
    """
    context = click.get_current_context()
    wants_objects = context.get_parameter_source("objects") is ParameterSource.COMMANDLINE
    is_summed = summary or verbose or render or AS_KUBECONFORM in context.meta
    is_summed = (is_summed or request.is_of_a_folder) and not (wants_objects and request.objects)
    is_text = not as_json and form in (None, "text")
    if not as_json and (is_summed or quiet or not is_text):
        request = replace(request, objects=False)
    request = replace(request, hidden=[x for y in context.params["files"] for x in hidden_in(y)])
    renderer = locator = None
    if render:
        from explorer import rendering

        renderer = rendering.render
    if request.schema_location:
        from explorer.cli.schema_locations import SchemaLocations

        locator = SchemaLocations(request.schema_location, request.strict, cache, location_version)
    with lazy_catalog() as catalog, every_core():
        result = service.dry_run(request, catalog, renderer, locator)
    if is_summed and is_text:
        from explorer.cli.dry_run_report import print_report

        short = _heeded(result, result.to_short_json())
        _leave_to_the_end(request, result, short)
        return report(short, form, as_json, lambda: print_report(short, verbose))
    answer = _heeded(result, result.to_json())
    return report(answer, form, as_json, lambda: _print_results(result, answer))


def _leave_to_the_end(*made: object) -> None:
    """Freeing a repository's objects takes long. In a cycle they wait for the collector."""
    cycle: list[object] = [made]
    cycle.append(cycle)


def _heeded(result: DryRuns, answer: Mapping[str, object]) -> Mapping[str, object]:
    """The JSON, less what is ignored. A file that has no comment of ours is not read again."""
    return heeded(answer, files_in(answer) - result.layout.names_without(b"crd-explorer:"))


def _print_results(result: DryRuns, answer: Mapping[str, object]) -> None:
    verdicts = list(map(verdict_of, mappings(answer["results"])))
    print_summary(verdicts, "object", err=True)
    print_findings(mappings(answer["findings"]))
    notes = [each for each in findings_in(answer) if each["code"] == SCHEMA_ONLY.name]
    folded = SCHEMA_ONLY if len(notes) > _NOTES_SHOWN else None
    for outcome, standing, verdict in zip(result.results, result.standings, verdicts, strict=True):
        if outcome.valid and result.has_objects:
            click.echo(_stored_text(outcome).encode(), nl=False)
        print_findings(each for each in outcome.findings if each.code is not folded)
        line = f"{safe_line(verdict['title'])}: {verdict_word(verdict)}"
        for paths, word in ((outcome.pruned, "pruned"), (outcome.defaulted_pointers, "defaulted")):
            line += f", {len(paths)} {word}" if paths else ""
        if outcome.schema:
            operation = "update" if outcome.is_update else "create"
            line += f" ({operation}, by {safe_line(origin_of(outcome.schema))})"
            line += f", {checked_in_words(outcome.checked, outcome.unknown)}"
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
