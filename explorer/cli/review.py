"""The `review` command."""

from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

import click

from explorer.cli.inputs import STDIN, input_files
from explorer.cli.jobs import job_command, lazy_catalog
from explorer.cli.output import fail_on, safe_line
from explorer.cli.reporting import report, report_options
from explorer.cli.review_report import MOST_LINES, report_lines
from explorer.services import review as service
from explorer.services.catalog import Catalog
from explorer.services.review import ReviewRequest
from explorer.workers import every_core
from schemas import caching
from schemas.documents.text import decode, encoded_like
from schemas.findings import Fix
from schemas.fixes import apply_fix
from schemas.review.results import Reviewed
from schemas.words import first_few

_ARCHIVES = (".zip", ".tar", ".tgz", ".gz")


@job_command(ReviewRequest, without=["files"])
@click.argument("paths", nargs=-1, metavar="[PATH]...")
@click.option(
    "--base", metavar="REV", help="Say what breaks since this git revision, and only what is new."
)
@click.option("--fix", is_flag=True, help="First apply the fixes that break no stored object.")
@click.option("--all", "lists_all", is_flag=True, help="List every finding, and the notes.")
@report_options
def review(
    request: ReviewRequest, fix: bool, lists_all: bool, form: str | None, as_json: bool
) -> int:
    """Review an API before it ships: one verdict, then what to mend first.

    A PATH is a project, Go or Python models, CRDs, samples, or an archive of them. With none, the
    project is the working folder. The source is never run.
    """
    # Go's tools need `api/...` for a folder with those below it.
    names = [str(path).removesuffix("/...") for path in request.paths] or ["."]
    request = replace(request, paths=list(dict.fromkeys(map(Path, names))))
    if any(name == STDIN or _is_archive(name) for name in names):
        if fix or request.base or any(map(Path.is_dir, request.paths)):
            raise click.UsageError("An archive or - goes with no folder, --fix or --base.")
        request = replace(request, files=input_files(names), paths=())
    with ExitStack() as stack:
        catalog = stack.enter_context(lazy_catalog())
        stack.enter_context(every_core())
        # Nothing is kept from one review for the next.
        stack.enter_context(caching.lending(None))
        if isinstance(request.base, str):
            from explorer.cli.review_base import project_at

            base = project_at(request.base, request.paths, request.language, request.excludes)
            request = replace(request, base=stack.enter_context(base))
        reviewed = _fixed(request, catalog) if fix else service.review(request, catalog)
    context = click.get_current_context()
    if context.get_parameter_source("fail_on") is click.core.ParameterSource.DEFAULT:
        # That of the project file in an archive.
        context.meta["fail_on"] = reviewed.fail_on
    answer = replace(reviewed, fail_on=fail_on()).to_json()

    def for_people() -> None:
        click.echo("\n".join(report_lines(answer, None if lists_all else MOST_LINES)))

    return report(answer, form, as_json, for_people)


def _is_archive(name: str) -> bool:
    return name.lower().endswith(_ARCHIVES) and not Path(name).is_dir()


def _fixed(request: ReviewRequest, catalog: Catalog) -> Reviewed:
    """Edits the files, and reviews them as they then are."""
    from explorer.writing import write_whole

    edited: dict[str, None] = {}

    def apply(fix: Fix) -> ReviewRequest:
        before = {file.name: file.read() for file in input_files([x.file for x in fix.edits])}
        after = apply_fix({name: decode(data, name) for name, data in before.items()}, fix)
        write_whole({Path(x): encoded_like(before[x], after[x]) for x in before})
        edited.update(dict.fromkeys(before))
        return request

    reviewed, mended = service.with_safe_fixes(request, catalog, apply)
    said = "No fix was applied, as none is known to be safe."
    if mended:
        said = f"Applied {mended:,} fix{'es' * (mended > 1)} in {first_few(edited)}."
        said += " Now generate the CRDs again." * any(x.endswith((".go", ".py")) for x in edited)
    click.echo(safe_line(said), err=True)
    return reviewed
