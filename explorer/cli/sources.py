"""The commands that list and change the catalog's sources."""

import click

from explorer.cli.output import json_option, print_done, print_json, print_table, progress_bar
from explorer.startup import open_catalog
from schemas.json_types import JsonObject, text


@click.command()
@json_option
def sources(as_json: bool) -> None:
    """List the catalog's sources and their releases."""
    with open_catalog():
        from explorer.catalog.sources import all_sources, source_json

        results = [source_json(releases) for releases in all_sources()]
    if as_json:
        print_json({"results": results})
    elif results:
        rows = (_release_row(each["name"], x) for each in results for x in each["releases"])
        print_table(("SOURCE", "RELEASE", "KINDS", "FIELDS", "STATE", "ORIGIN"), rows)
    else:
        click.echo("The catalog is empty. Add to it with `crd-explorer import`.")


def _release_row(source: str, release: JsonObject) -> tuple[str, ...]:
    state = ", ".join(key for key in ("current", "draft", "errors", "warnings") if release[key])
    counts = f"{release['kinds']:,}", f"{release['fields']:,}"
    return source, text(release["name"]), *counts, state, text(release["origin"])


@click.command()
@click.argument("old", metavar="NAME[@RELEASE]")
@click.argument("new", metavar="NEW[@RELEASE]")
@json_option
def rename(old: str, new: str, as_json: bool) -> None:
    """Rename a source or a release, or move a release to another source."""
    with open_catalog():
        from explorer.catalog import renaming

        _print_change(renaming.rename(old, new), f"Renamed {old} to {new}.", as_json)


@click.command()
@click.argument("reference", metavar="NAME@RELEASE")
@json_option
def current(reference: str, as_json: bool) -> None:
    """Choose the release that a source's bare name stands for."""
    if "@" not in reference:
        raise click.UsageError("Say which release, as NAME@RELEASE. `sources` lists them.")
    with open_catalog():
        from explorer.catalog import renaming

        _print_change(renaming.make_current(reference), f"{reference} is now current.", as_json)


def _print_change(release: object, message: str, as_json: bool) -> None:
    from explorer.catalog.sources import releases_of, source_json

    print_done(as_json, message, **source_json(releases_of(str(release).partition("@")[0])))


@click.command()
@click.argument("name", metavar="NAME[@RELEASE]")
@click.option("--release", help="Remove only this release.")
@json_option
def remove(name: str, release: str | None, as_json: bool) -> None:
    """Remove a source, or one of its releases."""
    reference = name if release is None else f"{name}@{release}"
    with open_catalog():
        from explorer.catalog import sources

        print_done(as_json, f"Removed {reference}.", results=sources.remove(reference))


@click.command()
@click.argument("names", nargs=-1, metavar="[NAME[@RELEASE]]...")
@json_option
def reindex(names: tuple[str, ...], as_json: bool) -> None:
    """Rebuild the index from the stored files, as after an upgrade. Default: every release."""
    from explorer.cli.importing import print_import

    with open_catalog(), progress_bar() as progress:
        from explorer.catalog.importing import rebuild
        from explorer.catalog.sources import find_release, published

        releases = [find_release(name) for name in dict.fromkeys(names)] or list(published())
        results = [rebuild(release, progress) for release in releases]
    if as_json:
        print_json({"results": results})
    else:
        for result in results:
            print_import(result)
