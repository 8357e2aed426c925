"""The `crd-explorer` command. Each feature's module is imported only when its command runs."""

from importlib import import_module
from itertools import pairwise

import click

from explorer.cli.output import print_findings, print_json, safe_line
from explorer.cli.reporting import print_for_ci
from schemas.codes import BAD_ARGUMENT
from schemas.findings import InputError
from schemas.reports import FINDINGS_FORMATS, findings_in

_COMMANDS = {
    "serve": "serve:serve",
    "import": "importing:import_",
    "sources": "sources:sources",
    "remove": "sources:remove",
    "rename": "sources:rename",
    "current": "sources:current",
    "reindex": "sources:reindex",
    "fields": "fields:fields",
    "explain": "explain:explain",
    "preview": "preview:preview",
    "check": "check:check",
    "review": "review:review",
    "dry-run": "dry_run:dry_run",
    "merge": "merge:merge",
    "diff": "diff:diff",
    "export": "export:export",
    "worker": "worker:worker",
    "backup": "backup:backup",
    "restore": "backup:restore",
    "user": "users:user",
    "token": "users:token",
    "completion": "completion:completion",
}


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        module, _, name = _COMMANDS[cmd_name].partition(":")
        command: click.Command = getattr(import_module(f"explorer.cli.{module}"), name)
        return command


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="crd-explorer", prog_name="crd-explorer")
def cli() -> None:
    """See what Kubernetes will do with any field of an API.

    Exit status: 0 fine, 1 an error was found, 2 the input or arguments cannot be used.
    """


def run(arguments: list[str]) -> int:
    """Runs a command and returns its exit status."""
    try:
        return int(cli.main(arguments, "crd-explorer", standalone_mode=False) or 0)
    except click.ClickException as error:
        message = error.format_message()
        click.UsageError(safe_line(message), getattr(error, "ctx", None)).show()
        refusal = InputError(BAD_ARGUMENT.at(message))
    except InputError as error:
        refusal = error
        print_findings(refusal.findings)
    except click.Abort:
        return 130
    answer = {"findings": [finding.to_json() for finding in refusal.findings]}
    if "--json" in arguments:
        print_json(answer)
        return 2
    for form in FINDINGS_FORMATS:
        # CI shows an unreadable file at its line too.
        if ("--format", form) in pairwise(arguments) or f"--format={form}" in arguments:
            print_for_ci(findings_in(answer), form)
    return 2
