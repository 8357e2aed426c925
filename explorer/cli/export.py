from collections.abc import Callable
from pathlib import Path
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
from explorer.cli.export_tables import kustomize, patch_table
from explorer.cli.inputs import schemas_options
from explorer.cli.output import fail_on_option, json_option, print_json, safe
from schemas.documents import read_documents
from schemas.exports import jobs, selection
from schemas.exports.sources import releases


@click.group(commands=[kustomize, patch_table])
def export() -> None:
    """Write what other tools can use, from schemas."""


def _export_options(command: Callable[..., Any]) -> Callable[..., Any]:
    for option in (
        fail_on_option,
        json_option,
        output_option,
        click.option("--api-version", default="", metavar="[GROUP/]VERSION"),
        click.option(
            "--kind", default="", help="A kind, or its plural or short name. Default: all."
        ),
        releases_option,
        schemas_options,
    ):
        command = option(command)
    return command


@export.command()
@_export_options
@click.option("--all", "everything", is_flag=True, help="Every field, with comments.")
def sample(output: Path | None, as_json: bool, everything: bool, **choice: Any) -> int:
    """A valid manifest of each kind, with only its required fields."""
    chosen = _chosen(**choice)
    if has_failed(chosen.result, as_json):
        return 1
    text = selection.samples(chosen.kinds, everything)
    if output:
        write_files({output: text.encode()}, chosen.result, as_json)
    elif as_json:
        objects = [document.value for document in read_documents(text, "sample")]
        print_json(
            {"apiVersion": "v1", "kind": "List", "items": objects} if objects[1:] else objects[0]
        )
    else:
        click.echo(text.encode(), nl=False)
    return print_account(chosen.result)


@export.command()
@_export_options
def jsonschema(output: Path | None, as_json: bool, **choice: Any) -> int:
    """JSON Schemas for editors and kubeconform, as <group>/<kind>_<version>.json under -o."""
    chosen = _chosen(**choice)
    if has_failed(chosen.result, as_json):
        return 1
    if output and (output.suffix != ".json" or output.is_dir()):
        files = selection.json_schema_files(chosen.kinds).items()
        contents = {output / name: selection.json_schema_bytes(kind) for name, kind in files}
        write_files(contents, chosen.result, as_json)
        return print_account(chosen.result)
    first, *others = selection.preferred_versions(chosen.kinds)
    if others:
        names = ", ".join(f"{kind.name} in {kind.api_version}" for kind in (first, *others[:2]))
        raise click.UsageError(
            f"That is several kinds ({safe(names)}). Give -o a folder, or choose one."
        )
    if output:
        write_files({output: selection.json_schema_bytes(first)}, chosen.result, as_json)
    else:
        click.echo(selection.json_schema_bytes(first), nl=False)
    return print_account(chosen.result)


def _chosen(
    paths: tuple[str, ...],
    sources: tuple[str, ...],
    versions: tuple[str, ...],
    kind: str,
    api_version: str,
) -> jobs.Chosen:
    if not (paths or sources or versions or kind):
        raise click.UsageError(
            "Give --schema, --source or --kubernetes, or one of Kubernetes' own kinds as --kind."
        )
    given = [file_source(*paths)] if paths else []
    every = [*releases(versions), *stored_sources(sources, kind), *given]
    return jobs.chosen_kinds(every, kind, api_version)
