import json
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import click

from explorer.cli.output import print_findings, safe, safe_line
from explorer.cli.reporting import report, report_options
from schemas.codes import FILE_UNREADABLE
from schemas.documents import decode
from schemas.findings import InputError
from schemas.fixes import apply_fix
from schemas.generators import preview as engine
from schemas.generators.declarations import Language
from schemas.generators.releases import DEFAULT_RELEASE, VERSIONS
from schemas.generators.sources import split_on_disk
from schemas.generators.verdicts import judged, with_verdicts

_ARCHIVES = (".zip", ".tar", ".tgz", ".gz")
_SECONDS_BETWEEN_LOOKS = 0.25


@click.command()
@click.argument("paths", nargs=-1, required=True, metavar="PATH...")
@click.option(
    "--language", type=click.Choice(["go", "python"]), help="Default: by the files' names."
)
@click.option(
    "--controller-gen",
    default=DEFAULT_RELEASE,
    metavar="X.Y",
    show_default=True,
    help=f"The release to follow: {', '.join(VERSIONS)}.",
)
@click.option("--group", metavar="GROUP[/VERSION]", help="In place of what the source says.")
@click.option(
    "--embedded-metadata", is_flag=True, help="Give nested ObjectMeta its labels and name."
)
@click.option("--max-description-length", type=click.IntRange(0), help="0 removes descriptions.")
@click.option("--allow-floats", is_flag=True, help="Allow Go's float types.")
@click.option(
    "--ignore-unexported-fields", is_flag=True, help="Skip Go fields that are not exported."
)
@click.option(
    "--patch",
    "patches",
    multiple=True,
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="JSON patches or merge patches for the CRDs. Repeatable.",
)
@click.option(
    "--fix", type=click.IntRange(1), metavar="N", help="Edit the source with fix N first."
)
@click.option("--watch", is_flag=True, help="Preview again whenever a file changes.")
@report_options
def preview(
    paths: tuple[str, ...],
    language: Language | None,
    patches: tuple[Path, ...],
    fix: int | None,
    watch: bool,
    form: str | None,
    as_json: bool,
    **options: Any,
) -> int:
    """Print the CRDs that Go types or Python models generate. The source is never run.

    A PATH is a file, a folder with those below it, an archive, or - for standard input.
    """
    # Go's tools need `api/...` for a folder with those below it.
    paths = tuple(path.removesuffix("/...") for path in paths)
    in_memory = any(path == "-" or path.lower().endswith(_ARCHIVES) for path in paths)
    is_piped = any(path == "-" or Path(path).is_fifo() for path in paths)
    if (fix and in_memory) or ((fix or watch) and is_piped):
        raise click.UsageError("--fix and --watch need files or folders.")
    if watch and (as_json or form):
        raise click.UsageError("--watch goes with neither --json nor --format.")

    def make() -> engine.Preview:
        texts = tuple((str(path), decode(_read(path), str(path))) for path in patches)
        chosen = engine.PreviewOptions(patches=texts, **options)
        if in_memory:
            return with_verdicts(engine.preview(_unpacked(paths, language), language, chosen))
        return with_verdicts(engine.preview_paths([Path(path) for path in paths], chosen, language))

    if fix:
        _apply(make(), fix)
    if watch:
        _watch([*map(Path, paths), *patches], make)
    return _show(make(), form, as_json)


def _show(result: engine.Preview, form: str | None, as_json: bool) -> int:
    # Origins are most of the JSON, and only --json prints them.
    answer = result.to_json(with_origins=as_json)

    def for_people() -> None:
        click.echo(result.to_yaml().encode(), nl=False)
        print_findings(answer["findings"], number_fixes=True)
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


def _unpacked(paths: Sequence[str], language: Language | None) -> dict[str, str]:
    from explorer.cli.inputs import input_files
    from schemas.generators.as_saved import language_of
    from schemas.generators.unpacking import source_texts
    from schemas.loaders import InputFile

    def file_at(path: str) -> InputFile:
        if path != "-":
            name = Path(path).name if path.lower().endswith(_ARCHIVES) else path
            return InputFile.of(name, _read(Path(path)))
        data = input_files([path])[0].read()
        is_python = (language or language_of(decode(data, "stdin"))) == "python"
        return InputFile.of("stdin.py" if is_python else "stdin.go", data)

    return source_texts(map(file_at, paths))


def _apply(result: engine.Preview, number: int) -> None:
    from explorer.writing import write_whole
    from schemas.generators.proving import refuse_if_harmful

    fixes = [fix for finding in result.findings for fix in finding.fixes]
    if number > len(fixes):
        raise click.UsageError(f"There is no fix {number}: the findings offer {len(fixes)}.")
    fix = fixes[number - 1]
    refuse_if_harmful(fix.edits, result, judged)
    before = {edit.file: _read(Path(edit.file)) for edit in fix.edits}
    after = apply_fix({name: decode(data, name) for name, data in before.items()}, fix)
    write_whole(
        {
            Path(name): text.encode(json.detect_encoding(before[name]))
            for name, text in after.items()
        }
    )
    click.echo(safe(f"Edited {', '.join(after)}: {fix.title}"), err=True)


def _watch(paths: list[Path], make: Callable[[], engine.Preview]) -> None:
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
                print_findings(finding.to_json() for finding in refusal.findings)
            click.echo(f"{time.strftime('%X')} Watching for changes; Ctrl+C stops.", err=True)
        time.sleep(_SECONDS_BETWEEN_LOOKS)
