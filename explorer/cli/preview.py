"""The `preview` command, which can also apply a fix and watch the source."""

import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import click

from explorer.cli.inputs import STDIN, input_files
from explorer.cli.jobs import job_command
from explorer.cli.output import print_findings, print_releases, safe, safe_line
from explorer.cli.reporting import report, report_options
from explorer.services import preview as service
from explorer.services.options import Files
from explorer.services.preview import PreviewRequest
from schemas.check.releases import support_json
from schemas.codes import FILE_UNREADABLE
from schemas.documents.text import decode, encoded_like
from schemas.findings import InputError
from schemas.fixes import apply_fix
from schemas.generators.preview import Preview
from schemas.generators.project_build import ProjectBuild
from schemas.generators.proving import refuse_if_harmful
from schemas.generators.sources import split_on_disk
from schemas.generators.verdicts import judged
from schemas.reports import findings_in

_STDIN = Path(STDIN)
_ARCHIVES = (".zip", ".tar", ".tgz", ".gz")
_SECONDS_BETWEEN_LOOKS = 0.25


@job_command(PreviewRequest, without=["files"])
@click.argument("paths", nargs=-1, required=True, metavar="PATH...")
@click.option(
    "--fix", type=click.IntRange(1), metavar="N", help="Edit the source with fix N first."
)
@click.option(
    "-o", "--output", metavar="DIR", help="Write a file for each CRD, as controller-gen does."
)
@click.option(
    "--check",
    metavar="[DIR]",
    is_flag=False,
    flag_value="",
    help="Fail if the CRDs in DIR are stale. Default: the folder that the project's build fills.",
)
@click.option(
    "--project-settings/--no-project-settings",
    default=True,
    show_default=True,
    help="Take controller-gen's release and options from the Makefile, go.mod or committed CRDs.",
)
@click.option("--watch", is_flag=True, help="Preview again whenever a file changes.")
@report_options
def preview(
    request: PreviewRequest,
    fix: int | None,
    output: str | None,
    check: str | None,
    project_settings: bool,
    watch: bool,
    form: str | None,
    as_json: bool,
) -> int:
    """Print the CRDs that Go types or Python models generate. The source is never run.

    A PATH is a file, a folder with those below it, an archive, or - for standard input.
    """
    # Go's tools need `api/...` for a folder with those below it.
    paths = [Path(str(path).removesuffix("/...")) for path in request.paths]
    request = replace(request, paths=paths)
    in_memory = any(path == _STDIN or _is_archive(path) for path in paths)
    is_piped = any(path == _STDIN or path.is_fifo() for path in paths)
    if (fix and in_memory) or ((fix or watch) and is_piped):
        raise click.UsageError("--fix and --watch need files or folders.")
    if watch and (as_json or form):
        raise click.UsageError("--watch goes with neither --json nor --format.")
    if [output is not None, check is not None, watch].count(True) > 1:
        raise click.UsageError("Give only one of -o, --check and --watch.")

    def build() -> ProjectBuild | None:
        return service.build_for(request) if project_settings and not in_memory else None

    def make() -> Preview:
        if not in_memory:
            return service.preview(request, build())
        return service.preview(replace(request, files=_in_memory(request), paths=()))

    if fix:
        _apply(make(), fix)
    if watch:
        _watch([*paths, *(Path(file.name) for file in request.patch)], make)
    if output is not None or check is not None:
        from explorer.cli import preview_files

        if check is not None:
            return preview_files.check(make(), check, build(), form, as_json)
        return preview_files.write(make(), Path(output or "."), build(), form, as_json)
    return _show(make(), form, as_json)


def _show(result: Preview, form: str | None, as_json: bool) -> int:
    # Origins are most of the JSON, and only --json prints them.
    answer = result.to_json(with_origins=as_json)

    def for_people() -> None:
        click.echo(result.to_yaml().encode(), nl=False)
        print_findings(findings_in(answer), number_fixes=True)
        for name, oldest in result.oldest.items():
            print_releases(support_json(result.releases[name]), oldest, f"{name}:")
        if names := ", ".join(result.not_generated):
            notice = f"This source generates no such CRD: {names}. What is printed is a draft."
            click.secho(safe_line(notice), bold=True, err=True)

    status = report(answer, form, as_json, for_people)
    return 2 if result.syntax_error else status


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise InputError(FILE_UNREADABLE.at(f"{error.strerror}.", file=str(path))) from None


def _is_archive(path: Path) -> bool:
    return path.name.lower().endswith(_ARCHIVES)


def _in_memory(request: PreviewRequest) -> Files:
    from schemas.generators.paste_errors import language_of
    from schemas.loaders import InputFile

    def file_at(path: Path) -> InputFile:
        if path != _STDIN:
            return InputFile.of(path.name if _is_archive(path) else str(path), _read(path))
        data = input_files([STDIN])[0].read()
        is_python = (request.language or language_of(decode(data, "stdin"))) == "python"
        return InputFile.of("stdin.py" if is_python else "stdin.go", data)

    return list(map(file_at, request.paths))


def _apply(result: Preview, number: int) -> None:
    from explorer.writing import write_whole

    fixes = [fix for finding in result.findings for fix in finding.fixes]
    if result.syntax_error and not fixes:
        raise InputError(*result.findings)
    if number > len(fixes):
        raise click.UsageError(f"There is no fix {number}: the findings offer {len(fixes)}.")
    fix = fixes[number - 1]
    refuse_if_harmful(fix.edits, result, judged)
    before = {edit.file: _read(Path(edit.file)) for edit in fix.edits}
    after = apply_fix({name: decode(data, name) for name, data in before.items()}, fix)
    write_whole({Path(name): encoded_like(before[name], text) for name, text in after.items()})
    click.echo(safe(f"Edited {', '.join(after)}: {fix.title}"), err=True)


def _watch(paths: list[Path], make: Callable[[], Preview]) -> None:
    seen = None
    while True:
        try:
            files = [Path(name) for group in split_on_disk(paths) for name in group]
            state = [(file, file.stat().st_mtime_ns) for file in files]
        except (OSError, InputError):
            # Editors save by replacing a file, so for a moment it may be absent.
            state = []
        if state != seen:
            seen = state
            click.clear()
            try:
                _show(make(), None, as_json=False)
            except InputError as refusal:
                print_findings(refusal.findings)
            click.echo(f"{time.strftime('%X')} Watching for changes; Ctrl+C stops.", err=True)
        time.sleep(_SECONDS_BETWEEN_LOOKS)
