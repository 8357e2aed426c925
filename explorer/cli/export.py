from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from explorer.cli.export_files import output_option, write_files
from explorer.cli.export_tables import kustomize, patch_table
from explorer.cli.inputs import schemas_from_files, schemas_options
from explorer.cli.output import (
    exit_status,
    fail_on_option,
    json_option,
    print_findings,
    print_json,
    safe,
)
from explorer.startup import open_catalog
from schemas.documents import read_documents
from schemas.exports import selection
from schemas.loaders import Loaded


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
        schemas_options,
    ):
        command = option(command)
    return command


@export.command()
@_export_options
@click.option("--all", "everything", is_flag=True, help="Every field, with comments.")
def sample(output: Path | None, as_json: bool, everything: bool, **chosen: Any) -> int:
    """A valid manifest of each kind, with only its required fields."""
    loaded = _kinds(**chosen)
    text = selection.samples(loaded.kinds, everything)
    if output:
        write_files([(output, text.encode())], as_json)
    elif as_json:
        objects = [document.value for document in read_documents(text, "sample")]
        print_json(
            {"apiVersion": "v1", "kind": "List", "items": objects} if objects[1:] else objects[0]
        )
    else:
        click.echo(text.encode(), nl=False)
    return _finish(loaded)


@export.command()
@_export_options
def jsonschema(output: Path | None, as_json: bool, **chosen: Any) -> int:
    """JSON Schemas for editors and kubeconform, as <group>/<kind>_<version>.json under -o."""
    loaded = _kinds(**chosen)
    if output and (output.suffix != ".json" or output.is_dir()):
        files = selection.json_schema_files(loaded.kinds)
        write_files(
            ((output / name, selection.json_schema_bytes(kind)) for name, kind in files.items()),
            as_json,
        )
        return _finish(loaded)
    first, *others = selection.preferred_versions(loaded.kinds)
    if others:
        names = ", ".join(f"{kind.name} in {kind.api_version}" for kind in (first, *others[:2]))
        raise click.UsageError(
            f"That is several kinds ({safe(names)}). Give -o a folder, or choose one."
        )
    if output:
        write_files([(output, selection.json_schema_bytes(first))], as_json)
    else:
        click.echo(selection.json_schema_bytes(first), nl=False)
    return _finish(loaded)


def _kinds(paths: tuple[str, ...], sources: tuple[str, ...], kind: str, api_version: str) -> Loaded:
    if not (paths or sources or kind):
        raise click.UsageError(
            "Give --schema or --source, or one of Kubernetes' own kinds as --kind."
        )
    loaded = schemas_from_files(paths, sources) if paths else Loaded()
    if sources:
        with open_catalog():
            from explorer.catalog.kinds import engine_kinds, kinds_in

            loaded.kinds = engine_kinds(kinds_in(sources, kind))
    return Loaded(selection.chosen_kinds(loaded.kinds, kind, api_version), loaded.findings)


def _finish(loaded: Loaded) -> int:
    findings = [finding.to_json() for finding in loaded.findings]
    print_findings(findings)
    return exit_status(findings)
