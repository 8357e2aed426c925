"""The `fields` command."""

import click

from explorer.cli.jobs import job_command, lazy_catalog
from explorer.cli.output import (
    badges_text,
    exit_status,
    fail_on_option,
    json_option,
    print_findings,
    print_json,
    print_table,
)
from explorer.services import fields as service
from explorer.services.catalog import Row
from explorer.services.fields import FieldsRequest
from schemas.index.prose import shown_type
from schemas.index.verdicts import TOOLS, labels
from schemas.json_types import text
from schemas.model import api_version


@job_command(FieldsRequest)
@click.option("--csv", "as_csv", is_flag=True, help="Print CSV.")
@click.option("--facets", is_flag=True, help=service.FACETS)
@fail_on_option
@json_option
def fields(request: FieldsRequest, as_csv: bool, facets: bool, as_json: bool) -> int:
    """List fields and their markers. With nothing else to search, in the whole catalog."""
    if facets and (request.schema or request.kubernetes or request.declared or as_csv):
        raise click.UsageError(
            "--facets goes with none of --schema, --kubernetes, --declared and --csv."
        )
    with lazy_catalog() as catalog:
        found = service.fields(request, catalog)
    counts = found.facets() if facets else {}
    findings = [finding.to_json() for finding in found.findings]
    if as_json:
        extra = {"facets": counts} if facets else {}
        print_json({"results": list(found), "findings": findings, **extra, **found.named_releases})
        return exit_status(findings)
    if as_csv:
        click.echo("".join(found.csv_lines()).encode(), nl=False)
    elif found:
        _print_rows(list(found), request.declared)
    else:
        click.echo("No field matches.", err=True)
    if any(counts.values()):
        rows = ((key, text(x["value"]), f"{x['count']:,}") for key in counts for x in counts[key])
        click.echo()
        print_table(("FACET", "VALUE", "FIELDS"), rows)
    print_findings(findings)
    return exit_status(findings)


def _print_rows(rows: list[Row], declared: bool) -> None:
    columns = {}
    origins = ["@".join(map(text, service.origin_of(row).values())) or "--schema" for row in rows]
    if len(set(origins)) > 1:
        columns["SOURCE"] = origins
    if declared:
        columns["DEFINITION"] = [text(row["definition"]) for row in rows]
        columns["PROPERTY"] = [text(row["property"]) for row in rows]
    else:
        columns["KIND"] = [text(row["kind"]) for row in rows]
        columns["APIVERSION"] = [
            api_version(text(row["group"]), text(row["version"]))
            + ("" if row["served"] else " (not served)")
            for row in rows
        ]
        columns["PATH"] = [text(row["path"]) for row in rows]
        columns["TYPE"] = list(map(shown_type, rows))
        verdicts = [labels(row) for row in rows]
        for tool in TOOLS if any(verdicts) else ():
            columns[tool.upper()] = [each.get(tool, "") for each in verdicts]
    columns["MARKERS"] = list(map(badges_text, rows))
    print_table(list(columns), zip(*columns.values(), strict=True))
