"""The `diff` command."""

from dataclasses import replace
from typing import TYPE_CHECKING

import click

from explorer.cli.diff_sides import sides_named
from explorer.cli.inputs import STDIN
from explorer.cli.jobs import job_command, lazy_catalog
from explorer.cli.output import (
    STDIN_NAME,
    fail_on,
    fail_on_option,
    json_option,
    print_coverage,
    print_findings,
    print_json,
    safe,
)
from explorer.cli.reporting import print_for_ci
from explorer.services import diff as service
from explorer.services.diff import DiffRequest
from explorer.services.failing import failing_on
from schemas.diff.reports import REPORT_FORMATS, as_findings, write_report
from schemas.kustomization import on_disk
from schemas.reports import FORMATS

if TYPE_CHECKING:
    from schemas.rendering import Renderer


@job_command(DiffRequest)
@click.argument("old_name", metavar="OLD")
@click.argument("new_name", metavar="[NEW]", required=False)
@click.option("--base", metavar="REV", help="Compare one path with itself where HEAD left REV.")
@click.option(
    "--versions",
    nargs=2,
    metavar="OLD NEW",
    callback=lambda _context, _option, value: value or (),
    help="Compare two versions of each kind.",
)
@click.option("--render", is_flag=True, help="Build the manifests with kustomize and helm first.")
@click.option("--all", "everything", is_flag=True, help="Cut no list short.")
@click.option(
    "--format",
    "form",
    type=click.Choice(REPORT_FORMATS),
    help="Print for a pull request, for CI, or as entries for --accept.",
)
@fail_on_option
@json_option
def diff(
    request: DiffRequest,
    old_name: str,
    new_name: str | None,
    base: str | None,
    render: bool,
    everything: bool,
    form: str | None,
    as_json: bool,
) -> int:
    """Say what changed from OLD to NEW, and what it breaks.

    A side is a file, a folder or an archive of schemas; Go or Python models; REV:PATH in git;
    NAME[@RELEASE] in the catalog; or a Kubernetes release such as 1.34. With --base or --versions,
    one side is enough. The exit status is 1 if a breaking change is not accepted, or if a side
    was not read whole. With --gate manifests, it is 1 only if a manifest would be refused, pruned
    or stored otherwise, or could not be judged. The options of `preview` apply to sides that are
    models.
    """
    if as_json and form:
        raise click.UsageError("Give --json or --format, not both.")
    if (base and new_name) or not (new_name or base or request.versions):
        raise click.UsageError("Give OLD and NEW, or one side with --base or --versions.")
    if render and not request.manifests:
        raise click.UsageError("--render needs --manifests.")
    others = (*request.manifests, *request.accept, *request.patch)
    if [old_name, new_name].count(STDIN) + sum(each.name == STDIN_NAME for each in others) > 1:
        raise click.UsageError("Standard input can be read only once.")
    with lazy_catalog() as catalog:
        if base:
            from explorer.cli.diff_base import sides_since

            old, new = sides_since(base, old_name, request.preview_options())
        else:
            old, new = sides_named(old_name, new_name, request.preview_options(), catalog)
        request = replace(request, old=old, new=new)
        renderer = _renderer() if render else None
        comparison = service.diff(request, catalog, as_json or form in FORMATS, on_disk, renderer)
    if as_json:
        print_json(failing_on(fail_on(), comparison.to_json()))
    elif form in FORMATS:
        findings = list(map(dict, as_findings(comparison)))
        print_for_ci(
            (), form, {**failing_on(fail_on(), comparison.conclusion), "findings": findings}
        )
    else:
        click.echo(safe(write_report(comparison, form, everything)).encode(), nl=False)
        print_findings(comparison.listed_findings)
        print_coverage(comparison.conclusion)
    return int(not failing_on(fail_on(), comparison.conclusion)["passed"])


def _renderer() -> "Renderer":
    from explorer.rendering import render

    return render
