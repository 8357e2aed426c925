"""The `explain` command."""

import textwrap
from collections.abc import Iterator

import click

from explorer.cli.jobs import job_command, lazy_catalog
from explorer.cli.output import (
    badges_text,
    exit_status,
    fail_on_option,
    json_option,
    print_findings,
    print_json,
    print_table,
    safe,
)
from explorer.services import explain as service
from explorer.services.explain import ExplainRequest
from schemas.index.prose import reflowed, shown_type
from schemas.index.verdicts import labels
from schemas.json_types import JsonObject, mapping, mappings, names, text, value_at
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
        print_findings(mappings(result["findings"]))
    return exit_status(mappings(result["findings"]))


def _print_field(field: JsonObject) -> None:
    for label, value in _facts(field):
        click.echo(click.style(f"{label:<10}", bold=True) + safe(value))
    if field["description"]:
        lines = safe(reflowed(text(field["description"]))).splitlines()
        click.echo("\n" + "\n".join(textwrap.fill(line, 100) for line in lines))
    if field["children"]:
        click.echo()
        rows = (
            (text(child["name"]), _type_text(child) + _default_text(child), badges_text(child))
            for child in mappings(field["children"])
        )
        print_table(("FIELD", "TYPE", "MARKERS"), rows)


def _type_text(field: JsonObject) -> str:
    return ", ".join([shown_type(field), *(key for key in ("required", "recursive") if field[key])])


def _default_text(field: JsonObject) -> str:
    default = field["default"]
    return "" if default is None else " = " + (value_text(default)[:40] or '""')


def _facts(field: JsonObject) -> Iterator[tuple[str, str]]:
    states = [text(field["scope"]), *(key for key in ("storage", "deprecated") if field[key])]
    states.append("" if field["served"] else "not served")
    kind = [text(field["kind"]), api_version(text(field["group"]), text(field["version"]))]
    yield "KIND", "  ".join(filter(None, [*kind, *states]))
    if field["source"]:
        yield "SOURCE", f"{field['source']}@{field['release']}"
    yield "FIELD", f"{field['path']}  {_type_text(field)}"
    if field["rules_of"]:
        yield "RULES OF", f"kube-apiserver {field['rules_of']}"
    if field["immutable"]:
        within = field["immutable_within"]
        yield "UPDATE", f"immutable, as part of {within}" if within else "immutable"
    yield from _schema_facts(field, with_merging=True)
    for element in mappings(field["elements"]):
        step = text(element["path"]).removeprefix(text(field["path"]))
        # An element mostly goes as its list or map does.
        for label, fact in _schema_facts(element, element.get("merge") != field.get("merge")):
            yield label, f"{step} {fact}"
    if field["pruning"]:
        yield "PRUNING", text(field["pruning"])
    yield from _copy_facts(field)
    for event in mappings(field["history"]):
        yield "HISTORY", f"{event['release']}: {event['message']}"


def _copy_facts(field: JsonObject) -> Iterator[tuple[str, str]]:
    if around := mapping(field["copied_with"]):
        yield "PART OF", f"Kubernetes' {around['type']}, at {around['path']}"
    if copy := mapping(field["copy"]):
        yield "COPY OF", f"Kubernetes' {copy['type']} ({copy['releases_in_words']})"
        for lacked in mappings(copy["lacks"]):
            notes = [f"since {lacked['since']}"] if lacked["since"] else []
            notes += ["pruned"] if copy["prunes"] else []
            yield "LACKS", f"{lacked['path']}  {', '.join(notes)}".rstrip()
        for lost in mappings(copy["lost_keys"]):
            yield "LOST KEY", f"{lost['path']}: {', '.join(names(lost['keys'])) or 'its values'}"
        for path in names(copy["own_fields"]):
            yield "ADDS", path
    for each in mappings(field["copies"]):
        first, *others = names(each["paths"])
        place = first + f" and {len(others):,} more" * bool(others)
        told = "; ".join(filter(None, (text(each["releases_in_words"]), text(each["summary"]))))
        yield "EMBEDS", f"{each['type']} at {place} ({told})"


def _schema_facts(field: JsonObject, with_merging: bool) -> Iterator[tuple[str, str]]:
    if field["default"] is not None and field["default"] != mapping(field["constraints"]).get(
        "default"
    ):
        yield "DEFAULT", value_text(field["default"]) or '""'
    for sentence in names(field["rules"]):
        yield "RULE", sentence
    for name, value in mapping(field["markers"]).items():
        if name == "validations":
            for rule in mappings(value):
                message = f"  ({rule['message']})" if "message" in rule else ""
                yield "RULE", f"{rule.get('rule')}{message}"
        else:
            yield "MARKER", f"{name}: {value_text(value)}"
    for name, implied in mapping(field["implied"]).items():
        value, origin = mapping(implied)["value"], mapping(implied)["from"]
        yield "IMPLIED", f"{name}: {value_text(value)} (from {origin})"
    for tool, label in labels(field).items() if with_merging else ():
        yield "MERGE", f"{tool}: {label}. {value_at(field, ('merge_details', tool, 'why'))}"
    for name, value in mapping(field["constraints"]).items():
        yield "SCHEMA", f"{name}: {value_text(value)}"
