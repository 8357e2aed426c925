"""Prints what `merge --kustomization` found."""

from collections.abc import Mapping

import click

from explorer.cli.output import print_findings, safe_line
from schemas.overlays.wording import Group, groups_in, headline, other_findings
from schemas.words import first_few

_LOSSES_SHOWN = 10


def print_overlays(answer: Mapping[str, object]) -> None:
    groups = groups_in(answer)
    for each in groups:
        _print_group(each)
    print_findings(other_findings(answer))
    click.secho(headline(answer, groups), bold=True)


def _print_group(group: Group) -> None:
    finding, more = group.finding, len(group.losses) - _LOSSES_SHOWN
    is_silent = finding["severity"] == "warning"
    severity = click.style(finding["severity"], fg="yellow" if is_silent else "blue", bold=True)
    place = safe_line(f"{finding['file']}:{finding['line']}")
    click.echo(f"{place}: {severity}: {safe_line(group.target)} loses [{finding['code']}]")
    lines = [
        *(
            f"{x['path']} ({x['summary']}), from {x['file']}:{x['line']}"
            for x in group.losses[:_LOSSES_SHOWN]
        ),
        *[f"and {more:,} more, which --json lists"] * (more > 0),
        f"why: {group.why}",
        *(f"fix: {each}" for each in group.fixes),
        f"in: {first_few(group.kustomizations)}",
    ]
    click.echo("".join(f"    {safe_line(each)}\n" for each in lines))
