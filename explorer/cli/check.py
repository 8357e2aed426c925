"""The `check` command."""

import click

from explorer.cli.jobs import job_command, lazy_catalog
from explorer.cli.output import print_findings, print_releases, print_table, safe_line
from explorer.cli.reporting import report, report_options
from explorer.cli.verdicts import print_summary, verdict_word
from explorer.services import check as service
from explorer.services.check import CheckRequest
from schemas.apiserver.crd.size import Size
from schemas.check.releases import support_json
from schemas.documents import write_yaml_documents
from schemas.dry_run.summary import verdict_of
from schemas.json_types import mappings
from schemas.reports import findings_in

_BAR_WIDTH = 30


@job_command(CheckRequest)
@click.argument("files", nargs=-1, metavar="[PATH]...")
@click.option("--size", is_flag=True, help="Chart each CRD's size and its heaviest subtrees.")
@click.option("--convert", is_flag=True, help="Print the v1 form of each v1beta1 CRD, as YAML.")
@report_options
def check(request: CheckRequest, size: bool, convert: bool, form: str | None, as_json: bool) -> int:
    """Say whether the API server accepts each CRD.

    It also warns of what the server accepts but is likely to cause trouble.
    """
    with lazy_catalog() as catalog:
        checked = service.check(request, catalog)
    answer = checked.to_json()

    def for_people() -> None:
        if convert:
            converted = (each.converted for each in checked.results if each.converted)
            click.echo(write_yaml_documents(converted).encode(), nl=False)
            print_findings(findings_in(answer))
            return
        verdicts = list(map(verdict_of, mappings(answer["results"])))
        print_summary(verdicts, "CRD", err=False)
        print_findings(mappings(answer["findings"]))
        for result, verdict in zip(checked.results, verdicts, strict=True):
            operation = " as an update" * result.is_update
            click.echo(f"{safe_line(verdict['title'])}: {verdict_word(verdict)}{operation}")
            print_releases(support_json(result.releases), result.oldest)
            print_findings(result.findings)
            if result.converted:
                click.echo("    --convert prints it as a v1 CRD.", err=True)
            if size:
                _print_size(result.size)

    return report(answer, form, as_json, for_people)


def _print_size(size: Size) -> None:
    rows = [(f"of the {each.name} limit", each.used, each.share) for each in size.limits]
    rows += [(f"in {each.path}", each.bytes, each.bytes / size.bytes) for each in size.heaviest]
    cells = (
        (f"{used:,}", f"{share:.0%}", "#" * round(min(share, 1) * _BAR_WIDTH), what)
        for what, used, share in rows
    )
    print_table(("BYTES", "SHARE", "", ""), cells)
