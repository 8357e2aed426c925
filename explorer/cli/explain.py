import textwrap
from collections.abc import Iterator
from typing import Any

import click

from explorer.cli.jobs import job_command, lazy_catalog
from explorer.cli.output import (
    exit_status,
    fail_on_option,
    json_option,
    markers_text,
    print_findings,
    print_json,
    print_table,
    safe,
)
from explorer.services import explain as service
from explorer.services.explain import ExplainRequest
from schemas.index.prose import reflowed
from schemas.index.verdicts import labels
from schemas.json_types import mapping, sequence
from schemas.markers import value_text
from schemas.model import api_version


@job_command(ExplainRequest)
@click.argument("target", metavar="KIND[.path]")
@fail_on_option
@json_option
def explain(request: ExplainRequest, as_json: bool) -> int:
    """Describe a kind or one of its fields.

    A kind may go by its plural or short name, as in `explain deploy.spec.template`.
    """
    with lazy_catalog() as catalog:
        result = service.explain(request, catalog).to_json()
    if as_json:
        print_json(result)
    else:
        _print_field(result)
        print_findings(result["findings"])
    return exit_status(result["findings"])


def _print_field(field: dict[str, Any]) -> None:
    for label, value in _facts(field):
        click.echo(click.style(f"{label:<10}", bold=True) + safe(value))
    if field["description"]:
        lines = safe(reflowed(field["description"])).splitlines()
        click.echo("\n" + "\n".join(textwrap.fill(line, 100) for line in lines))
    if field["children"]:
        click.echo()
        print_table(
            ("FIELD", "TYPE", "MARKERS"),
            (
                (child["name"], _type_text(child), markers_text(child["markers"]))
                for child in field["children"]
            ),
        )


def _type_text(field: dict[str, Any]) -> str:
    return ", ".join(
        [field["type_label"], *(key for key in ("required", "recursive") if field[key])]
    )


def _facts(field: dict[str, Any]) -> Iterator[tuple[str, str]]:
    states = [field["scope"], *(key for key in ("storage", "deprecated") if field[key])]
    states.append(None if field["served"] else "not served")
    kind = [api_version(field["group"], field["version"]), *states]
    yield "KIND", "  ".join(filter(None, [field["kind"], *kind]))
    if field["source"]:
        yield "SOURCE", f"{field['source']}@{field['release']}"
    yield "FIELD", f"{field['path']}  {_type_text(field)}"
    for each in (field, *field["elements"]):
        prefix = "" if each is field else f"{each['path'].removeprefix(field['path'])} "
        for name, value in each["markers"].items():
            if name == "validations":
                for rule in map(mapping, sequence(value)):
                    message = f"  ({rule['message']})" if "message" in rule else ""
                    yield "RULE", f"{prefix}{rule.get('rule')}{message}"
            else:
                yield "MARKER", f"{prefix}{name}: {value_text(value)}"
        for name, implied in each["implied"].items():
            yield (
                "IMPLIED",
                f"{prefix}{name}: {value_text(implied['value'])} (from {implied['from']})",
            )
        for tool, label in labels(each).items():
            # An element mostly goes as its list or map does.
            if each is field or each["merge"] != field.get("merge"):
                yield "MERGE", f"{prefix}{tool}: {label}. {each['merge_details'][tool]['why']}"
        for name, value in each["constraints"].items():
            yield "SCHEMA", f"{prefix}{name}: {value_text(value)}"
    if field["pruning"]:
        yield "PRUNING", field["pruning"]
    for event in field["history"]:
        yield "HISTORY", f"{event['release']}: {event['message']}"
