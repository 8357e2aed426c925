"""How commands write: results to standard output, and findings and progress to standard error."""

import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import count
from typing import TYPE_CHECKING

import click
import orjson

from explorer.services.failing import FAIL_ON
from schemas.apiserver.release import in_words, parse_releases
from schemas.coverage import coverage_in_words
from schemas.documents.text import inert_json, spelt_out
from schemas.findings import Finding
from schemas.json_types import JsonObject, JsonValue, mapping, mappings, text
from schemas.markers import value_text
from schemas.reports import finding_key, full_message

if TYPE_CHECKING:
    from schemas.loaders import Progress

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
fail_on_option = click.option(
    "--fail-on",
    type=click.Choice(FAIL_ON),
    default="error",
    show_default=True,
    expose_value=False,
    callback=lambda context, _option, severity: context.meta.update(fail_on=severity),
    help="The least severity that gives exit status 1.",
)

# What findings call standard input.
STDIN_NAME = "<stdin>"

_COLOURS = {"error": "red", "warning": "yellow", "info": "blue"}
_SUPPORT = ((False, "fails", "red"), (None, "not judged", "yellow"), (True, "passes", "green"))
_SKIPS_SHOWN = 3
_WIDEST_COLUMN = 80


def safe(written: str) -> str:
    """Users' text with control characters spelt out, so that it cannot drive the terminal."""
    return spelt_out(written)


def safe_line(written: str) -> str:
    """On one line, so that a name with a line break cannot pass for a finding or a CI command."""
    return safe(written).replace("\n", "\\n")


def print_json(value: object) -> None:
    """Prints indented JSON that cannot drive the terminal."""
    click.echo(inert_json(orjson.dumps(value, option=orjson.OPT_INDENT_2)))


def print_done(as_json: bool, sentence: str, /, **result: object) -> None:
    """Prints what a command did: the result with `--json`, and otherwise the sentence."""
    if as_json:
        print_json(result)
    else:
        click.echo(safe(sentence))


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Prints rows in aligned columns, below a bold header."""
    cells = [header, *([safe(cell).replace("\n", " ") for cell in row] for row in rows)]
    widths = [min(max(map(len, column)), _WIDEST_COLUMN) for column in zip(*cells, strict=True)]
    lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in cells]
    click.echo("\n".join([click.style(lines[0], bold=True), *lines[1:]]))


def _markers_text(markers: Mapping[str, JsonValue]) -> str:
    return " ".join(_marker_text(name, value) for name, value in markers.items())


def badges_text(field: Mapping[str, JsonValue]) -> str:
    """A field's markers, and whether it is immutable."""
    immutable: JsonObject = {"immutable": True} if field.get("immutable") else {}
    return _markers_text(mapping(field["markers"]) | immutable)


def _marker_text(name: str, value: JsonValue) -> str:
    if name in ("validations", "unions") and isinstance(value, list):
        return f"{name}({len(value)})"
    return name if value is True else f"{name}={value_text(value)}"


def print_findings(
    findings: Iterable[Finding | Mapping[str, object]], number_fixes: bool = False
) -> None:
    """Prints findings and their fixes to standard error, and only the first few skips."""
    skips, fix_numbers, ignored = 0, count(1), ignored_keys()
    for each in findings:
        finding = each.to_json() if isinstance(each, Finding) else each
        if ignored and finding_key(finding) in ignored:
            # `--fix N` counts the fixes of ignored findings too.
            for _ in mappings(finding["fixes"]):
                next(fix_numbers)
            continue
        skips += finding["code"] == "skipped"
        if finding["code"] != "skipped" or skips <= _SKIPS_SHOWN:
            click.echo(_finding_line(finding), err=True)
        for fix in mappings(finding["fixes"]):
            label = f"--fix {next(fix_numbers)}" if number_fixes else "fix"
            title = text(fix["title"])
            if number_fixes or title not in text(finding["message"]):
                click.echo(f"    {label}: {safe_line(title)}", err=True)
    if skips > _SKIPS_SHOWN:
        click.echo(f"Skipped {skips - _SKIPS_SHOWN:,} more; --json lists them.", err=True)


def ignored_keys() -> set[object]:
    """The `finding_key` of each finding that the running command ignores, and so does not print."""
    context = click.get_current_context(silent=True)
    keys: set[object] = context.meta.setdefault("ignored", set()) if context else set()
    return keys


def _finding_line(finding: Mapping[str, object]) -> str:
    place = ":".join(str(finding[key]) for key in ("file", "line", "column") if finding[key])
    severity = click.style(finding["severity"], fg=_COLOURS[text(finding["severity"])], bold=True)
    message = safe_line(f"{full_message(finding)} [{finding['code']}]")
    return ": ".join(filter(None, (safe_line(place), severity, message)))


def fail_on() -> str:
    """The running command's `--fail-on`."""
    return str(click.get_current_context().meta.get("fail_on", "error"))


def exit_status(findings: Iterable[Mapping[str, object]]) -> int:
    """1 if a finding is as severe as `--fail-on` says."""
    failing = ("error", fail_on())
    return int(any(finding["severity"] in failing for finding in findings))


def print_releases(releases: Mapping[str, object], oldest: object = None, of: str = "") -> None:
    """Says which releases pass and which fail, if they differ. `releases` is the JSON's."""
    if len(set(releases.values())) < 2:
        return
    parts = [
        click.style(f"{word} on {in_words(parse_releases(having))}", fg=colour)
        for verdict, word, colour in _SUPPORT
        if (having := [name for name, each in releases.items() if each is verdict])
    ]
    end = f" The oldest is {oldest}." if oldest else ""
    click.echo(f"{safe_line(of) or '   '} {'; '.join(parts)}.{end}", err=True)


def print_coverage(result: Mapping[str, object]) -> None:
    click.secho(safe_line(coverage_in_words(mapping(result["coverage"]))), dim=True, err=True)


@contextmanager
def progress_bar() -> Iterator["Progress | None"]:
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.progress import BarColumn, TaskProgressColumn, TextColumn
    from rich.progress import Progress as Bar

    columns = BarColumn(), TaskProgressColumn(), TextColumn("{task.description}", markup=False)
    with Bar(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("", total=1)
        yield lambda share, file: bar.update(task, completed=share, description=safe(file[-60:]))
