"""`--json` and `--format`, for the commands that CI runs."""

import os
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import cache
from pathlib import Path

import click

from explorer.cli.config import config, job_name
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
from explorer.services.failing import failing_on
from schemas.json_types import mapping, mappings, names, text
from schemas.project_file import content_on_disk, content_with_ignores
from schemas.reports import FINDINGS_FORMATS, finding_key, findings_in, ignored_in_words, sarif_log


def report_options(command: Callable[..., int]) -> Callable[..., int]:
    choice = click.Choice(("text", *FINDINGS_FORMATS))
    format_option = click.option("--format", "form", type=choice, help="Print the findings for CI.")
    return format_option(json_option(fail_on_option(command)))


def files_in(answer: Mapping[str, object]) -> set[str]:
    """The files that a job read, or that its findings are in."""
    found = {each["file"] or "" for each in findings_in(answer)}
    return found.union(names(mapping(answer["coverage"])["read"]))


def heeded(
    answer: Mapping[str, object], commented: Collection[str] | None = None
) -> Mapping[str, object]:
    """A job's JSON without what the project file and comments ignore. `report` does this too.

    A job that holds its files' texts gives those that are `commented`, and no other is read again.
    """
    context, found = click.get_current_context(), config()
    if answer is context.meta.get("heeded") or job_name(context) == "review":
        return answer
    written, of_any = (
        found.file.ignores if found.file else (),
        found.request.reader(content_on_disk),
    )

    def read(name: str) -> bytes:
        return of_any(name) if commented is None or name in commented else b""

    files = files_in(answer) if commented is None else commented
    if written or any(content_with_ignores(file, read) for file in files):
        from explorer.services.ignoring import ignoring
        from schemas.project_file.ignores import Ignores

        ignores = Ignores(written, read)
        answer = ignoring(answer, job_name(context), ignores, found.is_whole)
        context.meta["ignored"] = set(map(finding_key, ignores.ignored))
    else:
        # A preview that watches its files may have had some.
        context.meta["ignored"] = set()
    context.meta["heeded"] = answer
    return answer


def report(
    result: Mapping[str, object], form: str | None, as_json: bool, for_people: Callable[[], None]
) -> int:
    """Prints a result in the form asked for, and returns the exit status."""
    given, result = result, heeded(result)
    notes = [] if given is result else mappings(result["findings"])
    result = failing_on(fail_on(), result)
    if as_json and form:
        raise click.UsageError("Give --json or --format, not both.")
    if as_json:
        print_json(result)
    elif form in FINDINGS_FORMATS:
        print_for_ci((), form, result)
    else:
        for_people()
        print_findings(each for each in notes if each["code"] == "ignore-idle")
        if "reviewed" not in result and (ignored := ignored_in_words(result)):
            click.echo(f"{ignored} --json lists them.", err=True)
        print_coverage(result)
    return int(not result["passed"])


def print_for_ci(
    findings: Iterable[Mapping[str, object]], form: str, answer: Mapping[str, object] | None = None
) -> None:
    """Prints a job's JSON, or where there is none, findings alone."""
    from explorer.services.ci_reports import ci_report

    from_root = cache(_from_repository_root)

    def moved(holder: Mapping[str, object]) -> dict[str, object]:
        inner = (key for key in ("findings", "results", "reviewed") if key in holder)
        file = {"file": from_root(text(holder["file"]))} if holder.get("file") else {}
        return {**holder, **file, **{x: list(map(moved, mappings(holder[x]))) for x in inner}}

    placed = moved(answer or {"findings": list(findings)})
    if form == "sarif":
        print_json(sarif_log(findings_in(placed)))
    else:
        severity = fail_on() if click.get_current_context(silent=True) else "error"
        click.echo(safe(ci_report(placed, form, severity).content).encode(), nl=False)


def _from_repository_root(file: str) -> str:
    """The path by which GitHub knows a file, from wherever the command was run."""
    if file == STDIN_NAME:
        return file
    here = Path.cwd()
    root = next((each for each in (here, *here.parents) if (each / ".git").exists()), here)
    path = Path(os.path.realpath(file))
    return path.relative_to(root).as_posix() if path.is_relative_to(root) else file
