"""JSON Schemas of single kinds, as kubeconform's users keep them."""

import re
from pathlib import PurePosixPath

from schemas.builtin.resources import builtin_groups, builtin_resource
from schemas.documents import Document, ParseBudget
from schemas.json_types import JsonObject, mapping, sequence, text, value_at
from schemas.loaders import codes
from schemas.loaders.files import Loaded
from schemas.loaders.openapi import kind_keys, served_as
from schemas.loaders.schema_scan import SchemaScan
from schemas.model import Kind
from schemas.structural.references import definitions_in

_FILE_NAME = re.compile(
    r"(?P<kind>[^_-]+)(?:[_-](?P<group>[^_]+))?[_-](?P<version>v\d[a-z0-9]*)\.json", re.IGNORECASE
)
# A CRD's group is a domain name; any other folder is just where the file happens to be.
_GROUP = re.compile(r"([a-z0-9-]+\.)+(?!(zip|tgz|gz|tar)$)[a-z][a-z0-9-]*")


def is_json_schema(value: JsonObject, file: str) -> bool:
    """Whether a document is the JSON Schema of a kind that it, or its file name, gives."""
    is_schema = "kind" not in value and not {"properties", "type", "$ref"}.isdisjoint(value)
    is_named = _FILE_NAME.fullmatch(PurePosixPath(file).name) or any(kind_keys(value))
    return is_schema and bool(is_named)


def load_json_schema(
    document: Document, budget: ParseBudget, known: tuple[str, str, str] | None = None
) -> Loaded:
    """`known` is its group, version and kind, where the caller knows them."""
    schema, path = mapping(document.value), PurePosixPath(document.file)
    loaded = Loaded()
    keys = [known] if known else list(kind_keys(schema))
    if not keys and (name := _FILE_NAME.fullmatch(path.name)):
        kind = _spelling(name["kind"], document)
        group = _group(kind, name["group"] or "", document)
        if group is None:
            group = name["group"] or ""
            message = f"The file is not in a folder named for the API group of {kind}."
            loaded.findings.append(codes.GROUP_UNKNOWN.at(message, file=document.file))
        keys = [(group, name["version"], kind)]
    for key in keys:
        found = Kind(*key, "json-schema", schema, (), file=document.file)
        loaded.kinds.append(served_as(found, builtin_resource(key[0], key[2])))
    schemas = [((), schema), *definitions_in(schema).items()]
    scan = SchemaScan(document, schema, schemas)
    loaded.findings += scan.findings
    if scan.targets or loaded.kinds[1:]:
        scan.check_expansion(loaded.kinds, budget)
    return loaded


def _group(kind: str, named: str, document: Document) -> str | None:
    """The whole API group. kubeconform's file names have only its first label, or none."""
    declared = value_at(document.value, ("properties", "apiVersion", "enum", 0))
    folder = PurePosixPath(document.file).parent.name
    for group in (named, text(declared).rpartition("/")[0], folder):
        if _GROUP.fullmatch(group) and named in ("", group, group.partition(".")[0]):
            return group
    builtin = (each for each in sorted(builtin_groups()) if builtin_resource(each, kind).scope)
    return next((each for each in builtin if each.partition(".")[0] in (named, folder)), None)


def _spelling(kind: str, document: Document) -> str:
    """The file name has the kind in lower case. The schema usually spells it out somewhere."""
    schema = mapping(document.value)
    declared = value_at(schema, ("properties", "kind"))
    places = [
        *sequence(value_at(declared, ("enum",))),
        value_at(declared, ("const",)),
        schema.get("title"),
        schema.get("description"),
        *(value_at(schema, ("properties", part, "description")) for part in ("spec", "status")),
        document.text,
    ]
    word = re.compile(rf"\b(?=[A-Z]\w*[a-z])((?i:{re.escape(kind)}))(?:Spec|Status|Parameters)?\b")
    return next((found[1] for place in places if (found := word.search(text(place)))), kind)
