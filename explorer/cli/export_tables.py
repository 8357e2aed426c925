"""`export patch-table` and `export kustomize`."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from shlex import quote
from typing import Any

import click

from explorer.cli.export_files import (
    file_source,
    has_failed,
    output_option,
    print_account,
    releases_option,
    stored_sources,
    write_files,
)
from explorer.cli.inputs import input_files, schemas_options
from explorer.cli.output import fail_on_option, json_option, print_json, safe
from schemas.exports import jobs
from schemas.exports import patch_table as tables
from schemas.exports.kustomize import FILE_NAME, KustomizeExport
from schemas.exports.kustomize.review import KeylessList
from schemas.exports.sources import Source, releases

_LISTS_SHOWN, _KEYLESS_SHOWN, _KEYS_SHOWN = 30, 8, 3


def _table_options(command: Callable[..., Any]) -> Callable[..., Any]:
    return schemas_options(releases_option(output_option(fail_on_option(json_option(command)))))


@click.command("patch-table")
@_table_options
@click.option(
    "--format",
    "form",
    type=click.Choice(tuple(tables.FORMATS)),
    help="Default: by the suffix of -o, or else json.",
)
@click.option("--package", default=tables.DEFAULT_PACKAGE, help="The Go file's package.")
@click.option("--list-kinds", is_flag=True, help="Also the List kinds and the API's envelopes.")
@click.option(
    "--all-markers/--no-all-markers",
    default=True,
    help="Without atomic lists and map types the table is smaller, but wrong for apply.",
)
@click.option(
    "--follow",
    default="",
    metavar="X.Y",
    help="Decides where releases differ. Default: the newest.",
)
@click.option("--kustomize-refs", is_flag=True, help="Drop markers beside a $ref, like kustomize.")
@click.option("--verify", is_flag=True, help="Check every path against the full schemas.")
@click.option("--table", metavar="FILE", help="Verify this JSON table instead of making one.")
def patch_table(
    paths: tuple[str, ...],
    sources: tuple[str, ...],
    versions: tuple[str, ...],
    output: Path | None,
    as_json: bool,
    follow: str,
    form: str | None,
    package: str,
    verify: bool,
    table: str | None,
    **flags: bool,
) -> int:
    """How lists merge, as a small JSON, Go or Python file.

    Each --schema, --source and --kubernetes is one source, and several are united.
    """
    if not (paths or sources or versions):
        raise click.UsageError("Give --schema, --source or --kubernetes.")
    if table and (output or form):
        raise click.UsageError("--table verifies a file, so it takes no -o or --format.")
    if table and Path(table).is_dir():
        raise click.UsageError("--table takes one file.")
    chosen, earlier = (
        _sources(paths, sources, versions, follow),
        input_files([table] if table else []),
    )
    made, result = jobs.table_export(chosen, tables.Options(**flags), verify, *earlier)
    if result.get("verified"):
        click.echo(f"Verified {result['fields']:,} fields of {result['kinds']:,} kinds.", err=True)
    if table:
        if as_json:
            print_json(result)
        return print_account(result)
    form = form or tables.format_for(output.name if output else "")
    text = made.text(form, package)
    if has_failed(result, as_json):
        return 1
    if output:
        write_files({output: text.encode()}, result, as_json)
    elif as_json and form != "json":
        print_json({"format": form, "text": text} | result)
    else:
        click.echo(text.encode(), nl=False)
    if not as_json:
        before, after = made.sizes["before"], made.sizes["after"]
        click.echo(f"As JSON, {before:,} bytes of schemas became {after:,}.", err=True)
    return print_account(result)


@click.command()
@_table_options
@click.option(
    "--merge-key",
    "merge_keys",
    multiple=True,
    metavar="KIND:PATH[=KEY[,KEY]]",
    help="Merge a list by these fields of its items, or unite a list of scalars. Repeatable.",
)
def kustomize(
    paths: tuple[str, ...],
    sources: tuple[str, ...],
    versions: tuple[str, ...],
    output: Path | None,
    as_json: bool,
    merge_keys: tuple[str, ...],
) -> int:
    """The file for a kustomization's `openapi:` field, with which CRDs' lists merge."""
    chosen, name = _sources(paths, sources, versions), output.name if output else FILE_NAME
    made, result = jobs.kustomize_file(chosen, merge_keys, name)
    made.require_good_keys()
    if has_failed(result, as_json):
        return 1
    if output:
        write_files({output: made.text.encode()}, result, as_json)
    else:
        click.echo(made.text.encode(), nl=False)
    if not as_json:
        _advise(made, result["paste"] if output else "")
    return print_account(result)


def _sources(
    paths: Sequence[str], references: Sequence[str], versions: Sequence[str], follow: str = ""
) -> list[Source]:
    distinct = {os.path.realpath(path): path for path in paths}.values()
    return [*releases(versions, follow), *stored_sources(references), *map(file_source, distinct)]


def _advise(made: KustomizeExport, paste: str) -> None:
    lines = [f"Add to kustomization.yaml, with the file beside it:\n\n{paste}"] if paste else []
    lines += _listed(
        "These lists will be replaced, but look like built-in ones that merge:",
        [f"--merge-key {quote(each.text)}  # like {each.resembles}" for each in made.suggestions],
    )
    lines += _listed(
        "These have no keys, and will be replaced too. Where a field is unique, they can merge:",
        [_offer(each) for each in made.keyless if each.offers and not each.needs],
        _KEYLESS_SHOWN,
    )
    for line in lines:
        click.echo(safe(line), err=True)


def _offer(keyless: KeylessList) -> str:
    """The user picks the key, since with one that repeats kustomize drops items."""
    place = f"{keyless.kind.name}:{keyless.path}"
    if keys := [",".join(each.keys) for each in keyless.offers if each.keys]:
        return f"--merge-key {quote(f'{place}=KEY')}  # such as {', '.join(keys[:_KEYS_SHOWN])}"
    return f"--merge-key {quote(str(keyless.offers[0]))}"


def _listed(title: str, lines: list[str], most: int = _LISTS_SHOWN) -> list[str]:
    more = len(lines[most:])
    shown = lines[:most] + [f"and {more:,} more, which -o with --json lists."] * bool(more)
    return [title, *(f"  {line}" for line in shown)] if lines else []
