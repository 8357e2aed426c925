"""`export patch-table` and `export kustomize`."""

from collections.abc import Callable, Sequence
from pathlib import Path
from shlex import quote
from typing import Any

import click

from explorer.cli.export_files import output_option, write_files
from explorer.cli.inputs import STDIN, input_files, schemas_options
from explorer.cli.output import (
    exit_status,
    fail_on_option,
    json_option,
    print_findings,
    print_json,
    safe,
)
from explorer.startup import open_catalog
from schemas.exports import patch_table as tables
from schemas.exports.kustomize import FILE_NAME, KustomizeExport, MergeKey, kustomize_export
from schemas.findings import Finding
from schemas.loaders import load

_SUGGESTIONS_SHOWN = 30


def _table_options(command: Callable[..., Any]) -> Callable[..., Any]:
    releases = click.option(
        "--kubernetes",
        "releases",
        multiple=True,
        metavar="X.Y",
        help="A built-in release of Kubernetes. Repeatable.",
    )
    return schemas_options(releases(output_option(fail_on_option(json_option(command)))))


@click.command("patch-table")
@_table_options
@click.option(
    "--format",
    "form",
    type=click.Choice(tuple(tables.FORMATS)),
    help="Default: by the suffix of -o, or else json.",
)
@click.option("--package", default=tables.DEFAULT_PACKAGE, help="The Go file's package.")
@click.option("--list-kinds", is_flag=True, help="Also the List kinds and the API's envelopes.")
@click.option("--all-markers", is_flag=True, help="Also atomic lists and map types.")
@click.option("--kustomize-refs", is_flag=True, help="Drop markers beside a $ref, like kustomize.")
@click.option("--verify", is_flag=True, help="Check every path against the full schemas.")
@click.option("--table", metavar="FILE", help="Verify this JSON table instead of making one.")
def patch_table(
    paths: tuple[str, ...],
    sources: tuple[str, ...],
    releases: tuple[str, ...],
    output: Path | None,
    as_json: bool,
    form: str | None,
    package: str,
    verify: bool,
    table: str | None,
    **flags: bool,
) -> int:
    """How lists merge, as a small JSON, Go or Python file.

    Each --schema, --source and --kubernetes is one source, and several are united.
    """
    if not (paths or sources or releases):
        raise click.UsageError("Give --schema, --source or --kubernetes.")
    if table and (output or form):
        raise click.UsageError("--table verifies a file, so it takes no -o or --format.")
    chosen, findings = _sources(paths, sources, releases)
    options = tables.Options(**flags)
    if table:
        checked = tables.verify(_read_table(table), chosen, options, table)
        return _verdict(checked, findings, as_json)
    made = tables.patch_table(chosen, options)
    form = form or tables.format_for(output.name if output else "")
    text, summary = made.text(form, package), made.summary()
    findings += made.findings
    if verify:
        checked = tables.verify(made.document, chosen, options)
        if not checked.passed:
            return _verdict(checked, findings, as_json)
        summary |= checked.to_json()
        _say_verified(checked)
    summary["findings"] = [finding.to_json() for finding in findings]
    if output:
        write_files([(output, text.encode())], as_json, **summary)
    elif as_json and form != "json":
        print_json({"format": form, "text": text} | summary)
    else:
        click.echo(text.encode(), nl=False)
    if output and not as_json:
        before, after = made.sizes["before"], made.sizes["after"]
        click.echo(f"As JSON, {before:,} bytes of schemas became {after:,}.", err=True)
    print_findings(summary["findings"])
    return exit_status(summary["findings"])


@click.command()
@_table_options
@click.option(
    "--merge-key",
    "merge_keys",
    multiple=True,
    metavar="KIND:PATH=KEY[,KEY]",
    help="Merge a list by these fields of its items. Repeatable.",
)
def kustomize(
    paths: tuple[str, ...],
    sources: tuple[str, ...],
    releases: tuple[str, ...],
    output: Path | None,
    as_json: bool,
    merge_keys: tuple[str, ...],
) -> int:
    """The file for a kustomization's `openapi:` field, with which CRDs' lists merge."""
    keys = [MergeKey.parse(each) for each in merge_keys]
    chosen, findings = _sources(paths, sources, releases)
    made = kustomize_export((kind for each in tables.in_order(chosen) for kind in each.kinds), keys)
    summary = made.summary(output.name if output else FILE_NAME)
    summary["findings"] = [finding.to_json() for finding in (*findings, *made.findings)]
    if output:
        write_files([(output, made.text.encode())], as_json, **summary)
    else:
        click.echo(made.text.encode(), nl=False)
    if not as_json:
        _advise(made, summary["paste"] if output else "")
    print_findings(summary["findings"])
    return exit_status(summary["findings"])


def _sources(
    paths: Sequence[str], references: Sequence[str], releases: Sequence[str]
) -> tuple[list[tables.Source], list[Finding]]:
    sources = [tables.Source.kubernetes(release) for release in dict.fromkeys(releases)]
    findings = []
    if references:
        with open_catalog():
            from explorer.catalog.tables import table_sources

            sources += table_sources(references)
    for path in dict.fromkeys(paths):
        loaded = load(input_files([path])).without_notes()
        sources.append(tables.Source("<stdin>" if path == STDIN else path, loaded.kinds))
        findings += loaded.findings
    return sources, findings


def _read_table(path: str) -> dict[str, Any]:
    if Path(path).is_dir():
        raise click.UsageError("--table takes one file.")
    (file,) = input_files([path])
    return tables.read_table(file.read(), file.name)


def _verdict(checked: tables.Verification, earlier: list[Finding], as_json: bool) -> int:
    findings = [finding.to_json() for finding in (*earlier, *checked.findings)]
    if as_json:
        print_json(checked.to_json() | {"findings": findings})
    elif checked.passed:
        _say_verified(checked)
    print_findings(findings)
    return exit_status(findings)


def _say_verified(checked: tables.Verification) -> None:
    click.echo(f"Verified {checked.fields:,} fields of {checked.kinds:,} kinds.", err=True)


def _advise(made: KustomizeExport, paste: str) -> None:
    lines = [f"Add to kustomization.yaml, with the file beside it:\n\n{paste}"] if paste else []
    if made.suggestions:
        lines.append("These lists will be replaced, but look like built-in ones that merge:")
        lines += [
            f"  --merge-key {quote(each.text)}  # like {each.resembles}"
            for each in made.suggestions[:_SUGGESTIONS_SHOWN]
        ]
    if more := made.suggestions[_SUGGESTIONS_SHOWN:]:
        lines.append(f"  and {len(more):,} more, which -o with --json lists.")
    for line in lines:
        click.echo(safe(line), err=True)
