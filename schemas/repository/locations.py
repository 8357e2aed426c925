"""The templates of `--schema-location`, and the JSON Schemas that are found by them.

Upstream: github.com/yannh/kubeconform/pkg/registry
"""

import re
from collections.abc import Sequence

from schemas.codes import BAD_ARGUMENT
from schemas.documents import ParseBudget, decode, read_documents
from schemas.findings import InputError
from schemas.json_types import mapping
from schemas.loaders import Loaded
from schemas.loaders.codes import NOTHING_FOUND
from schemas.loaders.json_schema import load_json_schema

# kubeconform's word for Kubernetes' own schemas, which are built in here.
DEFAULT = "default"

_BELOW_A_FOLDER = (
    "/{{.NormalizedKubernetesVersion}}-standalone{{.StrictSuffix}}"
    "/{{.ResourceKind}}{{.KindSuffix}}.json"
)
_ACTION = re.compile(r"\{\{-?\s*(.*?)\s*-?\}\}")
_FIELDS = (
    ".Group",
    ".KindSuffix",
    ".NormalizedKubernetesVersion",
    ".ResourceAPIVersion",
    ".ResourceKind",
    ".StrictSuffix",
)
# A manifest's own words go into a path or a URL, which they must not lead elsewhere.
_SAFE = re.compile(r"[A-Za-z0-9]+(?:[.-][A-Za-z0-9]+)*")
_SCHEMA_KEYS = frozenset(("type", "properties", "$ref", "$schema", "allOf", "anyOf", "oneOf"))


def checked_template(written: str) -> str:
    """The whole template. Raises `InputError` for an action that is not a known field."""
    for action in _ACTION.findall(written):
        if action not in _FIELDS:
            message = f"A schema location has `{{{{{action}}}}}`. It may have {', '.join(_FIELDS)}."
            raise InputError(BAD_ARGUMENT.at(message))
    return written if written.endswith("json") else written.rstrip("/") + _BELOW_A_FOLDER


def places(
    template: str, key: tuple[str, str, str], versions: Sequence[str], strict: bool
) -> list[str]:
    """Where a group, version and kind may be: for each of Kubernetes' `versions`, strict or not."""
    group, version, kind = key
    if not all(_SAFE.fullmatch(each) for each in (group or version, version, kind)):
        return []
    values = {
        ".Group": group or version,
        ".KindSuffix": (f"-{group.partition('.')[0]}" * bool(group) + f"-{version}").lower(),
        ".ResourceAPIVersion": version,
        ".ResourceKind": kind.lower(),
    }
    choices = (
        values | {".NormalizedKubernetesVersion": release, ".StrictSuffix": suffix}
        for release in versions
        for suffix in (("-strict", "") if strict else ("", "-strict"))
    )
    return list(dict.fromkeys(_filled(template, each) for each in choices))


def _filled(template: str, values: dict[str, str]) -> str:
    return _ACTION.sub(lambda action: values[action[1]], template)


def schema_at(place: str, data: bytes, key: tuple[str, str, str]) -> Loaded:
    """The kind that a location's file defines. Raises `InputError` if it is no JSON Schema."""
    budget = ParseBudget()
    documents = read_documents(decode(data, place), place, budget)
    if len(documents) != 1 or _SCHEMA_KEYS.isdisjoint(mapping(documents[0].value)):
        raise InputError(NOTHING_FOUND.at(f"This is no JSON Schema of {key[2]}.", file=place))
    return load_json_schema(documents[0], budget, key)
