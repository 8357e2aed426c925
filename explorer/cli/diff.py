from pathlib import Path
from typing import Any

import click

from explorer.cli.diff_sides import side_named, sides_named
from explorer.cli.inputs import STDIN, input_files
from explorer.cli.output import (
    exit_status,
    fail_on_option,
    json_option,
    print_coverage,
    print_findings,
    print_json,
    safe,
)
from explorer.cli.reporting import print_for_ci
from schemas.diff import (
    FILTERS,
    Comparison,
    Options,
    accepted_in,
    accepting,
    compare,
    compare_versions,
)
from schemas.diff.writing import Markdown, Text, as_findings
from schemas.reports import FORMATS


@click.command()
@click.argument("old")
@click.argument("new", required=False)
@click.option("--base", metavar="REV", help="Compare one path with itself where HEAD left REV.")
@click.option("--versions", nargs=2, metavar="OLD NEW", help="Compare two versions of each kind.")
@click.option("--kind", default="", help="Compare this kind alone.")
@click.option(
    "--only",
    multiple=True,
    type=click.Choice(FILTERS),
    help="Keep the breaking changes, or those of a category. Repeatable.",
)
@click.option(
    "--accept",
    multiple=True,
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE",
    help="The breaking changes that are meant. `--format accept` writes them.",
)
@click.option(
    "--manifests", multiple=True, metavar="PATH", help="Say which of these are refused or changed."
)
@click.option("--examples", is_flag=True, help="Prove breaking changes with example objects.")
@click.option("--descriptions", is_flag=True, help="List changed descriptions too.")
@click.option("--all", "everything", is_flag=True, help="Cut no list short.")
@click.option("--controller-gen", metavar="X.Y", help="For models: as in `preview`.")
@click.option("--group", metavar="GROUP[/VERSION]", help="For models: as in `preview`.")
@click.option("--embedded-metadata", is_flag=True, help="For models: as in `preview`.")
@click.option("--allow-floats", is_flag=True, help="For models: as in `preview`.")
@click.option(
    "--format",
    "form",
    type=click.Choice(("text", "markdown", *FORMATS, "accept")),
    help="Print for a pull request, for CI, or as entries for --accept.",
)
@fail_on_option
@json_option
def diff(
    old: str,
    new: str | None,
    base: str | None,
    versions: tuple[str, str] | None,
    kind: str,
    only: tuple[str, ...],
    accept: tuple[Path, ...],
    manifests: tuple[str, ...],
    examples: bool,
    descriptions: bool,
    everything: bool,
    form: str | None,
    as_json: bool,
    **previewing: Any,
) -> int:
    """Say what changed from OLD to NEW, and what it breaks.

    A side is a file, a folder or an archive of schemas; Go or Python models; REV:PATH in git;
    NAME[@RELEASE] in the catalog; or a Kubernetes release such as 1.34. With --base or --versions,
    one side is enough. The exit status is 1 if a breaking change is not accepted, or if a side
    was not read whole.
    """
    if as_json and form:
        raise click.UsageError("Give --json or --format, not both.")
    if (base and new) or not (new or base or versions):
        raise click.UsageError("Give OLD and NEW, or one side with --base or --versions.")
    if [old, new, *manifests].count(STDIN) > 1:
        raise click.UsageError("Standard input can be read only once.")
    previewing = {name: value for name, value in previewing.items() if value}
    options = Options(
        kind,
        only,
        accepted_in(input_files([str(path) for path in accept])),
        descriptions,
        examples,
        input_files(manifests) if manifests else None,
        lines=as_json or form in FORMATS,
    )
    if base:
        from explorer.cli.diff_base import sides_since

        before, after = sides_since(base, old, previewing)
    elif new:
        before, after = sides_named(old, new, previewing)
    else:
        before = after = side_named(old, previewing)
    if versions:
        comparison = compare_versions(before, after, *versions, options)
    else:
        comparison = compare(before, after, options)
    _print(comparison, "json" if as_json else form, everything)
    return exit_status(comparison.conclusion["findings"]) or int(comparison.fails)


def _print(comparison: Comparison, form: str | None, everything: bool) -> None:
    if form == "json":
        print_json(comparison.to_json())
    elif form in FORMATS:
        print_for_ci(as_findings(comparison), form)
    else:
        if form == "accept":
            text = accepting(comparison.changes)
        else:
            text = (Markdown if form == "markdown" else Text)(everything).written(comparison)
        click.echo(safe(text).encode(), nl=False)
        findings = comparison.conclusion["findings"]
        # What a folder holds besides schemas is counted in the last line.
        print_findings(each for each in findings if each["code"] != "skipped")
        print_coverage(comparison.conclusion)
