"""`--json` and `--format`, for the commands that CI runs."""

import os
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from pathlib import Path

import click

from explorer.cli.output import (
    STDIN_NAME,
    fail_on,
    fail_on_option,
    json_option,
    print_coverage,
    print_json,
    safe,
)
from explorer.services.failing import failing_on
from schemas.json_types import text
from schemas.reports import FORMATS, findings_in, github_annotations, sarif_log


def report_options(command: Callable[..., int]) -> Callable[..., int]:
    choice = click.Choice(("text", *FORMATS))
    format_option = click.option("--format", "form", type=choice, help="Print the findings for CI.")
    return format_option(json_option(fail_on_option(command)))


def report(
    result: Mapping[str, object], form: str | None, as_json: bool, for_people: Callable[[], None]
) -> int:
    """Prints a result in the form asked for, and returns the exit status."""
    result = failing_on(fail_on(), result)
    if as_json and form:
        raise click.UsageError("Give --json or --format, not both.")
    if as_json:
        print_json(result)
    elif form in FORMATS:
        print_for_ci(findings_in(result), form)
    else:
        for_people()
        print_coverage(result)
    return int(not result["passed"])


def print_for_ci(findings: Iterable[Mapping[str, object]], form: str) -> None:
    from_root = cache(_from_repository_root)
    moved = [{**x, "file": x["file"] and from_root(text(x["file"]))} for x in findings]
    placed = findings_in({"findings": moved})
    if form == "sarif":
        print_json(sarif_log(placed))
    else:
        click.echo(safe(github_annotations(placed)), nl=False)


def _from_repository_root(file: str) -> str:
    """The path by which GitHub knows a file, from wherever the command was run."""
    if file == STDIN_NAME:
        return file
    here = Path.cwd()
    root = next((each for each in (here, *here.parents) if (each / ".git").exists()), here)
    path = Path(os.path.realpath(file))
    return path.relative_to(root).as_posix() if path.is_relative_to(root) else file
