"""`export`, with a subcommand for each format of the export service."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import click

from explorer.cli import earlier_exports
from explorer.cli.inputs import STDIN, input_files, paths_read
from explorer.cli.jobs import job_command, lazy_catalog
from explorer.cli.output import (
    STDIN_NAME,
    exit_status,
    fail_on,
    fail_on_option,
    json_option,
    print_coverage,
    print_findings,
    print_json,
    safe,
)
from explorer.services import export as service
from explorer.services.export_formats.base import Exported, ExportRequest
from explorer.services.failing import failing_on
from explorer.services.options import Files, bad_argument
from explorer.workers import every_core
from explorer.writing import write_whole
from schemas.words import first_few


class _Formats(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(service.FORMAT_NAMES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return _command(cmd_name) if cmd_name in service.FORMAT_NAMES else None


@click.group(cls=_Formats)
def export() -> None:
    """Write what other tools can use, from schemas."""


def _command(name: str) -> click.Command:
    request_type = service.export_format(name)

    @job_command(request_type, name)
    @click.option(
        "-o",
        "--output",
        type=click.Path(path_type=Path),
        callback=lambda _context, _option, path: None if path == Path("-") else path,
        help="Where to write. Default: standard output.",
    )
    @fail_on_option
    @json_option
    def command(request: ExportRequest, output: Path | None, as_json: bool) -> int:
        exported = _run(request, output)
        report, has_files = failing_on(fail_on(), exported.report), bool(exported.download)
        if status := exit_status(exported.findings):
            if as_json:
                print_json(report | {"files": []} if has_files else report)
        else:
            _deliver(exported, output, as_json)
            for note in () if as_json else exported.notes:
                click.echo(safe(note), err=True)
        print_findings(exported.findings)
        print_coverage(report)
        if status and has_files:
            click.echo("Nothing was written.", err=True)
        return status

    command.help = request_type.__doc__
    return command


def _run(request: ExportRequest, output: Path | None) -> Exported:
    given = click.get_current_context().params
    for each in request.options():
        is_empty = each.type is Files and given[each.name] and not getattr(request, each.name)
        # Loading says more about `schema`.
        if is_empty and each.name != "schema":
            raise bad_argument(f"There is no file in the folder given for {each.name}.")
    paths = _files_by_path(given["schema"], request.schema)
    request = replace(request, schema_paths=paths, output_name=output.name if output else None)
    request.check_command_options()
    with lazy_catalog() as catalog, every_core():
        return service.export(request, catalog)


def _files_by_path(paths: Sequence[str], read: Files) -> dict[str, Files]:
    found: dict[str, Files] = {}
    for path in {os.path.realpath(path): path for path in paths}.values():
        if path == STDIN:
            # It may be redirected from a file, and cannot be read twice.
            paths_read().add("/dev/stdin")
            found[STDIN_NAME] = [file for file in read if file.name == STDIN_NAME]
        else:
            found[path] = input_files([path])
    return found


def _deliver(exported: Exported, output: Path | None, as_json: bool) -> None:
    """Writes the files to `output`, or prints the one file."""
    file, folder = exported.file, exported.folder
    suffixes = {Path(each.name).suffix for each in folder}
    if output and exported.record_name:
        _replace_earlier(output, exported, as_json)
    elif output and folder and (output.is_dir() or output.suffix not in suffixes):
        _write({output / each.name: each.content() for each in folder}, exported, as_json)
    elif exported.main_file and as_json:
        print_json(exported.report | {"texts": {x.name: x.content().decode() for x in folder}})
    elif exported.main_file:
        # As a txtar archive, which Go's tools and its playground read.
        for each in folder:
            click.echo(f"-- {each.name} --\n".encode() + each.content(), nl=False)
    elif file and output:
        _write({output: file.content()}, exported, as_json)
    elif file and as_json and file.as_json:
        print_json(file.as_json())
    elif file:
        click.echo(file.content(), nl=False)
    elif folder:
        names = first_few(sorted(each.name for each in folder))
        raise bad_argument(
            f"That is several files ({names}). Give -o a folder, or choose one kind."
        )
    elif as_json:
        print_json(exported.report)


def _replace_earlier(folder: Path, exported: Exported, as_json: bool) -> None:
    written, removed, kept, left_out = earlier_exports.replacement(folder, exported)
    record = folder / exported.record_name
    write_whole(written, paths_read())
    earlier_exports.remove(removed)
    _say_written([str(path) for path in written if path != record], exported, as_json)
    if removed:
        names = first_few(path.relative_to(folder).as_posix() for path in removed)
        click.echo(f"Removed the earlier export's {names}.", err=True)
    if kept:
        click.echo(f"Kept the folder's own {first_few(kept, len(kept))}.", err=True)
    if left_out:
        names = first_few(left_out, len(left_out))
        click.echo(f"Left out what was deleted from the earlier export: {names}.", err=True)


def _write(files: dict[Path, bytes], exported: Exported, as_json: bool) -> None:
    write_whole(files, paths_read())
    _say_written(list(map(str, files)), exported, as_json)


def _say_written(names: list[str], exported: Exported, as_json: bool) -> None:
    if as_json:
        print_json(exported.report | {"files": names})
    else:
        click.echo(f"Wrote {f'{len(names):,} files' if names[1:] else safe(names[0])}.", err=True)
