"""The `import` command."""

import signal
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

import click

from explorer.catalog import names
from explorer.cli.inputs import STDIN, input_files
from explorer.cli.output import (
    exit_status,
    fail_on_option,
    json_option,
    print_coverage,
    print_findings,
    print_json,
    progress_bar,
)
from explorer.codes import IMPORT_CANCELLED
from explorer.services.kubernetes import packaged_releases
from explorer.startup import open_catalog
from schemas.builtin.releases import RELEASES
from schemas.loaders.files import printable

if TYPE_CHECKING:
    from explorer.catalog.importing import Request


@click.command("import")
@click.argument("places", nargs=-1, metavar="[PATH|URL]...")
@click.option("--name", help="The source's name. Default: a new one, after the first path.")
@click.option("--release", help="The release's name. One of the same name is replaced.")
@click.option(
    "--if-exists",
    type=click.Choice(names.IF_EXISTS),
    help="What to do if the release exists. Default: replace it if you named it.",
)
@click.option("--draft", is_flag=True, help="Do not make it the source's current release.")
@click.option("--ref", default="", help="The branch, tag or commit of a git URL.")
@click.option(
    "--kubernetes",
    metavar="X.Y|all",
    help=f"A release from {RELEASES[0]} to {RELEASES[-1]}, a list, a range, or all.",
)
@click.option("--cluster", is_flag=True, help="The cluster that kubectl reaches.")
@click.option("--context", help="The kubeconfig context, with --cluster.")
@fail_on_option
@json_option
def import_(
    places: tuple[str, ...],
    name: str | None,
    release: str | None,
    if_exists: str | None,
    draft: bool,
    ref: str,
    kubernetes: str | None,
    cluster: bool,
    context: str | None,
    as_json: bool,
) -> int:
    """Import CRDs, OpenAPI documents or JSON Schemas into the catalog.

    A PATH is a file, folder, archive or Helm chart, or - for standard input. A URL is an https
    file or a git repository, as in https://host/repo.git//config/crd@v1.2.0.
    """
    builtin = packaged_releases([kubernetes or ""])
    if sum(map(bool, (places, builtin, cluster))) != 1:
        raise click.UsageError("Give paths or URLs, or --kubernetes, or --cluster.")
    if context and not cluster:
        raise click.UsageError("--context goes with --cluster.")
    if "" in (name, release):
        raise click.UsageError(f"--{'name' if name == '' else 'release'} is empty.")
    is_several = len(builtin) > 1
    if is_several and release:
        raise click.UsageError(
            f"--release names one release, so not with --kubernetes {kubernetes}."
        )
    with cancellable(as_json) as hold_on, open_catalog(), ExitStack() as checkouts:
        from explorer.catalog.importing import Request, import_together

        if kubernetes:
            requests = list(map(Request.for_kubernetes, builtin))
        elif cluster:
            from explorer.catalog.fetching.cluster import read_cluster

            requests = [read_cluster(context)]
        else:
            requests = [_gather(places, ref, checkouts)]
        requests = [request.named(name, release, if_exists or "", draft) for request in requests]
        with progress_bar() as progress:
            results = import_together(requests, progress, lambda _: hold_on())
    if as_json:
        print_json({"results": results} if is_several else results[0])
    else:
        for result in results:
            print_import(result)
            print_coverage(result)
    return exit_status([finding for result in results for finding in result["findings"]])


@contextmanager
def cancellable(as_json: bool) -> Iterator[Callable[[], object]]:
    """Reports Ctrl+C. What it yields makes it too late for that, so the report is never untrue."""
    usual = signal.getsignal(signal.SIGINT)
    try:
        yield lambda: signal.signal(signal.SIGINT, signal.SIG_IGN)
    except KeyboardInterrupt:
        findings = [IMPORT_CANCELLED.at("Cancelled. The catalog is as it was.").to_json()]
        print_findings(findings)
        if as_json:
            print_json({"findings": findings})
        raise click.Abort from None
    finally:
        signal.signal(signal.SIGINT, usual)


def print_import(result: dict[str, Any]) -> None:
    print_findings(result["findings"])
    kinds, fields = counted(result["kinds"], "kind"), counted(result["fields"], "field")
    reference = f"{result['source']}@{result['release']}"
    click.echo(
        f"Imported {'' if result['passed'] else 'only part of '}{reference}: {kinds}, {fields}."
    )
    if not result["current"]:
        click.echo(f"Another release of {result['source']} is the current one.", err=True)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def _gather(places: Sequence[str], ref: str, checkouts: ExitStack) -> "Request":
    from explorer.catalog.fetching import remote
    from explorer.catalog.fetching.checkouts import clone
    from explorer.catalog.fetching.downloads import download
    from explorer.catalog.importing import Request
    from schemas.kustomization import on_disk

    urls = [place for place in places if remote.is_url(place) and not Path(place[:200]).exists()]
    repositories = {url: remote.repository_in(url, ref) for url in urls}
    if ref and not any(repositories.values()):
        raise click.UsageError("--ref goes with a git URL, which ends in .git or starts with git+.")
    files = input_files([place for place in places if place not in urls])
    for url, repository in repositories.items():
        if repository:
            files += clone(repository, Path(checkouts.enter_context(TemporaryDirectory())))
        else:
            files.append(download(url))
    first = places[0]
    if first in urls:
        name, release = remote.guessed_names(first, ref)
    else:
        path = first if first == STDIN else Path(first).resolve().as_posix()
        name, release = names.made_from_path(path), ""
    shown = (
        remote.without_secrets(each) if each in urls else Path(each).as_posix() for each in places
    )
    origin = printable(" ".join(shown))
    return Request(
        files, name, release, origin, name_is_guess=True, beside=None if urls else on_disk
    )
