"""`preview -o` and `preview --check`, which write and check a folder of CRDs."""

from dataclasses import replace
from pathlib import Path

import click

from explorer.cli.inputs import paths_read
from explorer.cli.output import print_findings, safe_line
from explorer.cli.reporting import report
from explorer.writing import write_whole
from schemas.codes import BAD_ARGUMENT
from schemas.findings import Finding, InputError
from schemas.generators import codes
from schemas.generators.crd_files import crd_files, differences
from schemas.generators.preview import Preview
from schemas.generators.project_build import ProjectBuild
from schemas.json_types import JsonObject
from schemas.loaders.disk import files_at
from schemas.reports import findings_in
from schemas.words import first_few

_STALE = (codes.CRD_STALE, codes.CRD_FILE_MISSING, codes.CRD_FILE_EXTRA)
_INEXACT = (codes.BUNDLED_TYPES, codes.DESCRIPTION_MISSING)


def write(
    result: Preview, folder: Path, build: ProjectBuild | None, form: str | None, as_json: bool
) -> int:
    """Writes every CRD, or none if any is a draft."""
    _refuse_other_releases(result)
    if as_json and form:
        raise click.UsageError("Give --json or --format, not both.")
    made = crd_files(result, build.header if build else "") if _is_whole(result) else {}
    files = {folder / name: content for name, content in made.items()}
    write_whole(files, paths_read())
    summary = f"Wrote {first_few(made)} to {folder}."
    if not files:
        summary = "Nothing was written, as the source does not generate its CRDs."
    elif any(each.code in _INEXACT for each in result.findings):
        summary += (
            " Kubernetes' own types came from the bundled table, so controller-gen's files may "
            "differ there. Run `go mod download` first for the same files."
        )
    written: JsonObject = {"written": [path.as_posix() for path in files]}
    return _show(result, _later_steps(build, folder), written, summary, form, as_json)


def check(
    result: Preview, named: str, build: ProjectBuild | None, form: str | None, as_json: bool
) -> int:
    """Compares the CRDs with those in the folder `named`, or else in the project's."""
    _refuse_other_releases(result)
    folder = Path(named) if named else build.output if build else None
    if folder is None:
        raise click.UsageError("Name the folder, as in --check config/crd/bases.")
    found = differences(result, files_at([folder]))
    summary = f"{folder} is up to date."
    if any(each.code in _STALE for each in found):
        summary = f"{folder} is stale."
        found += _later_steps(build, folder)
    elif found or not _is_whole(result):
        summary = f"{folder} could not be compared whole."
    return _show(result, found, {}, summary, form, as_json)


def _is_whole(result: Preview) -> bool:
    return bool(result.crds) and not result.not_generated


def _refuse_other_releases(result: Preview) -> None:
    """The files of the nearest release could be taken for the project's own."""
    for each in result.findings:
        if each.code is codes.GENERATOR_UNSUPPORTED:
            message = f"{each.message} Name a release with --controller-gen to go on with it."
            raise InputError(BAD_ARGUMENT.at(message, file=each.file, line=each.line))


def _later_steps(build: ProjectBuild | None, folder: Path) -> list[Finding]:
    if not (build and build.later_steps and build.output):
        return []
    message = (
        f"After controller-gen the Makefile runs {first_few(build.later_steps)}, "
        "which may edit the CRDs and was not run."
    )
    finding = codes.PROJECT_SETTING_UNKNOWN.at(message, file=str(build.root / "Makefile"))
    return [finding] if build.output.resolve() == folder.resolve() else []


def _show(
    result: Preview,
    more: list[Finding],
    keys: JsonObject,
    summary: str,
    form: str | None,
    as_json: bool,
) -> int:
    whole = replace(result, findings=[*result.findings, *more])
    answer = whole.to_json(with_origins=as_json) | keys

    def for_people() -> None:
        print_findings(findings_in(answer), number_fixes=True)
        click.secho(safe_line(summary), bold=True, err=True)

    status = report(answer, form, as_json, for_people)
    return 2 if result.syntax_error else status
