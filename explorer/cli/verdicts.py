"""How `check` and `dry-run` tell people their verdicts."""

from collections.abc import Mapping, Sequence

import click

from explorer.cli.output import safe_line
from schemas.dry_run.summary import headline, worst_first

_COLOURS = {"error": "red", "warning": "yellow", "good": "green"}
_LONGEST_DETAIL = 160
_LEADS_SHOWN = 10


def verdict_word(verdict: Mapping[str, str]) -> str:
    return click.style(verdict["verdict"], fg=_COLOURS[verdict["tone"]])


def print_summary(verdicts: Sequence[Mapping[str, str]], noun: str, err: bool) -> None:
    """Counts several verdicts, and gives the place and the reason of the first that fail."""
    if len(verdicts) < 2:
        return
    click.secho(headline(verdicts, noun), bold=True, err=err)
    failed = [each for each in worst_first(verdicts) if each["tone"] != "good"]
    for each in failed[:_LEADS_SHOWN]:
        detail = each["detail"]
        detail = detail[:_LONGEST_DETAIL] + "…" * (len(detail) > _LONGEST_DETAIL)
        # What has no name is titled by its place.
        subject = safe_line(": ".join(dict.fromkeys((each["place"], each["title"]))))
        click.echo(f"  {subject} is {verdict_word(each)}. {safe_line(detail)}", err=err)
    if more := len(failed[_LEADS_SHOWN:]):
        click.echo(f"  and {more:,} more, below.", err=err)
    click.echo(err=err)
