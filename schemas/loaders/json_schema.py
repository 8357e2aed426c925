"""JSON Schemas of single kinds, as kubeconform's users keep them."""

import re
from pathlib import PurePosixPath
from typing import Any

from schemas.builtin.resources import builtin_resource
from schemas.documents import Document
from schemas.loaders import codes
from schemas.loaders.loaded import Loaded
from schemas.loaders.openapi import kind_keys
from schemas.loaders.structure import structure_findings
from schemas.model import Kind, definitions_in, sequence, text, value_at

_FILE_NAME = re.compile(r"(?P<kind>.+)_(?P<version>v\d[a-z0-9]*)\.json", re.IGNORECASE)


def is_json_schema(value: dict[str, Any], file: str) -> bool:
    is_schema = "kind" not in value and not {"properties", "type", "$ref"}.isdisjoint(value)
    is_named = _FILE_NAME.fullmatch(PurePosixPath(file).name) or any(kind_keys(value))
    return is_schema and bool(is_named)


def load_json_schema(document: Document) -> Loaded:
    schema, path = document.value, PurePosixPath(document.file)
    loaded = Loaded()
    keys = list(kind_keys(schema))
    if not keys and (name := _FILE_NAME.fullmatch(path.name)):
        # A CRD's group has a dot in it; any other folder is just where the file happens to be.
        group = path.parent.name if "." in path.parent.name.strip(".") else ""
        kind = _spelling(name["kind"], schema)
        if not group and builtin_resource(path.parent.name, kind).scope:
            group = path.parent.name
        elif not group:
            message = f"The file is not in a folder named for the API group of {kind}."
            loaded.findings.append(codes.GROUP_UNKNOWN.at(message, file=document.file))
        keys = [(group, name["version"], kind)]
    for key in keys:
        resource = builtin_resource(key[0], key[2])
        loaded.kinds.append(
            Kind(
                *key,
                "json-schema",
                schema,
                (),
                file=document.file,
                scope=resource.scope,
                plural=resource.plural,
                short_names=resource.short_names,
            )
        )
    schemas = [((), schema), *definitions_in(schema).items()]
    loaded.findings += structure_findings(document, schema, schemas)
    return loaded


def _spelling(kind: str, schema: dict[str, Any]) -> str:
    """The file name has the kind in lower case. The schema usually spells it out somewhere."""
    declared = value_at(schema, ("properties", "kind"))
    places = [
        *sequence(value_at(declared, ("enum",))),
        value_at(declared, ("const",)),
        schema.get("title"),
        schema.get("description"),
        *(value_at(schema, ("properties", part, "description")) for part in ("spec", "status")),
    ]
    word = re.compile(rf"\b(?=[A-Z])((?i:{re.escape(kind)}))(?:Spec|Status)?\b")
    return next((found[1] for place in places if (found := word.search(text(place)))), kind)
