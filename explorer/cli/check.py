from typing import Any

import click

from explorer.cli.jobs import job_command, lazy_catalog
from explorer.cli.output import print_findings, print_table, safe_line
from explorer.cli.reporting import report, report_options
from explorer.cli.verdicts import print_summary, verdict_word
from explorer.services import check as service
from explorer.services.check import CheckRequest
from schemas.documents import write_yaml_documents
from schemas.dry_run.summary import verdict_of
from schemas.reports import findings_in

_BAR_WIDTH = 30


@job_command(CheckRequest)
@click.argument("files", nargs=-1, metavar="[PATH]...")
@click.option("--size", is_flag=True, help="Chart each CRD's size and its heaviest subtrees.")
@click.option("--convert", is_flag=True, help="Print the v1 form of each v1beta1 CRD, as YAML.")
@report_options
def check(request: CheckRequest, size: bool, convert: bool, form: str | None, as_json: bool) -> int:
    """Say whether the API server accepts each CRD.

    It also warns of what the server accepts and people regret.
    """
    with lazy_catalog() as catalog:
        result = service.check(request, catalog).to_json()

    def for_people() -> None:
        if convert:
            converted = (each["converted"] for each in result["results"] if each["converted"])
            click.echo(write_yaml_documents(converted).encode(), nl=False)
            print_findings(findings_in(result))
            return
        print_summary(list(map(verdict_of, result["results"])), "CRD", err=False)
        print_findings(result["findings"])
        for verdict in result["results"]:
            _print_verdict(verdict, size)

    return report(result, form, as_json, for_people)


def _print_verdict(verdict: dict[str, Any], with_size: bool) -> None:
    told = verdict_of(verdict)
    click.echo(f"{safe_line(told['title'])}: {verdict_word(told)}")
    print_findings(verdict["findings"])
    if verdict["converted"]:
        click.echo("    --convert prints it as a v1 CRD.", err=True)
    if with_size:
        size = verdict["size"]
        rows = [
            (f"of the {each['name']} limit", each["used"], each["share"]) for each in size["limits"]
        ]
        rows += [
            (f"in {each['path']}", each["bytes"], each["bytes"] / size["bytes"])
            for each in size["heaviest"]
        ]
        print_table(
            ("BYTES", "SHARE", "", ""),
            (
                (f"{used:,}", f"{share:.0%}", "#" * round(min(share, 1) * _BAR_WIDTH), what)
                for what, used, share in rows
            ),
        )
