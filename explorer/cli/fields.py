from collections.abc import Sequence
from typing import Any

import click

from explorer.cli.inputs import schemas_from_files, schemas_options
from explorer.cli.output import (
    exit_status,
    fail_on_option,
    json_option,
    markers_text,
    print_findings,
    print_json,
    print_table,
)
from explorer.startup import open_catalog
from schemas.findings import Finding
from schemas.index.query import FieldQuery, MarkerFilter, find_declarations, find_fields
from schemas.index.spreadsheet import DECLARATION_COLUMNS, FIELD_COLUMNS, csv_lines
from schemas.index.suggestions import suggestions_in
from schemas.index.verdicts import TERMS, TOOLS, labels
from schemas.model import api_version

Rows = list[dict[str, Any]]


@click.command()
@schemas_options
@click.option("--kind", default="", help="A kind, or its plural or short name.")
@click.option("--api-version", default="", metavar="[GROUP/]VERSION")
@click.option(
    "--marker", multiple=True, metavar="M[=V]", help="A marker the field carries. Repeatable."
)
@click.option(
    "--implied", multiple=True, metavar="M[=V]", help="A marker it inherits or has by default."
)
@click.option(
    "--merge",
    multiple=True,
    type=click.Choice(TERMS),
    metavar="TOOL=VERDICT|disagree",
    help="Such as kustomize=replace; the tools are strategic, kustomize and apply. Repeatable.",
)
@click.option("--key", default="", help="A merge key or list-map key.")
@click.option("--type", default="", help="Such as array, object or int-or-string.")
@click.option("--path", default="", help="An exact path, such as spec.containers[].ports.")
@click.option(
    "--search", default="", help="Words in a kind, path or description; best match first."
)
@click.option("--declared", is_flag=True, help="A row for each declaration, not for each path.")
@click.option("--csv", "as_csv", is_flag=True, help="Print CSV.")
@fail_on_option
@json_option
def fields(
    paths: tuple[str, ...],
    sources: tuple[str, ...],
    marker: tuple[str, ...],
    implied: tuple[str, ...],
    declared: bool,
    as_csv: bool,
    as_json: bool,
    **filters: Any,
) -> int:
    """List fields and their markers. With no --schema or --source, in the whole catalog."""
    query = FieldQuery(
        markers=tuple(map(MarkerFilter.parse, marker)),
        implied=tuple(map(MarkerFilter.parse, implied)),
        **filters,
    )
    rows, found = (
        _in_files(query, paths, sources, declared) if paths else _stored(query, sources, declared)
    )
    findings = [finding.to_json() for finding in found]
    if as_json:
        print_json({"results": rows, "findings": findings})
        return exit_status(findings)
    if as_csv:
        lines = csv_lines(rows, DECLARATION_COLUMNS if declared else FIELD_COLUMNS)
        click.echo("".join(lines).encode(), nl=False)
    elif rows:
        _print_rows(rows, declared)
    else:
        click.echo("No field matches.", err=True)
    print_findings(findings)
    return exit_status(findings)


def _in_files(
    query: FieldQuery, paths: Sequence[str], sources: Sequence[str], declared: bool
) -> tuple[Rows, list[Finding]]:
    loaded = schemas_from_files(paths, sources, expands=not declared)
    if declared:
        rows = find_declarations(loaded.kinds, query)
    else:
        found, findings = find_fields(loaded.kinds, query)
        rows = [field.to_json() for field in found]
        loaded.findings += findings
    if not rows:
        loaded.findings += query.why_empty((kind.name, kind.aliases) for kind in loaded.kinds)
    if not rows and not declared:
        loaded.findings += (each.finding() for each in suggestions_in(loaded.kinds, query))
    return rows, loaded.findings


def _stored(
    query: FieldQuery, sources: Sequence[str], declared: bool
) -> tuple[Rows, list[Finding]]:
    with open_catalog():
        from explorer.catalog.search import FieldSearch, stored_declarations

        search = FieldSearch(query, sources)
        rows = stored_declarations(query, sources) if declared else list(search)
        return rows, [] if rows else search.unknown_names() if declared else search.why_empty()


def _print_rows(rows: Rows, declared: bool) -> None:
    columns = {}
    if len({(row.get("source"), row.get("release")) for row in rows}) > 1:
        columns["SOURCE"] = [f"{row['source']}@{row['release']}" for row in rows]
    if declared:
        columns["DEFINITION"] = [row["definition"] for row in rows]
        columns["PROPERTY"] = [row["property"] for row in rows]
    else:
        columns["KIND"] = [row["kind"] for row in rows]
        columns["APIVERSION"] = [
            api_version(row["group"], row["version"]) + ("" if row["served"] else " (not served)")
            for row in rows
        ]
        columns["PATH"] = [row["path"] for row in rows]
        columns["TYPE"] = [row["type_label"] for row in rows]
        verdicts = [labels(row) for row in rows]
        for tool in TOOLS if any(verdicts) else ():
            columns[tool.upper()] = [each.get(tool, "") for each in verdicts]
    columns["MARKERS"] = [markers_text(row["markers"]) for row in rows]
    print_table(list(columns), zip(*columns.values(), strict=True))
